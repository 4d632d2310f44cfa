package channel

import (
	"context"
	"encoding/json"

	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/store"
)

// A Copy is all that makes up a channel, but for its position: a restored channel begins new epochs.
type Copy struct {
	Ledger  Ledger
	Learner []byte
	// Models holds the snapshot of each of the ledger's versions, in order.
	Models [][]byte
}

// TakeCopy has the learner write a checkpoint, and reads it.
func TakeCopy(ctx context.Context, s *store.Store, channel *store.Channel) (c Copy, err error) {
	if _, err := Checkpoint.Ask(ctx, s, channel.Name, struct{}{}); err != nil {
		return c, err
	}
	// The next checkpoint may replace this one while it is being read.
	for range 5 {
		if c, err = readCopy(ctx, channel); err == nil {
			break
		}
	}
	return c, err
}

func readCopy(ctx context.Context, channel *store.Channel) (c Copy, err error) {
	checkpoint, err := channel.Checkpoint(ctx)
	if err != nil {
		return c, err
	}
	encoded, err := channel.ReadCheckpoint(ctx, checkpoint, clientsPart)
	if err != nil {
		return c, err
	}
	var clients update
	if _, err := clients.UnmarshalMsg(encoded); err != nil {
		return c, err
	}
	if err := json.Unmarshal(clients.Ledger, &c.Ledger); err != nil {
		return c, err
	}
	for _, version := range c.Ledger.Versions {
		snapshot, err := channel.File(ctx, version.File)
		if err != nil {
			return c, err
		}
		c.Models = append(c.Models, snapshot)
	}
	c.Learner, err = channel.ReadCheckpoint(ctx, checkpoint, learnerPart)
	return c, err
}

// Put hands a copy to a channel's learner, in place of all that the channel has.
func (c Copy) Put(ctx context.Context, s *store.Store, channel *store.Channel) (r Receipt, err error) {
	if len(c.Models) != len(c.Ledger.Versions) {
		return r, refuse("the copy lacks some of its pushed models")
	}
	for i, snapshot := range c.Models {
		if c.Ledger.Versions[i].File, err = channel.PutFile(ctx, snapshot); err != nil {
			return r, err
		}
	}
	file, err := channel.PutFile(ctx, c.Learner)
	if err != nil {
		return r, err
	}
	return Restore.Ask(ctx, s, channel.Name, Replacement{Ledger: c.Ledger, LearnerFile: file})
}

// A Replacement is a Copy whose large parts are in the store.
type Replacement struct {
	Ledger      Ledger
	LearnerFile string
}

// Restored names the file that stands in for a learner's checkpoint, from a place in the feed and the log
// until the next checkpoint is complete.
type Restored struct {
	File      string
	Feed, Log uint64
}

func (t *term) restore(replacement Replacement) (Receipt, error) {
	encoded, err := t.channel.File(t.ctx, replacement.LearnerFile)
	if err != nil {
		return Receipt{}, err
	}
	learner, err := learn.Restore(t.config.Learn, encoded)
	if err != nil {
		return Receipt{}, Refusal{err.Error()}
	}
	r := receipt("%s has %d posts", t.channel.Name, learner.Len())
	return r, t.do(func() error {
		t.adopt(learner)
		t.ledger = replacement.Ledger
		t.ledger.Restored = Restored{File: replacement.LearnerFile, Feed: t.feed.Last(), Log: t.learned.get()}
		clear(t.editions)
		if err := t.publish(true); err != nil {
			return err
		}
		return t.checkpointOrWarn()
	})
}
