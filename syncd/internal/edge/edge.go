// Package edge is the edge's role: it follows a channel's feed into the hub. All that it holds can be
// read from the store again, and it goes on serving what it has while the store is away.
package edge

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"hashlight/shared/model"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/hub"
	"hashlight/syncd/internal/store"
)

const (
	retryTime = 250 * time.Millisecond
	// stableCohort is the last to be part of a rollout.
	stableCohort = hub.Cohorts - 1
)

// A Mirror is one channel as it was last published. It is safe for concurrent use.
type Mirror struct {
	*hub.Channel
	stored    *store.Channel
	ledger    atomic.Pointer[channel.Ledger]
	described atomic.Pointer[Description]
	// reached is the last update that was shown; start is the one that was the last when Run began.
	reached, start atomic.Uint64

	replicaMutex sync.Mutex
	replica      *replica.Replica
}

// NewMirror returns a mirror that has no model until it runs.
func NewMirror(stored *store.Channel, served *hub.Channel) *Mirror {
	return &Mirror{Channel: served, stored: stored, replica: replica.New()}
}

// Run follows the feed until ctx ends, and tells failed of each interruption.
func (m *Mirror) Run(ctx context.Context, failed func(error)) {
	for wait := retryTime; ctx.Err() == nil; {
		before := m.reached.Load()
		err := m.watch(ctx)
		if ctx.Err() == nil && !errors.Is(err, store.ErrTrimmed) {
			failed(err)
		}
		if wait = min(2*wait, 20*retryTime); m.reached.Load() > before {
			wait = retryTime
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}

func (m *Mirror) watch(ctx context.Context) error {
	last, err := m.stored.Feed.Last(ctx)
	if err != nil {
		return err
	}
	m.start.CompareAndSwap(0, last)
	return channel.Watch(ctx, m.stored, m, m.reached.Load(), m.reached.Store)
}

// Arrange routes clients as a new ledger says.
func (m *Mirror) Arrange(ledger channel.Ledger) error {
	m.ledger.Store(&ledger)
	return m.Steer(hub.Route{Stable: ledger.Stable.Epoch, Canary: ledger.Canary.Epoch, Share: ledger.Share})
}

// Ledger returns nil until there is a model. The ledger is for reading.
func (m *Mirror) Ledger() *channel.Ledger { return m.ledger.Load() }

// Ready reports whether there is a model, and it is no older than what was published when Run began.
func (m *Mirror) Ready() bool {
	return m.reached.Load() >= m.start.Load() && m.Read(stableCohort, func(*model.State) {}) == nil
}

// CatchUp waits until the mirror has all that is published now.
func (m *Mirror) CatchUp(ctx context.Context) error {
	last, err := m.stored.Feed.Last(ctx)
	for err == nil && m.reached.Load() < last {
		time.Sleep(time.Millisecond)
		err = ctx.Err()
	}
	return err
}

// A Description tells of the model that most clients get.
type Description struct {
	Posts   int       `json:"posts"`
	Updated time.Time `json:"updated"`
	Epoch   uint64    `json:"epoch,string"`
	Seq     uint64    `json:"seq"`
}

// Describe returns the zero Description if there is no model.
func (m *Mirror) Describe() (d Description) {
	_ = m.Read(stableCohort, func(state *model.State) {
		at := state.Position()
		if known := m.described.Load(); known != nil && known.Epoch == at.Epoch && known.Seq == at.Seq {
			d = *known
			return
		}
		d = Description{Updated: time.Unix(state.Updated(), 0).UTC(), Epoch: at.Epoch, Seq: at.Seq}
		for number := state.FirstRow(); number < state.NextRow(); number++ {
			d.Posts += min(1, len(state.Row(number).Tags))
		}
		m.described.Store(new(d))
	})
	return d
}

// Suggest answers as a client would. The replica that it needs is built only once it is asked.
func (m *Mirror) Suggest(request suggest.Request) (suggest.Result, error) {
	m.replicaMutex.Lock()
	defer m.replicaMutex.Unlock()
	var frame []byte
	err := m.Read(stableCohort, func(state *model.State) {
		var resumable bool
		if frame, resumable = state.Since(m.replica.State().Position()); !resumable {
			frame = state.Snapshot()
		}
	})
	if err == nil {
		err = m.replica.Receive(frame)
	}
	if err != nil {
		return suggest.Result{}, err
	}
	return m.replica.Suggest(request)
}
