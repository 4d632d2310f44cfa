// Package channel is the learner's role. One process at a time holds a channel's lease, learns the
// channel's log, and writes what clients are to see to its feed. The feed is the one place where
// anything is committed, so a learner that meets any failure starts again from the store.
package channel

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/census"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/publish"
	"hashlight/syncd/internal/store"
)

// Default is the channel of a request that names none.
const Default = "default"

const (
	firstRestart, lastRestart = 250 * time.Millisecond, 30 * time.Second
	// lastCheckpointTime is how long a learner that is told to stop may take over its checkpoint.
	lastCheckpointTime = 15 * time.Second
)

// Config is the same for all of a server's channels.
type Config struct {
	Learn   learn.Config
	Publish publish.Config
	Census  census.Config
	// CheckpointEvery is the longest that a change waits for a checkpoint.
	CheckpointEvery time.Duration
	Log             *slog.Logger
}

// A Runner learns a channel whenever it can get the lease.
type Runner struct {
	store   *store.Store
	channel *store.Channel
	config  Config
	term    atomic.Pointer[term] // nil on standby
}

// NewRunner returns a runner that does nothing until Run.
func NewRunner(s *store.Store, channel *store.Channel, config Config) *Runner {
	config.Log = config.Log.With("channel", channel.Name)
	return &Runner{store: s, channel: channel, config: config}
}

// Run serves one term after another until ctx ends, and tells failed why each of them ended early.
func (r *Runner) Run(ctx context.Context, failed func(error)) {
	for wait := firstRestart; ; wait = min(2*wait, lastRestart) {
		began := time.Now()
		err := r.store.WithLease(ctx, "learner "+r.channel.Name, func(held context.Context, lease *store.Lease) error {
			return r.serveTerm(ctx, held, lease)
		})
		if ctx.Err() != nil {
			if err != nil && !errors.Is(err, context.Cause(ctx)) {
				r.config.Log.Warn("no last checkpoint; the next start replays the log", "error", err)
			}
			return
		}
		failed(err)
		if time.Since(began) > lastRestart {
			wait = firstRestart
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

func (r *Runner) serveTerm(ctx, held context.Context, lease *store.Lease) error {
	// Work stops at once if the lease is lost, but outlives ctx for the last checkpoint.
	work, abort := context.WithCancelCause(context.WithoutCancel(ctx))
	defer abort(errTermOver)
	defer context.AfterFunc(held, func() {
		if ctx.Err() == nil {
			abort(context.Cause(held))
		} else {
			time.AfterFunc(lastCheckpointTime, func() { abort(context.DeadlineExceeded) })
		}
	})()

	t := newTerm(work, r)
	defer t.end(abort)
	if err := t.recover(lease); err != nil {
		return err
	}
	if err := t.answerQuestions(); err != nil {
		return err
	}
	t.helpers.Go(t.takeCensus)
	t.helpers.Go(t.refitTopics)
	r.term.Store(t)
	defer r.term.Store(nil)
	r.config.Log.Debug("took the lease", "posts", t.learner.Load().Len())
	return t.loop(ctx.Done())
}

// Status returns nil unless this process is the channel's learner.
func (r *Runner) Status() *Status {
	if t := r.term.Load(); t != nil {
		return t.status()
	}
	return nil
}

// Suggest answers from the whole window. It reports false if this process is not the learner, or if
// clients are being served something else: the starter, or a pushed model.
func (r *Runner) Suggest(request suggest.Request) (result suggest.Result, answered bool, err error) {
	t := r.term.Load()
	if t == nil || !t.servesLearned.Load() {
		return result, false, nil
	}
	result, err = t.learner.Load().Suggest(request, 0)
	return result, true, err
}
