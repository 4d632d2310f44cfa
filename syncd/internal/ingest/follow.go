package ingest

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/follow"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/store"
)

const (
	// gatherTime is how long a stream's events wait for others to share their sync of the disk.
	gatherTime = 200 * time.Millisecond
	// cursorTime is how much of a stream may be read again after a crash.
	cursorTime = 2 * time.Second
	resumeTime = 2 * time.Second
)

// A streamError comes from the stream and not from the store, and trying again will not mend it.
type streamError struct{ error }

var errRoomAgain = errors.New("the disk has room again for the posts that were passed over")

// Follow learns an open stream until ctx ends or the stream refuses it. Of several processes that are
// given the same stream, one reads it and the others stand by; active tells which this one is.
func (w *Writer) Follow(ctx context.Context, to string, follower *follow.Follower, log *slog.Logger, active func(bool)) error {
	name := "stream " + to + " " + follower.Name()
	for {
		err := w.store.WithLease(ctx, name, func(ctx context.Context, _ *store.Lease) error {
			active(true)
			defer active(false)
			return w.followFromCursor(ctx, to, name, follower, log)
		})
		if refusal, refused := errors.AsType[streamError](err); refused {
			return refusal.error
		}
		if ctx.Err() == nil {
			log.Warn("pausing a stream, to resume it from its cursor", "source", follower.Name(), "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(resumeTime):
		}
	}
}

func (w *Writer) followFromCursor(ctx context.Context, to, name string, follower *follow.Follower, log *slog.Logger) error {
	cursor, err := w.store.Cursor(ctx, name)
	if err != nil {
		return err
	}
	events := make(chan source.Event, 1024)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		err := follower.Follow(ctx, cursor, func(event source.Event) error {
			select {
			case events <- event:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return streamError{err}
	})
	group.Go(func() error {
		return w.writeEvents(ctx, to, store.Cursor{Source: name, Position: cursor}, events, log.With("source", follower.Name()))
	})
	return group.Wait()
}

// writeEvents moves the cursor only past events that are on disk. Those that come twice after a crash
// are known by their ids.
//
// While the disk is full, deletions go on and the cursor stands still, so that the posts can be read again.
func (w *Writer) writeEvents(ctx context.Context, to string, cursor store.Cursor, events <-chan source.Event, log *slog.Logger) error {
	if to == "" && w.route == nil {
		to = channel.Default
	}
	b, saved, savedAt := w.newBatch(ctx, false), cursor, time.Time{}
	b.usesReserve = true
	full, warned := w.store.Room(), false
	tick := time.NewTicker(gatherTime)
	defer tick.Stop()
	for {
		select {
		case event := <-events:
			if err := b.addEvent(to, event, full == nil); err != nil && !errors.Is(err, source.ErrTooLarge) {
				return err
			}
			if event.Cursor != "" && full == nil {
				cursor.Position = event.Cursor
			}
		case <-tick.C:
			if err := b.flush(); err != nil {
				return err
			}
			if cursor != saved && time.Since(savedAt) > cursorTime {
				if err := w.store.SetCursor(ctx, cursor); err != nil {
					return err
				}
				saved, savedAt = cursor, time.Now()
			}
			wasFull := full != nil
			if full = w.store.Room(); wasFull && full == nil {
				return errRoomAgain
			} else if full != nil && !warned {
				log.Warn("taking only a stream's deletions", "error", full)
				warned = true
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (b *batch) addEvent(to string, event source.Event, withPost bool) error {
	switch event.Change {
	case source.AccountClosed:
		return b.withdraw(to, source.AccountClosed, learn.Entry{Author: learn.Key(event.Post.Author)})
	case source.Deleted, source.Edited:
		if err := b.withdraw(to, source.Deleted, learn.Entry{ID: learn.Key(event.Post.ID)}); err != nil || event.Change == source.Deleted {
			return err
		}
	}
	if !withPost {
		return nil
	}
	step := b.writer.prepare(event.Post, to, true)
	if step.Entry.Open = true; len(step.Entry.Tags) == 0 {
		return nil
	}
	return b.add(step.channel, &step.Step)
}
