package api

import (
	"context"
	"log/slog"
	"net"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/hub"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/node"
	"hashlight/syncd/internal/servertest"
	"hashlight/syncd/internal/store"
)

var (
	asAdmin    = servertest.Bearer(servertest.AdminToken)
	asIngester = servertest.Bearer(servertest.IngestToken)
	asReader   = servertest.Bearer(servertest.ReadToken)
)

// A setup is what serve's flags would give.
type setup struct {
	node node.Config
	api  Options
}

// A running server is in this process, so that the race detector sees it.
type running struct {
	servertest.Server
	setup
	stop func()
}

func start(t *testing.T, changes ...func(*setup)) *running {
	t.Parallel()
	return startAnother(t, changes...)
}

func startAnother(t *testing.T, changes ...func(*setup)) *running {
	log := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	r := &running{Server: servertest.Server{TB: t}, setup: setup{
		node.Config{
			Roles: node.Roles, Store: store.Options{Dir: t.TempDir()}, Hub: hub.Options{MaxClients: 100}, Log: log,
			Channel: channel.Config{CheckpointEvery: time.Hour, Learn: learn.Config{FixedRanker: true}},
		},
		Options{
			Tokens: Tokens{Admin: servertest.AdminToken, Ingest: servertest.IngestToken}, MaxConnections: 100, Log: log,
			Pages: fstest.MapFS{"index.html": {Data: []byte("composer")}, "admin/index.html": {Data: []byte("console")}, "sdk/a.wasm": {Data: make([]byte, 999)}},
		},
	}}
	r.listen("127.0.0.1:0", changes)
	return r
}

func (r *running) restart(changes ...func(*setup)) {
	r.stop()
	r.listen(r.URL[len("http://"):], changes)
}

func (r *running) listen(address string, changes []func(*setup)) {
	for _, change := range changes {
		change(&r.setup)
	}
	listener, err := net.Listen("tcp", address)
	r.check(err)
	n, err := node.Start(r.Context(), r.node)
	r.check(err)
	ctx, cancel := context.WithCancel(r.Context())
	var serving sync.WaitGroup
	r.URL, r.stop = "http://"+listener.Addr().String(), sync.OnceFunc(func() {
		cancel()
		serving.Wait()
		n.Close()
	})
	r.Cleanup(r.stop)
	r.check(n.AwaitLearners(ctx))
	server, err := New(n, r.api)
	r.check(err)
	n.Follow()
	serving.Go(func() {
		if err := server.Serve(ctx, listener); err != nil {
			r.Error(err)
		}
	})
}

func (r *running) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *running) status() Status {
	r.Helper()
	return servertest.Ask[Status](r.Server, "GET /v1/admin/status", "")
}

func (r *running) await(check func() error) {
	r.Helper()
	servertest.Eventually(r.TB, check)
}

func (r *running) awaitOffer(device servertest.Device, draft, tag string, wanted bool) {
	r.Helper()
	r.await(func() error { return device.Offers(draft, tag, wanted) })
}

func private(s *setup) { s.api.Tokens.Read = servertest.ReadToken }
