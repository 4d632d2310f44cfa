package hub

import (
	"net"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"hashlight/syncd/internal/benchmark"
)

// BenchmarkFanOut sends deltas through the hub and, in turn, writes as many bytes to the same sockets with
// nothing but a loop on each core. Both ends are in this process, which halves the sockets that it may open.
func BenchmarkFanOut(b *testing.B) {
	const sockets, rounds, deltaBytes, frameHeader = 8000, 21, 400, 4
	r := newRig(b, Options{MaxClients: sockets, Heartbeat: time.Hour})
	for range sockets {
		r.read(r.connect())
	}
	var conns []net.Conn
	for _, c := range r.lanes[1].audience() {
		conns = append(conns, c.conn.NetConn())
	}
	var throughHub, bare []time.Duration
	for range rounds {
		began, before := time.Now(), r.hub.bytesSent.Load()
		size := len(r.publish(deltaBytes))
		for r.hub.bytesSent.Load() < before+int64(size*sockets) {
			time.Sleep(100 * time.Microsecond)
		}
		throughHub = append(throughHub, time.Since(began))
		bare = append(bare, writeAll(b, conns, make([]byte, size+frameHeader)))
	}
	perSecond := func(times []time.Duration) float64 {
		return sockets / slices.Sorted(slices.Values(times))[rounds/2].Seconds()
	}
	b.ReportMetric(perSecond(throughHub), "deliveries/s")
	b.ReportMetric(perSecond(bare), "bare-writes/s")
	benchmark.AtLeast(b, 100*perSecond(throughHub)/perSecond(bare), 80, "%-of-bare")
}

func writeAll(b *testing.B, conns []net.Conn, frame []byte) time.Duration {
	began := time.Now()
	var writing sync.WaitGroup
	for part := range slices.Chunk(conns, len(conns)/runtime.GOMAXPROCS(0)+1) {
		writing.Go(func() {
			for _, conn := range part {
				if _, err := conn.Write(frame); err != nil {
					b.Error(err)
				}
			}
		})
	}
	writing.Wait()
	return time.Since(began)
}
