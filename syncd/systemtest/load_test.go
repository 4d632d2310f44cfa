//go:build unix

package systemtest

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"hashlight/syncd/internal/servertest"
)

// A load is steps that repeat, each on its own goroutine, until stop.
type load struct {
	ctx   context.Context
	steps sync.WaitGroup
	stop  func()
}

func newLoad(tb testing.TB) *load {
	ctx, cancel := context.WithCancel(tb.Context())
	l := &load{ctx: ctx}
	l.stop = func() { cancel(); l.steps.Wait() }
	tb.Cleanup(l.stop)
	return l
}

func (l *load) every(pause time.Duration, step func(turn int)) {
	l.steps.Go(func() {
		for turn := 0; l.ctx.Err() == nil; turn++ {
			step(turn)
			select {
			case <-time.After(pause):
			case <-l.ctx.Done():
			}
		}
	})
}

// Receipts give each post a tag of its own, and remember which were acknowledged.
type receipts struct {
	mutex        sync.Mutex
	acknowledged map[string]bool
}

// send posts a batch. One with ids is sent once more if its answer is lost, as a real sender would do.
// One without is not, and would show a replay that counts twice, which ids would hide.
func (r *receipts) send(to *server, batch string, withIDs bool) {
	var tags []string
	var lines strings.Builder
	for i := range 12 {
		tag, id := fmt.Sprintf("p%sx%d", batch, i), ""
		if tags = append(tags, tag); withIDs {
			id = tag
		}
		fmt.Fprintf(&lines, "{\"id\":%q,\"text\":\"ferry timetable #%s\"}\n", id, tag)
	}
	stored := to.tryAdmin("POST /v1/posts", lines.String())
	for tries := 0; !stored && withIDs && tries < 100; tries++ {
		time.Sleep(20 * time.Millisecond)
		stored = to.tryAdmin("POST /v1/posts", lines.String())
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, tag := range tags {
		r.acknowledged[tag] = stored
	}
}

func (l *load) post(pause time.Duration, servers ...*server) *receipts {
	r := &receipts{acknowledged: map[string]bool{}}
	for i, to := range servers {
		for _, withIDs := range []bool{false, true} {
			l.every(pause, func(turn int) { r.send(to, fmt.Sprintf("%d%t%d", i, withIDs, turn), withIDs) })
		}
	}
	return r
}

// verify returns the number of acknowledged posts, once the server has each of them and no post twice.
func (r *receipts) verify(s *server) (acknowledged int) {
	s.Helper()
	s.Post("the end #Last")
	var uses map[string]int
	servertest.Eventually(s.TB, func() error {
		uses = servertest.Uses(s.Model(""))
		return servertest.Want("uses of the last tag", uses["Last"], 1)
	})
	stored := 1
	for tag, wasAcknowledged := range r.acknowledged {
		if uses[tag] > 1 || wasAcknowledged && uses[tag] == 0 {
			s.Fatalf("#%s is there %d times; acknowledged: %v", tag, uses[tag], wasAcknowledged)
		}
		if stored += uses[tag]; wasAcknowledged {
			acknowledged++
		}
	}
	servertest.Equal(s.TB, "posts in the window", s.status().Learner.Posts, stored)
	if acknowledged == 0 {
		s.Fatal("no post was acknowledged")
	}
	return acknowledged
}

func awaitEqual(s *server, devices ...servertest.Device) {
	s.Helper()
	for _, device := range devices {
		servertest.Eventually(s.TB, func() error { return device.Equals(s.Server) })
	}
}
