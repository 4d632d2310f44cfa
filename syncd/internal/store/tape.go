package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// MaxMessage is the most that is sent in one piece; a NATS server's default limit is 1 MiB.
const MaxMessage = 768 << 10

// pollTime is how soon a reader finds a message whose announcement it missed.
const pollTime = 500 * time.Millisecond

// ErrTrimmed means that a checkpoint has replaced the messages that a reader needs next.
var ErrTrimmed = errors.New("a checkpoint has replaced these messages")

// A tape is a stream that is written at its end and read in order. Readers fetch by sequence
// number and keep no state in JetStream, so after a failover they have nothing to rebuild.
type tape struct {
	store         *Store
	stream        jetstream.Stream
	name, subject string
}

func (t *tape) newsSubject() string { return t.subject + ".news" }

// announce wakes the readers. They also poll, so a lost announcement only delays them.
func (t *tape) announce(seq uint64) {
	_ = t.store.conn.Publish(t.newsSubject(), binary.BigEndian.AppendUint64(nil, seq))
}

func (t *tape) info(ctx context.Context) (info *jetstream.StreamInfo, err error) {
	err = persist(ctx, func(ctx context.Context) error {
		// Stream.Info would write to the handle that readers share.
		stream, err := t.store.js.Stream(ctx, t.name)
		if err == nil {
			info = stream.CachedInfo()
		}
		return err
	})
	return info, err
}

// Last returns the number of the newest message that was ever stored.
func (t *tape) Last(ctx context.Context) (uint64, error) {
	info, err := t.info(ctx)
	if err != nil {
		return 0, err
	}
	return info.State.LastSeq, nil
}

// trim removes the messages up to and including seq. Only if no later one exists does JetStream
// delete all of the files; otherwise the old bytes stay at the head of the first file.
func (t *tape) trim(ctx context.Context, seq uint64) error {
	return persist(ctx, func(ctx context.Context) error {
		return t.stream.Purge(ctx, jetstream.WithPurgeSequence(seq+1))
	})
}

// follow calls yield for each message after the given one, until ctx ends or yield fails.
func (t *tape) follow(ctx context.Context, after uint64, yield func(*jetstream.RawStreamMsg) error) error {
	news := make(chan uint64, 1)
	subscription, err := t.store.conn.Subscribe(t.newsSubject(), func(message *nats.Msg) {
		if len(message.Data) == 8 {
			select {
			case news <- binary.BigEndian.Uint64(message.Data):
			default:
			}
		}
	})
	if err != nil {
		return err
	}
	defer func() { _ = subscription.Unsubscribe() }()

	for announced := after; ; {
		message, err := t.next(ctx, after)
		switch {
		case err == nil && message.Sequence != after+1:
			return fmt.Errorf("%s after %d: %w", t.name, after, ErrTrimmed)
		case err == nil:
			if err := yield(message); err != nil {
				return err
			}
			after++
			continue
		case !errors.Is(err, jetstream.ErrMsgNotFound):
			return err
		}
		wait := pollTime
		if announced > after { // The replica that answered is a moment behind its leader.
			wait = retryPause / 5
		}
		select {
		case announced = <-news:
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (t *tape) next(ctx context.Context, after uint64) (message *jetstream.RawStreamMsg, err error) {
	err = persist(ctx, func(ctx context.Context) error {
		message, err = t.stream.GetMsg(ctx, after+1, jetstream.WithGetMsgSubject(t.subject))
		return err
	})
	return message, err
}

// overtaken reports whether a write failed because someone else wrote first.
func overtaken(err error) bool { return hasCode(err, server.JSStreamWrongLastSequenceErrF) }
