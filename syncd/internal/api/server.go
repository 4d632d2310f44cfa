// Package api is a node's HTTP interface: one table of routes, and the guards in front of them.
package api

import (
	"context"
	"crypto/tls"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"hashlight/syncd/internal/node"
)

// shutdownTime is how long requests that are under way may take once the server stops.
const shutdownTime = 10 * time.Second

// Options say who may ask what.
type Options struct {
	Tokens Tokens
	// PublicChannels need no read token.
	PublicChannels []string
	// Hosts are the server's names. Addresses and localhost need no listing.
	Hosts []string
	// Origins are the sites that may use the read routes; "*" is all.
	Origins []string
	// Exposed is set if other machines can reach the server, directly or through a proxy.
	Exposed bool
	// BehindProxy takes a client's address from the end of X-Forwarded-For.
	BehindProxy bool
	// Rate, unless zero, is the requests a second that one address may make without an ingest or admin token.
	Rate float64
	// MaxConnections bounds the connections that are not WebSockets.
	MaxConnections int
	// Drain is how long the server reports that it is not ready before it stops.
	Drain time.Duration
	TLS   *tls.Config
	// Pages mirrors the URL paths.
	Pages fs.FS
	Log   *slog.Logger
}

// A Server is an http.Handler.
type Server struct {
	node     *node.Node
	options  Options
	mux      *http.ServeMux
	keyring  keyring
	limiter  *limiter
	pages    pages
	exporter http.Handler
	timings  *prometheus.HistogramVec
	stopping atomic.Bool
}

// New returns the server of a node.
func New(n *node.Node, options Options) (*Server, error) {
	s := &Server{
		node: n, options: options, mux: http.NewServeMux(), keyring: newKeyring(options.Tokens), limiter: newLimiter(options.Rate),
		timings: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "hashlight_request_seconds", Help: "Requests by route and status.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 8),
		}, []string{"route", "status"}),
	}
	s.exporter = n.Monitor.Metrics(s.timings)
	for _, r := range routes {
		s.mux.Handle(r.path, s.handler(r))
	}
	var err error
	s.pages, err = loadPages(options.Pages)
	return s, err
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

func (s *Server) handler(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := &call{Server: s, w: w, r: r, route: &route, query: r.URL.Query(), from: s.clientAddress(r)}
		began, status := time.Now(), http.StatusOK
		if err := c.serve(); err != nil {
			status = c.fail(err)
		}
		s.timings.WithLabelValues(route.path, strconv.Itoa(status)).Observe(time.Since(began).Seconds())
	}
}

func (c *call) serve() error {
	header := c.w.Header()
	header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")

	// A connection that cannot take deadlines is closed already.
	deadline, control := time.Now().Add(c.route.allowed.time), http.NewResponseController(c.w)
	_, _ = control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline)
	if err := c.guard(); err != nil || c.r.Method == http.MethodOptions {
		return err
	}
	if c.r.ContentLength > c.route.allowed.bytes {
		return &http.MaxBytesError{Limit: c.route.allowed.bytes}
	}
	c.r.Body = http.MaxBytesReader(c.w, c.r.Body, c.route.allowed.bytes)
	return c.route.handle(c)
}

// Serve answers until ctx ends, and then until the requests under way are done.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	open := &connections{most: s.options.MaxConnections, states: map[net.Conn]http.ConnState{}}
	server := &http.Server{
		Handler: s, TLSConfig: s.options.TLS, ConnState: open.track,
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(s.options.Log.Handler(), slog.LevelWarn),
	}
	server.RegisterOnShutdown(open.closeUnused)
	ended := make(chan error, 1)
	go func() {
		if s.options.TLS != nil {
			ended <- server.ServeTLS(listener, "", "")
		} else {
			ended <- server.Serve(listener)
		}
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	s.stopping.Store(true)
	time.Sleep(s.options.Drain)
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	if err := server.Shutdown(patience); errors.Is(err, context.DeadlineExceeded) {
		s.options.Log.Warn("cutting off requests that are still under way")
	}
	return server.Close()
}

// action is a route's name in the audit log.
func (r *route) action() string { return strings.TrimPrefix(r.path, adminPath) }
