package store

import (
	"context"
	"errors"
	"strconv"
	"time"
)

// A Checkpoint stands for a channel's feed and log up to these numbers. The zero value is the
// checkpoint of a new channel, and has no parts.
type Checkpoint struct {
	Feed uint64    `json:"feed"`
	Log  uint64    `json:"log"`
	Time time.Time `json:"time"`
}

func (c *Channel) bucketOf(checkpoint Checkpoint) string {
	return c.bucketPrefix("checkpoint") + strconv.FormatUint(checkpoint.Feed, 10)
}

// Checkpoint returns the newest complete checkpoint.
func (c *Channel) Checkpoint(ctx context.Context) (Checkpoint, error) {
	return getJSON[Checkpoint](ctx, c.store, "checkpoint."+c.Name)
}

// ReadCheckpoint returns one part of a checkpoint. It fails if a newer one has just replaced it.
func (c *Channel) ReadCheckpoint(ctx context.Context, checkpoint Checkpoint, part string) ([]byte, error) {
	return c.store.getObject(ctx, c.bucketOf(checkpoint), part)
}

// WriteCheckpoint stores a checkpoint, makes it the newest, and only then removes what it replaces.
// It needs no fence: a deposed learner's checkpoint is still true, and cannot displace a later one.
func (c *Channel) WriteCheckpoint(ctx context.Context, checkpoint Checkpoint, parts map[string][]byte) error {
	if err := c.store.putBucket(ctx, c.bucketOf(checkpoint), parts); err != nil {
		return err
	}
	err := amendJSON(ctx, c.store, "checkpoint."+c.Name, func(newest *Checkpoint) error {
		if newest.Feed > checkpoint.Feed {
			return ErrFenced
		}
		*newest = checkpoint
		return nil
	})
	if err != nil {
		return err
	}
	isOlder := func(suffix string, _ time.Time) bool {
		feed, err := strconv.ParseUint(suffix, 10, 64)
		return err == nil && feed < checkpoint.Feed
	}
	return errors.Join(
		c.Log.trim(ctx, checkpoint.Log),
		c.Feed.trim(ctx, checkpoint.Feed),
		c.store.sweep(ctx, c.bucketPrefix("checkpoint"), isOlder),
	)
}
