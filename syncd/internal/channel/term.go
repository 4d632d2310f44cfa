package channel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"hashlight/syncd/internal/census"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/store"
)

const (
	// Deltas are spaced out so that making them takes a fifth of the time at most, within these bounds.
	shortestSpacing, longestSpacing = 100 * time.Millisecond, 500 * time.Millisecond
	// bulkPause is how long a file's records must pause before they are published unasked.
	bulkPause = 3 * time.Second
	// idleSpacing is how often a quiet channel looks for a refit, or for rows that waited for their allowance.
	idleSpacing = time.Second
	// floodPosts a second take a good part of a core.
	floodPosts = 10_000
)

var errTermOver = errors.New("the learner has stopped")

// A term lasts from taking a channel's lease to losing it. Its loop owns all that is not marked otherwise.
type term struct {
	*Runner
	ctx     context.Context
	helpers sync.WaitGroup
	batches chan batch
	broken  chan error
	jobs    chan func() error

	feed     *store.FeedWriter
	ledger   Ledger
	editions map[uint64]*edition // by epoch

	publishAt, quietUntil time.Time
	gauged                int
	gaugedSince           time.Time
	checkpoints           checkpointPlan
	accuracy              accuracy

	// These are for any goroutine.
	learner       atomic.Pointer[learn.Learner]
	census        atomic.Pointer[census.Census]
	lastBulk      atomic.Pointer[time.Time]
	flooded       atomic.Bool
	servesLearned atomic.Bool
	learned       progress
	figures       figures
	refits        refits
	trials        trials
}

func newTerm(ctx context.Context, r *Runner) *term {
	return &term{
		Runner: r, ctx: ctx, editions: map[uint64]*edition{},
		batches: make(chan batch, 1), broken: make(chan error, 1), jobs: make(chan func() error),
	}
}

// adopt puts a learner in place of the term's own.
func (t *term) adopt(learner *learn.Learner) {
	t.learner.Store(learner)
	t.census.Store(census.New(t.config.Census))
}

// isPressed reports that a job which takes all cores, last done at some time, should wait for a file to be
// learned or for a flood of posts to pass. A flood that lasts gives way once a minute.
func (t *term) isPressed(lastDone time.Time) bool {
	return time.Since(t.bulkTime()) < idleSpacing || t.flooded.Load() && time.Since(lastDone) < time.Minute
}

// gauge notes whether the posts of the last second or so were a flood.
func (t *term) gauge(posts int) {
	t.gauged += posts
	if span := time.Since(t.gaugedSince); span > idleSpacing || t.gauged > floodPosts {
		t.flooded.Store(float64(t.gauged) > floodPosts*span.Seconds())
		t.gauged, t.gaugedSince = 0, time.Now()
	}
}

// bulkTime is when a part of a file was last learned.
func (t *term) bulkTime() time.Time { return *cmp.Or(t.lastBulk.Load(), new(time.Time)) }

func (t *term) end(abort context.CancelCauseFunc) {
	abort(errTermOver)
	t.helpers.Wait()
}

// readLog decodes records on another core while the loop learns.
func (t *term) readLog(after uint64) {
	t.broken <- t.channel.Log.Follow(t.ctx, after, func(seq uint64, record []byte) error {
		decoded, err := decodeRecord(seq, record)
		if err != nil {
			return fmt.Errorf("log record %d: %w", seq, err)
		}
		select {
		case t.batches <- decoded:
			return nil
		case <-t.ctx.Done():
			return context.Cause(t.ctx)
		}
	})
}

func (t *term) loop(stop <-chan struct{}) (err error) {
	for err == nil {
		select {
		case b := <-t.batches:
			t.learn(b)
			t.gauge(len(b.steps))
		case job := <-t.jobs:
			err = job()
		case <-time.After(time.Until(t.publishAt)):
			t.gauge(0)
		case err = <-t.broken:
		case <-stop:
			if t.checkpoints.dirtySince.IsZero() {
				return nil
			}
			return t.checkpoint()
		}
		if err == nil && !time.Now().Before(t.publishAt) {
			err = t.publish(false)
		}
		if err == nil {
			err = t.checkpointIfDue()
		}
	}
	return err
}

// do runs a job in the loop. An error that is no Refusal ends the term, as the job may be half done.
func (t *term) do(job func() error) error {
	done := make(chan error, 1)
	select {
	case t.jobs <- func() error {
		err := job()
		if done <- err; errors.As(err, new(Refusal)) {
			return nil
		}
		return err
	}:
		return <-done
	case <-t.ctx.Done():
		return context.Cause(t.ctx)
	}
}

// learnUpTo learns the log up to a record that is known to be there.
func (t *term) learnUpTo(seq uint64) error {
	for t.learned.get() < seq {
		select {
		case b := <-t.batches:
			t.learn(b)
		case err := <-t.broken:
			return err
		}
	}
	return nil
}

func (t *term) learn(b batch) {
	learner, began, outcomes := t.learner.Load(), time.Now(), map[learn.Outcome]int64{}
	for i := range b.steps {
		switch step := &b.steps[i]; step.Change {
		case source.Created:
			outcomes[t.accuracy.testThenLearn(learner, &step.Entry, began)]++
		case source.Deleted:
			if learner.Forget(step.Entry.ID) {
				outcomes[deleted]++
			}
		case source.AccountClosed:
			outcomes[deleted] += int64(learner.ForgetAuthor(step.Entry.Author))
		}
	}
	t.checkpoints.touch(time.Since(began))
	t.checkpoints.logBytes += b.bytes
	t.figures.count(outcomes, t.accuracy.rates())
	if t.ledger.Starter && learner.Len() > 0 {
		t.servesLearned.Store(true)
	}
	t.learned.set(b.seq)
	if !b.bulk {
		t.publishAt = t.quietUntil
		return
	}
	if t.lastBulk.Store(new(time.Now())); !t.publishAt.Equal(t.quietUntil) {
		t.publishAt = time.Now().Add(bulkPause)
	}
}
