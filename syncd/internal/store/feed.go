package store

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// An update that does not fit one message is sent in parts, whose ends these headers mark.
const (
	firstPart = "Hashlight-First"
	lastPart  = "Hashlight-Last"
)

// ErrFenced means that another learner has claimed the feed.
var ErrFenced = errors.New("another learner has taken over")

// A Feed holds what a channel has published since its checkpoint. It has one writer at a time.
type Feed struct{ *tape }

// A FeedWriter appends to a feed until someone else claims it. Each message names the one before
// it, and JetStream refuses it if that is no longer the last: this is the fence.
type FeedWriter struct {
	feed Feed
	last uint64
}

// Claim fences off the feed's earlier writer by appending an empty update.
func (f Feed) Claim(ctx context.Context, lease *Lease) (*FeedWriter, error) {
	last, err := f.Last(ctx)
	if err != nil {
		return nil, err
	}
	// In this order, a process that slept through its lease fails either here or at the append.
	if err := lease.renew(ctx); err != nil {
		return nil, err
	}
	w := &FeedWriter{feed: f, last: last}
	return w, w.Append(ctx, nil)
}

// Last returns the number of this writer's newest update.
func (w *FeedWriter) Last() uint64 { return w.last }

// Append returns once the update is on disk. Readers get all of it or none.
func (w *FeedWriter) Append(ctx context.Context, update []byte) error {
	for sent := 0; ; {
		end := min(sent+MaxMessage, len(update))
		if err := w.send(ctx, w.feed.part(update[sent:end], sent == 0, end == len(update))); err != nil {
			return err
		}
		if sent = end; sent == len(update) {
			w.feed.announce(w.last)
			return nil
		}
	}
}

func (f Feed) part(data []byte, first, last bool) *nats.Msg {
	part := nats.NewMsg(f.subject)
	if part.Data = data; first {
		part.Header.Set(firstPart, "1")
	}
	if last {
		part.Header.Set(lastPart, "1")
	}
	return part
}

func (w *FeedWriter) send(ctx context.Context, part *nats.Msg) error {
	id := rand.Text()
	err := persist(ctx, func(ctx context.Context) error {
		_, err := w.feed.store.js.PublishMsg(ctx, part,
			jetstream.WithMsgID(id), jetstream.WithExpectLastSequence(w.last), jetstream.WithRetryAttempts(0))
		return err
	})
	if overtaken(err) {
		return ErrFenced
	}
	if err == nil {
		w.last++
	}
	return err
}

// Follow calls yield for each update after the given one, until ctx ends or yield fails.
// An update whose writer died halfway is passed over.
func (f Feed) Follow(ctx context.Context, after uint64, yield func(seq uint64, update []byte) error) error {
	var update []byte
	return f.follow(ctx, after, func(part *jetstream.RawStreamMsg) error {
		if part.Header.Get(firstPart) != "" {
			update = nil
		}
		update = append(update, part.Data...)
		if part.Header.Get(lastPart) == "" {
			return nil
		}
		return yield(part.Sequence, update)
	})
}
