// Package ingest is the worker's role: it tokenises posts on all cores and appends them to the channels'
// logs. It keeps no state, so any number of processes may do it at once.
package ingest

import (
	"cmp"
	"context"
	"sync"
	"time"

	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/store"
)

// A Writer is safe for concurrent use.
type Writer struct {
	store *store.Store
	// route names a post's channel; "" is the default one.
	route func(source.Post) string

	mutex    sync.Mutex
	channels map[string]*store.Channel
}

// NewWriter takes the function that picks a channel for posts that are not sent to one. It may be nil.
func NewWriter(s *store.Store, route func(source.Post) string) *Writer {
	return &Writer{store: s, route: route, channels: map[string]*store.Channel{}}
}

func (w *Writer) channel(ctx context.Context, name string) (*store.Channel, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.channels[name] == nil {
		opened, err := w.store.Channel(ctx, name)
		if err != nil {
			return nil, err
		}
		w.channels[name] = opened
	}
	return w.channels[name], nil
}

// A routed step knows its channel.
type routed struct {
	channel.Step
	channel string
}

// prepare does the work that can run in parallel. A post is never dated after its arrival.
func (w *Writer) prepare(post source.Post, to string, undatedIsNew bool) routed {
	if now := time.Now(); post.Time.After(now) || post.Time.IsZero() && undatedIsNew {
		post.Time = now
	}
	step := routed{Step: channel.Step{Entry: learn.Prepare(post)}, channel: to}
	if to == "" && w.route != nil && len(step.Entry.Tags) > 0 {
		step.channel = w.route(post)
	}
	step.channel = cmp.Or(step.channel, channel.Default)
	return step
}

// Withdraw deletes posts by id and by author, from one channel or, if to is "", from all.
func (w *Writer) Withdraw(ctx context.Context, to string, ids, authors []string) error {
	b := w.newBatch(ctx, false)
	b.usesReserve = true
	for _, id := range ids {
		if err := b.withdraw(to, source.Deleted, learn.Entry{ID: learn.Key(id)}); err != nil {
			return err
		}
	}
	for _, author := range authors {
		if err := b.withdraw(to, source.AccountClosed, learn.Entry{Author: learn.Key(author)}); err != nil {
			return err
		}
	}
	return b.finish()
}
