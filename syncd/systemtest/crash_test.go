//go:build unix

package systemtest

import (
	"math/rand/v2"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"hashlight/syncd/internal/servertest"
)

func TestKillsLoseNothing(t *testing.T) {
	t.Parallel()
	killOften(t, 1, 8)
}

func BenchmarkHundredKills(b *testing.B) {
	seed := rand.Uint64()
	b.Log("seed", seed)
	posts, during := killOften(b, seed, 100)
	b.ReportMetric(float64(posts), "acknowledged-posts")
	for action, kills := range during {
		b.ReportMetric(float64(kills), "kills-during-"+action)
	}
}

// killOften kills a server at random moments while posts, checkpoints and pushes go on, and some while it starts.
func killOften(tb testing.TB, seed uint64, kills int) (posts int, during map[string]int) {
	s := serve(tb)
	devices := []servertest.Device{s.Connect(), s.Connect()}
	pushed := servertest.Train(servertest.Thrice("Comets return in winter #NightSky"))
	l := newLoad(tb)
	receipts := l.post(15*time.Millisecond, s)
	var pushes atomic.Int64
	var checkpointing, pushing atomic.Bool
	l.every(100*time.Millisecond, func(int) {
		checkpointing.Store(true)
		s.tryAdmin("POST /v1/admin/checkpoint", "")
		checkpointing.Store(false)
	})
	l.every(150*time.Millisecond, func(int) {
		pushing.Store(true)
		if s.tryAdmin("POST /v1/admin/push?force=true", pushed) {
			pushes.Add(1)
		}
		pushing.Store(false)
	})

	random, during := rand.New(rand.NewPCG(seed, 0)), map[string]int{}
	for range kills {
		if random.IntN(8) == 0 {
			time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
			during["start"]++
		} else {
			s.awaitReady()
			time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond)
			for action, underWay := range map[string]bool{"checkpoint": checkpointing.Load(), "push": pushing.Load()} {
				if underWay {
					during[action]++
				}
			}
		}
		servertest.Equal(tb, "exit code", s.end(syscall.SIGKILL), -1)
		s.start()
	}
	s.awaitReady()
	l.stop()

	posts = receipts.verify(s)
	if versions := s.status().Versions; pushes.Load() > 0 && int64(versions[len(versions)-1].Number) < pushes.Load() {
		tb.Fatalf("%d pushes were acknowledged, and the versions are %v", pushes.Load(), versions)
	}
	awaitEqual(s, devices...)
	return posts, during
}
