package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/store"
)

const (
	// recordBytes spreads one sync of the disk over a thousand posts or more.
	recordBytes = 384 << 10
	// recordsAhead is how far a writer may get ahead of the learner.
	recordsAhead = 8
	// learnerTime is how long a writer waits for a learner, which the safety of its posts does not need.
	learnerTime = 3 * time.Second
)

// A batch gathers steps into one record for each channel. It is for one goroutine.
type batch struct {
	writer *Writer
	ctx    context.Context
	bulk   bool
	// usesReserve lets the batch write to a disk that counts as full, as deletions must.
	usesReserve bool
	open        map[string]channel.Record
	// written is the last record appended to each channel.
	written map[string]uint64
	// existing lists the channels, as of the first deletion since the last flush.
	existing []string
}

func (w *Writer) newBatch(ctx context.Context, bulk bool) *batch {
	return &batch{writer: w, ctx: ctx, bulk: bulk, open: map[string]channel.Record{}, written: map[string]uint64{}}
}

func (b *batch) add(to string, step *channel.Step) error {
	before := b.open[to]
	if before == nil {
		before = channel.NewRecord(b.bulk)
	}
	record := before.Add(step)
	if size := len(record) - len(before); size > store.MaxMessage-recordBytes {
		return fmt.Errorf("%w: a post takes %d bytes with its words and tags", source.ErrTooLarge, size)
	}
	if b.open[to] = record; len(record) >= recordBytes {
		return b.write(to)
	}
	return nil
}

// withdraw adds a deletion to one channel or, since a deletion does not name its language, to all.
func (b *batch) withdraw(to string, change source.Change, entry learn.Entry) (err error) {
	step := &channel.Step{Change: change, Entry: entry}
	if to != "" {
		return b.add(to, step)
	}
	if b.existing == nil {
		if b.existing, err = b.writer.store.Channels(b.ctx); err != nil {
			return err
		}
	}
	// The post may be in a channel that this batch has made, or is about to.
	targets := slices.Concat(b.existing, slices.Collect(maps.Keys(b.open)), slices.Collect(maps.Keys(b.written)))
	slices.Sort(targets)
	for _, name := range slices.Compact(targets) {
		if err := b.add(name, step); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) write(to string) error {
	if !b.usesReserve {
		if err := b.writer.store.Room(); err != nil {
			return err
		}
	}
	target, err := b.writer.channel(b.ctx, to)
	if err != nil {
		return err
	}
	seq, err := target.Log.Append(b.ctx, b.open[to])
	if err != nil {
		return err
	}
	delete(b.open, to)
	if b.written[to] = seq; seq > recordsAhead && b.bulk {
		b.awaitBriefly(to, seq-recordsAhead)
	}
	return nil
}

// flush returns once all steps are on disk.
func (b *batch) flush() error {
	for to := range b.open {
		if err := b.write(to); err != nil {
			return err
		}
	}
	b.existing = nil
	return nil
}

// finish also gives the learners time, so that whoever sent the posts can ask about them at once.
func (b *batch) finish() error {
	if err := b.flush(); err != nil {
		return err
	}
	for to, seq := range b.written {
		if b.bulk {
			if _, err := channel.Await.Ask(b.ctx, b.writer.store, to, channel.Mark{Record: seq, Published: true}); err != nil {
				return fmt.Errorf("the posts are stored, and wait to be learned: %w", err)
			}
		} else {
			b.awaitBriefly(to, seq)
		}
	}
	return nil
}

func (b *batch) awaitBriefly(to string, seq uint64) {
	ctx, cancel := context.WithTimeout(b.ctx, learnerTime)
	defer cancel()
	ask := channel.Await.AskOnce
	if seq == 1 { // A new channel's learner is still starting.
		ask = channel.Await.Ask
	}
	_, _ = ask(ctx, b.writer.store, to, channel.Mark{Record: seq})
}
