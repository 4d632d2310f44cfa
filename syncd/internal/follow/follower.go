// Package follow reads the live public streams of Bluesky and Mastodon.
package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"hashlight/syncd/internal/source"
)

// Options are the same for every kind of stream.
type Options struct {
	// MastodonToken is a user's token with read:statuses. Without one a Mastodon server is polled.
	MastodonToken string
	Log           *slog.Logger
}

// A Status is the health of a Follower.
type Status struct {
	Source    string `json:"source"`
	Connected bool   `json:"connected"`
	// Error is why it is not connected.
	Error     string    `json:"error,omitempty"`
	LastEvent time.Time `json:"lastEvent,omitzero"`
	Events    int       `json:"events"`
	// Skipped counts boosts, bots, posts that are not public or not indexable, and frames that make no sense.
	Skipped    int `json:"skipped"`
	Reconnects int `json:"reconnects"`
}

// A Follower reads one stream.
type Follower struct {
	protocol protocol
	log      *slog.Logger
	pace     pace

	mu     sync.Mutex
	status Status
}

// A protocol reads from one connection, or polls, until that fails.
type protocol interface {
	read(ctx context.Context, s *session) error
}

// pace holds every wait, so that tests can shorten them.
type pace struct {
	firstRetry, longestRetry time.Duration
	// silence is how long a server may say nothing. Both kinds ping every 30 s.
	silence time.Duration
	// request is the least time between two. Mastodon allows 300 in 5 minutes.
	request, poll time.Duration
	// rechecks are the waits before a polled post is looked at again.
	rechecks []time.Duration
}

var livePace = pace{
	firstRetry: time.Second, longestRetry: 2 * time.Minute, silence: 75 * time.Second,
	request: 1200 * time.Millisecond, poll: 5 * time.Second,
	rechecks: []time.Duration{5 * time.Minute, time.Hour, 24 * time.Hour},
}

// A session is one call of Follow, over all its connections.
type session struct {
	*Follower
	cursor  string
	seen    source.Repeats
	yield   func(source.Event) error
	stopped error // what yield returned
	worked  bool  // some connection was accepted
}

// A refusal is an answer that asking again will not change.
type refusal struct{ error }

func isRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused
}

// Name is the same for the same stream in every run, and holds no secret.
func (f *Follower) Name() string { return f.Status().Source }

// Status may be called while Follow runs.
func (f *Follower) Status() Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.status
}

func (f *Follower) report(change func(*Status)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.status)
}

// Follow calls yield with each event from the cursor on, or from now if the cursor is empty. It reconnects
// by itself, and returns only when ctx ends, yield fails, or the server refuses it from the start.
//
// Within a call no event comes twice. A call that resumes may repeat the last few seconds.
func (f *Follower) Follow(ctx context.Context, cursor string, yield func(source.Event) error) error {
	const rememberedEvents = 100_000
	s := &session{Follower: f, cursor: cursor, seen: source.Repeats{Span: rememberedEvents}, yield: yield}
	retry := backoff.ExponentialBackOff{
		InitialInterval: f.pace.firstRetry, MaxInterval: f.pace.longestRetry, Multiplier: 2, RandomizationFactor: 0.5,
	}
	for {
		started, events := time.Now(), f.Status().Events
		err := f.protocol.read(ctx, s)
		if end := cmp.Or(s.stopped, ctx.Err()); end != nil {
			f.report(func(status *Status) { status.Connected = false })
			return end
		}
		f.report(func(status *Status) { status.Connected, status.Error = false, err.Error() })
		// Once a server has worked, even a 404 is taken for a passing fault of its proxy.
		if isRefusal(err) && !s.worked {
			return fmt.Errorf("following %s: %w", f.Name(), err)
		}
		if f.Status().Events > events && time.Since(started) > f.pace.firstRetry {
			retry.Reset()
		}
		wait := retry.NextBackOff()
		if busy, asked := errors.AsType[busyError](err); asked {
			wait = max(wait, busy.wait)
		}
		f.log.Warn("lost a stream", "source", f.Name(), "error", err, "retry", wait.Round(time.Millisecond))
		if err := sleep(ctx, wait); err != nil {
			return err
		}
		f.report(func(status *Status) { status.Reconnects++ })
	}
}

func (s *session) connected() {
	s.worked = true
	if !s.Status().Connected {
		s.log.Info("following a stream", "source", s.Name())
	}
	s.report(func(status *Status) { status.Connected, status.Error = true, "" })
}

// advance never moves back: neither service sends its events quite in order.
func (s *session) advance(cursor string) {
	if source.CompareIDs(cursor, s.cursor) > 0 {
		s.cursor = cursor
	}
}

func (s *session) emit(event source.Event) error {
	event.Cursor = s.cursor
	s.report(func(status *Status) { status.Events, status.LastEvent = status.Events+1, time.Now() })
	s.stopped = s.yield(event)
	return s.stopped
}

func (s *session) skip(why error) {
	if errors.Is(why, source.NotAPost) {
		return
	}
	s.log.Debug("skipped an event", "source", s.Name(), "why", why)
	s.report(func(status *Status) { status.Skipped++ })
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
