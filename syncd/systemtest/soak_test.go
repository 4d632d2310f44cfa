//go:build unix

package systemtest

import (
	"context"
	"flag"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"hashlight/shared/posttest"
	"hashlight/syncd/internal/client"
	"hashlight/syncd/internal/servertest"
)

var soakLength = flag.Duration("soak", 0, "how long TestSoak runs")

// TestSoak fills its window in the first third of the shortest run, and compares the second with the third.
func TestSoak(t *testing.T) {
	if *soakLength < 40*time.Second || *soakLength > 24*time.Hour {
		t.Skip("give a length from 40s to 24h: go test ./syncd/systemtest -run Soak -v -timeout 0 -soak 20m")
	}
	bluesky := servertest.NewBluesky(t)
	s := serve(t, "--follow", bluesky.URL, "--window", "5000", "--checkpoint-every", "3s")
	stayers := []servertest.Device{s.Connect(), s.Connect(), s.Connect()}
	l, stream, own := newLoad(t), posttest.New(1), posttest.New(2)
	l.every(20*time.Millisecond, func(turn int) {
		author := func(turn, i int) string { return strconv.Itoa((turn*10 + i) % 3000) }
		for i := range 10 {
			bluesky.Post(author(turn, i), strconv.Itoa(turn), stream.Post())
		}
		bluesky.Delete(author(turn-50, 0), strconv.Itoa(turn-50))
	})
	var failures, refits, visits atomic.Int64
	must := func(line, body string) {
		if !s.tryAdmin(line, body) {
			failures.Add(1)
		}
	}
	l.every(100*time.Millisecond, func(int) { must("POST /v1/posts", servertest.Lines(own.Post(), own.Post())) })
	l.every(time.Second, func(turn int) {
		must("POST /v1/admin/push?force=true&share="+[]string{"30", "100"}[turn%2], servertest.Train(servertest.Texts(uint64(turn), 300)))
		time.Sleep(200 * time.Millisecond)
		must("POST /v1/admin/rollback", "")
	})
	l.every(4*time.Second, func(int) {
		if s.tryAdmin("POST /v1/admin/retrain", "") {
			refits.Add(1)
		}
	})
	l.every(0, func(turn int) {
		visit(l.ctx, s, time.Duration(turn%10)*50*time.Millisecond)
		visits.Add(1)
	})

	const samples = 30
	series := map[string][]float64{}
	for range samples {
		time.Sleep(*soakLength / samples)
		for name, figure := range map[string]float64{
			"memory, MB": s.Metric("process_resident_memory_bytes") / 1e6, "goroutines": s.Metric("go_goroutines"),
			"open files": s.Metric("process_open_fds"), "disk, MB": folderBytes(s.data) / 1e6,
		} {
			series[name] = append(series[name], figure)
		}
	}
	l.stop()
	for name, figures := range series {
		median := func(third int) float64 {
			return slices.Sorted(slices.Values(figures[third*samples/3:][:samples/3]))[samples/6]
		}
		t.Logf("%s, median of each third: %.1f, %.1f, %.1f", name, median(0), median(1), median(2))
		if median(2) > 1.2*median(1)+2 {
			t.Errorf("%s does not level off: %.1f", name, figures)
		}
	}
	status := s.status()
	t.Logf("%d events, %d pushes, %d refits, %d visits", status.Sources[0].Events, status.Versions[len(status.Versions)-1].Number, refits.Load(), visits.Load())
	servertest.Equal(t, "failed requests", failures.Load(), 0)
	servertest.Equal(t, "there were refits", refits.Load() > 0, true)
	awaitEqual(s, stayers...)
	servertest.Equal(t, "exit code", s.end(syscall.SIGTERM), 0)
}

func visit(ctx context.Context, s *server, stay time.Duration) {
	visitor, err := client.Open(ctx, client.Options{Server: s.URL})
	if err != nil && ctx.Err() == nil {
		s.Error(err)
	}
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, stay)
		defer cancel()
		visitor.Follow(ctx)
	}
}

func folderBytes(folder string) (bytes float64) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, _ error) error {
		if info != nil { // Files come and go meanwhile.
			bytes += float64(info.Size())
		}
		return nil
	})
	return bytes
}
