package store

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// MaxLogBytes bounds what can pile up while no learner runs.
	MaxLogBytes = 512 << 20
	// longestHold is how long a writer waits at a held log before it takes the holder for dead.
	longestHold = 10 * time.Second
)

// A Log holds what a channel has accepted since its checkpoint. Any process may append.
type Log struct{ *tape }

// Append returns the record's number once it is on disk. However often it has to be sent, it is
// stored once.
func (l Log) Append(ctx context.Context, record []byte) (seq uint64, err error) {
	id, since := rand.Text(), time.Now()
	err = persist(ctx, func(ctx context.Context) error {
		ack, err := l.store.js.Publish(ctx, l.subject, record, jetstream.WithMsgID(id), jetstream.WithRetryAttempts(0))
		if err == nil {
			seq = ack.Sequence
		} else if errors.Is(err, jetstream.ErrNoStreamResponse) && time.Since(since) > longestHold {
			return errors.Join(err, l.Release(ctx))
		}
		return err
	})
	if err == nil {
		l.announce(seq)
	}
	return seq, err
}

// Follow calls yield for each record after the given one, until ctx ends or yield fails.
func (l Log) Follow(ctx context.Context, after uint64, yield func(seq uint64, record []byte) error) error {
	return l.follow(ctx, after, func(message *jetstream.RawStreamMsg) error {
		return yield(message.Sequence, message.Data)
	})
}

// Hold makes writers wait until Release, and returns the number of the last record. A checkpoint
// taken there empties the log, so that none of its files stay on the disk.
func (l Log) Hold(ctx context.Context) (uint64, error) {
	if err := l.listenTo(ctx, l.subject+".held"); err != nil {
		return 0, err
	}
	return l.Last(ctx)
}

// Release ends a Hold, whoever began it.
func (l Log) Release(ctx context.Context) error { return l.listenTo(ctx, l.subject) }

func (l Log) listenTo(ctx context.Context, subject string) error {
	info, err := l.info(ctx)
	if err != nil || slices.Contains(info.Config.Subjects, subject) {
		return err
	}
	info.Config.Subjects = []string{subject}
	return persist(ctx, func(ctx context.Context) error {
		_, err := l.store.js.UpdateStream(ctx, info.Config)
		return err
	})
}
