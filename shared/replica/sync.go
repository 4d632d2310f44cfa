package replica

import (
	"math/rand/v2"
	"strconv"
	"time"
)

const (
	firstRetry = 250 * time.Millisecond
	// lastRetry is short enough for a page to notice soon that its server is back.
	lastRetry = 10 * time.Second
)

// A Step is what a client does next: wait, then either fetch a snapshot or open the socket.
type Step struct {
	Wait  time.Duration
	Fetch bool
	// Query gives the socket the position to resume from.
	Query string
}

type syncState struct {
	needSnapshot bool
	// fruitless counts the steps since a socket last brought a frame that fitted.
	fruitless int
	fetching  bool
	// progressed is set if the last step brought a snapshot, or showed that one is needed.
	progressed bool
	started    bool
}

// Plan returns the next step. A client hands each frame to Receive, and plans again when the step ends,
// fails or brings an error. Waits grow while nothing works, and are random so that clients spread out.
func (r *Replica) Plan() Step {
	s, at := &r.sync, r.state.Position()
	step := Step{
		Fetch: s.needSnapshot || at.Seq == 0,
		Query: "epoch=" + strconv.FormatUint(at.Epoch, 10) + "&seq=" + strconv.FormatUint(at.Seq, 10),
	}
	// Progress excuses the wait, but not for a server whose snapshots and deltas never agree.
	if s.started && (!s.progressed || s.fruitless > 3) {
		longest := min(firstRetry<<min(s.fruitless, 8), lastRetry)
		step.Wait = longest/2 + rand.N(longest/2)
	}
	s.fruitless++
	s.started, s.progressed, s.fetching = true, false, step.Fetch
	return step
}

func (s *syncState) received(err error) {
	s.needSnapshot = err != nil
	s.progressed = s.fetching == (err == nil)
	if err == nil && !s.fetching {
		s.fruitless = 0
	}
}
