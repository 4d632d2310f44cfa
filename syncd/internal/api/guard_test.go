package api

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"hashlight/syncd/internal/node"
	"hashlight/syncd/internal/servertest"
	"hashlight/syncd/internal/store"
)

func TestEveryRouteRefusesAMissingWrongOrLesserToken(t *testing.T) {
	s := start(t, private)
	tokens := map[Level]string{Reader: servertest.ReadToken, Ingester: servertest.IngestToken, Admin: servertest.AdminToken}
	for _, route := range routes {
		line := route.method + " " + route.path
		if writes := route.method != get && route.path != "/v1/suggest"; writes && route.level < Ingester {
			t.Errorf("%s takes no write token", line)
		}
		if strings.HasPrefix(route.path, adminPath) && route.level != Admin || strings.HasPrefix(route.path, "/v1/") && route.level < Reader {
			t.Errorf("%s has the level %d", line, route.level)
		}
		if route.level == Anyone {
			s.Expect(http.StatusOK, line, "")
			continue
		}
		s.Expect(http.StatusUnauthorized, line, "")
		s.Expect(http.StatusUnauthorized, line+"?token="+servertest.AdminToken+"&access_token="+servertest.AdminToken, "")
		for _, wrong := range []string{"", "wrong", servertest.AdminToken[1:], servertest.AdminToken + "x"} {
			s.Expect(http.StatusUnauthorized, line, "", servertest.Bearer(wrong)...)
		}
		for level, token := range tokens {
			if level < route.level {
				s.Expect(http.StatusForbidden, line, "", servertest.Bearer(token)...)
			}
		}
	}
	servertest.Equal(t, "audit log", s.Admin("GET /v1/admin/audit", ""), "{\"actions\":[]}\n")
	for _, route := range routes {
		answer, err := s.Try(route.method+" "+route.path, "", servertest.Bearer(tokens[max(route.level, Reader)])...)
		if err != nil || answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden || answer.Status >= 500 {
			t.Errorf("%s with its token: %d %s %v", route.path, answer.Status, answer.Body, err)
		}
	}
}

func TestOtherOriginsGetOnlyTheReadRoutes(t *testing.T) {
	s := start(t, func(s *setup) { s.api.Origins = []string{"https://friend.example"} })
	for _, route := range routes {
		for origin, mayRead := range map[string]bool{
			"https://friend.example": true, "moz-extension://0f3a77c2": true, "chrome-extension://abcdef": true,
			"https://friend.example.stranger.example": false, "http://friend.example": false, "http://127.0.0.1:1": false, "null": false,
		} {
			if route.level == Reader && mayRead {
				header := s.Expect(http.StatusNoContent, "OPTIONS "+route.path, "", "Origin", origin).Header
				servertest.Equal(t, "allowed origin", header.Get("Access-Control-Allow-Origin"), origin)
			} else if route.level != Anyone {
				header := s.Expect(http.StatusForbidden, route.method+" "+route.path, "", append(asAdmin, "Origin", origin)...).Header
				servertest.Equal(t, "allowed origin", header.Get("Access-Control-Allow-Origin"), "")
			}
		}
	}
	s.Expect(http.StatusOK, "GET /v1/admin/status", "", append(asAdmin, "Origin", s.URL)...)
}

func TestOnlyItsOwnNamesReachTheServer(t *testing.T) {
	s := start(t, func(s *setup) { s.api.Hosts = []string{"tags.example"} })
	for host, status := range map[string]int{
		"localhost:1": 200, "[::1]:8787": 200, "TAGS.example": 200, "tags.example.:443": 200,
		"stranger.example": 403, "localhost.stranger.example": 403, "127.0.0.1.stranger.example": 403,
	} {
		s.Expect(status, "GET /v1/snapshot", "", "Host", host)
		s.Expect(status, "GET /", "", "Host", host)
		s.Expect(http.StatusOK, "GET /readyz", "", "Host", host)
	}
}

func (r *running) dial(query string, subprotocols ...string) (*websocket.Conn, int) {
	r.Helper()
	//nolint:bodyclose // The library closes it.
	socket, response, err := websocket.Dial(r.Context(), r.URL+"/v1/sync?"+query, &websocket.DialOptions{Subprotocols: subprotocols})
	if response == nil {
		r.Fatal(err)
	}
	if socket != nil {
		r.Cleanup(func() { _ = socket.CloseNow() })
	}
	return socket, response.StatusCode
}

func TestAPrivateChannelTakesTheReadToken(t *testing.T) {
	s := start(t, private, func(s *setup) { s.api.PublicChannels = []string{"lobby"} })
	s.Admin("POST /v1/posts?channel=lobby", servertest.Lines("Open to all #Lobby"))
	s.Expect(http.StatusOK, "GET /v1/snapshot?channel=lobby", "")
	s.Expect(http.StatusUnauthorized, "GET /v1/snapshot", "")
	s.Expect(http.StatusUnauthorized, "GET /v1/snapshot?channel=unknown", "")
	s.Expect(http.StatusUnauthorized, "POST /v1/suggest", `{"text":"bread"}`)
	s.Expect(http.StatusNotFound, "GET /v1/snapshot?channel=unknown", "", asReader...)
	if list := s.Expect(http.StatusOK, "GET /v1/channels", "").Body; strings.Contains(list, "default") || !strings.Contains(list, "lobby") {
		t.Errorf("a stranger sees %s", list)
	}
	_, status := s.dial("", "hashlight", "bearer.wrong")
	servertest.Equal(t, "status", status, http.StatusUnauthorized)
	socket, _ := s.dial("", "hashlight", "bearer."+servertest.ReadToken)
	servertest.Equal(t, "subprotocol", socket.Subprotocol(), "hashlight")
}

func TestAnExposedServerTakesNoOwnPosts(t *testing.T) {
	s := start(t, func(s *setup) { s.node.StreamsOnly, s.api.Exposed = true, true })
	servertest.Contains(t, s.Expect(http.StatusForbidden, "POST /v1/posts", servertest.Lines("#Secret"), asAdmin...).Body, "--public")
	s.Expect(http.StatusForbidden, "POST /v1/admin/upload", "#Secret", asAdmin...)
	s.Expect(http.StatusForbidden, "POST /v1/admin/push", servertest.Train([]string{"#Secret"}), asAdmin...)
	s.Expect(http.StatusForbidden, "POST /v1/admin/restore", "", asAdmin...)
	s.Expect(http.StatusUnauthorized, "GET /metrics", "")

	s.restart(func(s *setup) { s.node.StreamsOnly = false })
	s.Post("#Secret")
	s.stop()
	s.node.StreamsOnly = true
	if _, err := node.Start(t.Context(), s.node); !errors.Is(err, node.ErrOwnPosts) {
		t.Errorf("exposing a folder with own posts: %v", err)
	}
}

func TestLimits(t *testing.T) {
	s := start(t, func(s *setup) {
		s.api.Rate, s.api.BehindProxy, s.node.Hub.MaxClients, s.node.Hub.MaxPerAddress = 0.001, true, 5, 1
	})
	s.Expect(http.StatusOK, "GET /v1/channels", "", "X-Forwarded-For", "192.0.2.1")
	s.Expect(http.StatusTooManyRequests, "GET /v1/channels", "", "X-Forwarded-For", "192.0.2.9, 192.0.2.1")
	s.Expect(http.StatusOK, "GET /v1/channels", "", append(asIngester, "X-Forwarded-For", "192.0.2.1")...)
	s.Expect(http.StatusOK, "GET /readyz", "", "X-Forwarded-For", "192.0.2.1")

	s.dial("", "bearer."+servertest.AdminToken)
	_, status := s.dial("", "bearer."+servertest.AdminToken)
	servertest.Equal(t, "a second socket", status, http.StatusTooManyRequests)

	for _, route := range routes {
		conn, err := net.Dial("tcp", s.URL[len("http://"):])
		s.check(err)
		fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
			route.method, route.path, servertest.AdminToken, route.allowed.bytes+1)
		line, _ := bufio.NewReader(conn).ReadString('\n')
		conn.Close()
		servertest.Contains(t, line, "413")
	}
}

func TestConnectionsPastTheLimitAreClosed(t *testing.T) {
	s := start(t, func(s *setup) { s.api.MaxConnections = 1 })
	first, err := net.Dial("tcp", s.URL[len("http://"):])
	s.check(err)
	if _, err := s.Try("GET /healthz", ""); err == nil {
		t.Error("a second connection was served")
	}
	first.Close()
	s.await(func() error {
		_, err := s.Try("GET /healthz", "")
		return err
	})
}

func TestAClientsAddress(t *testing.T) {
	for _, c := range []struct {
		behindProxy           bool
		peer, forwarded, want string
	}{
		{false, "192.0.2.1:1", "192.0.2.2", "192.0.2.1"},
		{true, "192.0.2.1:1", "192.0.2.3, 192.0.2.2", "192.0.2.2"},
		{true, "192.0.2.1:1", "unknown", "192.0.2.1"},
		{false, "[::ffff:192.0.2.1]:1", "", "192.0.2.1"},
		{false, "[2001:db8:1:2:3:4:5:6]:1", "", "2001:db8:1:2::"},
	} {
		request := httptest.NewRequestWithContext(t.Context(), get, "/", nil)
		request.RemoteAddr = c.peer
		request.Header.Set("X-Forwarded-For", c.forwarded)
		server := Server{options: Options{BehindProxy: c.behindProxy}}
		servertest.Equal(t, c.peer, server.clientAddress(request).String(), c.want)
	}
}

func TestPages(t *testing.T) {
	s := start(t)
	home := s.Expect(http.StatusOK, "GET /", "")
	servertest.Equal(t, "page", home.Body, "composer")
	servertest.Equal(t, "policy", home.Header.Get("Content-Security-Policy"), pagePolicy)
	s.Expect(http.StatusNotModified, "GET /", "", "If-None-Match", home.Header.Get("ETag"))
	servertest.Equal(t, "page", s.Expect(http.StatusOK, "GET /admin", "").Body, "console")
	module := s.Expect(http.StatusOK, "GET /sdk/a.wasm", "", "Accept-Encoding", "gzip", "Origin", "https://any.example").Header
	servertest.Equal(t, "headers", module.Get("Content-Type")+module.Get("Content-Encoding")+module.Get("Access-Control-Allow-Origin"), "application/wasmgzip*")
	s.Expect(http.StatusNotFound, "GET /absent", "")
	s.Expect(http.StatusNotFound, "POST /v1/absent", "")
	s.Expect(http.StatusMethodNotAllowed, "GET /v1/admin/rollback", "", asAdmin...)
}

func TestAFullDiskRefusesWritesAndGoesOnServing(t *testing.T) {
	s := start(t)
	s.Post(servertest.Thrice("A loaf of rye #Bread")...)
	s.restart(func(s *setup) { s.node.Store.Reserve = 1 << 62 })
	refusal := s.Expect(http.StatusInsufficientStorage, "POST /v1/posts", servertest.Lines("#Lost"), asIngester...)
	servertest.Contains(t, refusal.Body, store.ErrFull.Error())
	s.Expect(http.StatusInsufficientStorage, "POST /v1/admin/push", servertest.Train([]string{"#Lost"}), asAdmin...)
	servertest.Contains(t, s.status().Nodes[0].Storage, "free")
	device := s.Connect()
	s.awaitOffer(device, "rye loaf", "Bread", true)
	s.Admin("POST /v1/admin/moderation", `{"tags":["bread"]}`)
	s.awaitOffer(device, "rye loaf", "Bread", false)
	s.Admin("POST /v1/posts/delete", `{"ids":["1"]}`)
}
