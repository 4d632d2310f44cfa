package follow

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"hashlight/syncd/internal/source"
)

// patience is how long a test waits for what must happen. Nothing waits it out unless the test fails.
const patience = 20 * time.Second

var testPace = pace{firstRetry: time.Millisecond, longestRetry: 5 * time.Millisecond, silence: patience, poll: time.Millisecond}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// inTurn gives each request to the next handler, and all later ones to the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var calls atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(calls.Add(1)), len(handlers))-1](w, r)
	}
}

func failing(code int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		http.Error(w, `{"error":"no"}`, code)
	}
}

// An ending is what a server does after its frames.
type ending func(ctx context.Context, conn *websocket.Conn)

func hangUp(context.Context, *websocket.Conn) {}

func staySilent(ctx context.Context, _ *websocket.Conn) { <-ctx.Done() }

func sending(end ending, frames ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		ctx := conn.CloseRead(context.Background())
		for _, frame := range frames {
			_ = conn.Write(ctx, websocket.MessageText, []byte(frame))
		}
		end(ctx, conn)
	}
}

func newFollower(t *testing.T, address, token string) *Follower {
	t.Helper()
	f, err := New(address, Options{MastodonToken: token, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	f.pace = testPace
	return f
}

// A run is a call of Follow, which lasts as long as the test.
type run struct {
	t      *testing.T
	events chan source.Event
	ended  chan struct{}
	err    error
}

func start(t *testing.T, f *Follower, cursor string) *run {
	ctx, stop := context.WithTimeout(t.Context(), patience)
	r := &run{t: t, events: make(chan source.Event, 1000), ended: make(chan struct{})}
	go func() {
		defer close(r.ended)
		defer close(r.events)
		r.err = f.Follow(ctx, cursor, func(event source.Event) error {
			r.events <- event
			return nil
		})
	}()
	t.Cleanup(func() {
		stop()
		<-r.ended
	})
	return r
}

// want takes the next events, written as "+id text", "~id text", "-id" or "closed author", with an id's last part.
func (r *run) want(events ...string) (last source.Event) {
	r.t.Helper()
	for _, want := range events {
		event, more := <-r.events
		if !more {
			r.t.Fatalf("want %q, but Follow returned %v", want, r.err)
		}
		id := event.Post.ID[strings.LastIndex(event.Post.ID, "/")+1:]
		got := map[source.Change]string{
			source.Created: "+" + id + " " + event.Post.Text, source.Edited: "~" + id + " " + event.Post.Text,
			source.Deleted: "-" + id, source.AccountClosed: "closed " + event.Post.Author,
		}[event.Change]
		if last = event; got != want {
			r.t.Fatalf("got %q, want %q", got, want)
		}
	}
	return last
}

func (r *run) wantError(want string) {
	r.t.Helper()
	if <-r.ended; !strings.Contains(fmt.Sprint(r.err), want) {
		r.t.Errorf("got %v, want %q", r.err, want)
	}
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"bluesky":                           "wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents?collections=app.bsky.feed.post",
		"wss://j.example":                   "wss://j.example/subscribe?wantedCollections=app.bsky.feed.post",
		"https://j.example/subscribe/?a=b":  "https://j.example/subscribe?a=b&wantedCollections=app.bsky.feed.post",
		"https://m.example/":                "https://m.example false",
		"https://m.example/public/local":    "https://m.example true",
		"https://m.example?local=true":      "https://m.example true",
		"m.example":                         `give "bluesky"`,
		"ftp://m.example":                   `give "bluesky"`,
		"http://m.example":                  "would travel unencrypted",
		"wss://m.example/api/v1/streaming":  "as https://m.example",
		"https://ana:secret@m.example":      "must hold no password",
		"https://m.example?access_token=hi": "must hold no password",
	} {
		f, err := New(address, Options{MastodonToken: "secret"})
		got := fmt.Sprint(err)
		if err == nil {
			switch p := f.protocol.(type) {
			case jetstream:
				got = p.addressFrom("")
			case *mastodon:
				got = fmt.Sprint(&p.base, p.local)
			}
		}
		if !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestATokenIsForOneServer(t *testing.T) {
	options := Options{MastodonToken: "secret"}
	if followers, err := All([]string{"bluesky", "https://a.example", "https://a.example/"}, options); err != nil || len(followers) != 2 {
		t.Errorf("got %d followers and %v", len(followers), err)
	}
	if _, err := All([]string{"https://a.example", "https://b.example"}, options); err == nil {
		t.Error("two servers would see one token")
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the other server was called") })
	address := serve(t, failing(http.StatusFound, "Location", elsewhere))
	for _, path := range []string{"", jetstreamV1Path} {
		start(t, newFollower(t, address+path, ""), "").wantError("has moved to")
	}
}

func TestYieldEndsTheFollowing(t *testing.T) {
	full := errors.New("disk full")
	f := newFollower(t, serve(t, sending(staySilent, v1.post(1, "create", "a")))+jetstreamV1Path, "")
	if err := f.Follow(t.Context(), "", func(source.Event) error { return full }); !errors.Is(err, full) || f.Status().Connected {
		t.Errorf("got %v and %+v", err, f.Status())
	}
}

// retries is a log that passes on the wait before each reconnection.
type retries struct {
	slog.Handler
	waits chan time.Duration
}

func (retries) Enabled(context.Context, slog.Level) bool { return true }

func (r retries) Handle(ctx context.Context, record slog.Record) error {
	record.Attrs(func(attr slog.Attr) bool {
		if attr.Key == "retry" {
			select {
			case r.waits <- attr.Value.Duration():
			default:
			}
		}
		return ctx.Err() == nil
	})
	return nil
}

func TestRetriesBackOffWithJitter(t *testing.T) {
	const first, longest = 4 * time.Millisecond, 32 * time.Millisecond
	log := retries{slog.DiscardHandler, make(chan time.Duration, 20)}
	f := newFollower(t, serve(t, failing(http.StatusBadGateway))+jetstreamV1Path, "")
	f.log, f.pace.firstRetry, f.pace.longestRetry = slog.New(log), first, longest
	start(t, f, "")
	atTheCap := map[time.Duration]bool{}
	for i := range 14 {
		wait, middle := <-log.waits, min(first<<i, longest)
		if wait < middle/2 || wait > middle*3/2 {
			t.Errorf("wait %d is %v, want about %v", i, wait, middle)
		}
		if middle == longest {
			atTheCap[wait] = true
		}
	}
	if status := f.Status(); len(atTheCap) == 1 || status.Connected || !strings.Contains(status.Error, "502") {
		t.Errorf("waits %v, status %+v", atTheCap, status)
	}
}

func TestRequestedWait(t *testing.T) {
	const reset = "2024-01-01T10:02:00.123456Z"
	for _, c := range []struct {
		code   int
		header []string
		want   time.Duration
	}{
		{http.StatusServiceUnavailable, []string{"Retry-After", "30"}, 30 * time.Second},
		{http.StatusServiceUnavailable, []string{"Retry-After", "Mon, 01 Jan 2024 10:01:00 GMT"}, time.Minute},
		{http.StatusServiceUnavailable, []string{"Retry-After", "999999"}, time.Hour},
		{http.StatusTooManyRequests, []string{"X-RateLimit-Reset", reset}, 2 * time.Minute},
		{http.StatusOK, []string{"X-RateLimit-Reset", reset, "X-RateLimit-Remaining", "0"}, 2 * time.Minute},
		{http.StatusOK, []string{"X-RateLimit-Reset", reset, "X-RateLimit-Remaining", "9"}, 0},
	} {
		w := httptest.NewRecorder()
		failing(c.code, append(c.header, "Date", "Mon, 01 Jan 2024 10:00:00 GMT")...)(w, nil)
		if got := requestedWait(&http.Response{StatusCode: w.Code, Header: w.Header()}); got.Truncate(time.Second) != c.want {
			t.Errorf("%d %q: got %v, want %v", c.code, c.header, got, c.want)
		}
	}
}
