package channel

import (
	"context"
	"encoding/json"
	"fmt"

	"hashlight/shared/model"
	"hashlight/syncd/internal/store"
)

// The parts of a checkpoint.
const (
	learnerPart = "learner"
	clientsPart = "clients"
)

// A Viewer is shown what a channel has published.
type Viewer interface {
	// Adopt takes a whole model, which may be of an epoch that the viewer knows.
	Adopt(*model.State)
	// Apply takes a delta of a known epoch.
	Apply(delta []byte) error
	// Arrange takes the ledger whenever it changes, after the models that it names.
	Arrange(Ledger) error
}

// Watch shows a viewer all that came after an update, and calls reached with the number of each step.
// It returns when ctx ends or something fails, and may then be called again with the same viewer.
func Watch(ctx context.Context, channel *store.Channel, viewer Viewer, after uint64, reached func(seq uint64)) error {
	checkpoint, err := channel.Checkpoint(ctx)
	if err != nil {
		return err
	}
	return readFeed(ctx, channel, checkpoint, after, func(seq uint64, u *update) error {
		if err := u.show(viewer); err != nil {
			return err
		}
		reached(seq)
		return nil
	})
}

// readFeed begins with the checkpoint, unless the reader is past it.
func readFeed(
	ctx context.Context, channel *store.Channel, checkpoint store.Checkpoint, after uint64, yield func(uint64, *update) error,
) error {
	decode := func(seq uint64, encoded []byte) error {
		var u update
		if len(encoded) > 0 {
			if _, err := u.UnmarshalMsg(encoded); err != nil {
				return fmt.Errorf("update %d: %w", seq, err)
			}
		}
		return yield(seq, &u)
	}
	if checkpoint.Feed > after {
		encoded, err := channel.ReadCheckpoint(ctx, checkpoint, clientsPart)
		if err != nil {
			return err
		}
		if err := decode(checkpoint.Feed, encoded); err != nil {
			return err
		}
	}
	return channel.Feed.Follow(ctx, max(after, checkpoint.Feed), decode)
}

func (u *update) show(viewer Viewer) error {
	for _, edition := range u.Editions {
		if len(edition.Archive) > 0 {
			state, err := model.Unarchive(edition.Archive)
			if err != nil {
				return err
			}
			viewer.Adopt(state)
		} else if err := viewer.Apply(edition.Delta); err != nil {
			return err
		}
	}
	if len(u.Ledger) == 0 {
		return nil
	}
	var ledger Ledger
	if err := json.Unmarshal(u.Ledger, &ledger); err != nil {
		return err
	}
	return viewer.Arrange(ledger)
}
