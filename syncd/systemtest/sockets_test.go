//go:build unix

package systemtest

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"

	"hashlight/shared/model"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/servertest"
)

const sockets, stalledSockets = 10_000, 500

// dialAll opens all sockets at a position. The first ones have so small a buffer that they soon hold up a writer.
func dialAll(s *server, from model.Position) []*websocket.Conn {
	narrow := &http.Client{Transport: &http.Transport{DialContext: (&net.Dialer{Control: func(_, _ string, raw syscall.RawConn) error {
		return raw.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 4096) })
	}}).DialContext}}
	all := make([]*websocket.Conn, sockets)
	var dialing errgroup.Group
	dialing.SetLimit(100)
	for i := range all {
		dialing.Go(func() (err error) {
			options := new(websocket.DialOptions)
			if i < stalledSockets {
				options.HTTPClient = narrow
			}
			//nolint:bodyclose // The library closes it.
			if all[i], _, err = websocket.Dial(s.Context(), fmt.Sprintf("%s/v1/sync?epoch=%d&seq=%d", s.URL, from.Epoch, from.Seq), options); err == nil {
				all[i].SetReadLimit(model.MaxFrameBytes)
			}
			return err
		})
	}
	check(s.TB, dialing.Wait())
	return all
}

func closeAll(all []*websocket.Conn) {
	for _, socket := range all {
		_ = socket.CloseNow()
	}
}

// awaitTag reads until a delta brings a tag.
func awaitTag(ctx context.Context, socket *websocket.Conn, tag string, frame *bytes.Buffer) error {
	for frame.Reset(); !bytes.Contains(frame.Bytes(), []byte(tag)); {
		_, message, err := socket.Reader(ctx)
		if frame.Reset(); err == nil {
			_, err = frame.ReadFrom(message)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// BenchmarkTenThousandSockets times each delta from the sending of its posts to its arrival at each socket.
// The clients share the machine with the server.
func BenchmarkTenThousandSockets(b *testing.B) {
	const rounds, postsPerDelta, resident = 50, 250, "process_resident_memory_bytes"
	texts := servertest.Texts(1, 20_000+rounds*postsPerDelta)
	s := serve(b, write(b, "posts.jsonl", servertest.Lines(texts[rounds*postsPerDelta:]...)))
	// A restart sheds the garbage of learning, which the sockets would otherwise move into for nothing.
	s.end(syscall.SIGTERM)
	s.start()
	s.awaitReady()
	idle, goroutines := s.Metric(resident), s.Metric("go_goroutines")
	all := dialAll(s, s.Model("").Position())
	defer func() { closeAll(all) }()

	frames := make([]bytes.Buffer, sockets)
	deliver := func(tag string, send func()) (delays []time.Duration) {
		ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
		defer cancel()
		delays, began := make([]time.Duration, sockets), time.Now()
		var reading sync.WaitGroup
		for i := stalledSockets; i < sockets; i++ {
			reading.Go(func() {
				if err := awaitTag(ctx, all[i], tag, &frames[i]); err != nil {
					b.Error(err)
				}
				delays[i] = time.Since(began)
			})
		}
		send()
		reading.Wait()
		return delays[stalledSockets:]
	}
	var delays []time.Duration
	for round := range rounds {
		tag := fmt.Sprintf("Round%dx", round)
		delays = append(delays, deliver(tag, func() { s.Post(append(slices.Clone(texts[round*postsPerDelta:][:postsPerDelta-1]), "#"+tag)...) })...)
	}
	slices.Sort(delays)
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "p50-ms")
	benchmark.AtMost(b, delays[len(delays)*99/100].Seconds()*1000, 1000, "p99-ms")
	benchmark.AtMost(b, (s.Metric(resident)-idle)/sockets/1000, 14, "kB/socket")
	benchmark.AtLeast(b, s.Metric("go_goroutines")-goroutines-sockets, stalledSockets/2, "blocked-writers")

	left := s.Model("").Position()
	closeAll(all)
	s.Post("#Missed")
	servertest.Eventually(b, func() error { return servertest.Want("uses", servertest.Uses(s.Model(""))["Missed"], 1) })
	began, bundles := time.Now(), s.Metric("hashlight_bundles_encoded_total")
	all = dialAll(s, left)
	deliver("Missed", func() {})
	b.ReportMetric(time.Since(began).Seconds(), "s-to-reconnect")
	benchmark.AtMost(b, s.Metric("hashlight_bundles_encoded_total")-bundles, 1, "bundles")
}
