package channel

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"hashlight/shared/model"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/publish"
	"hashlight/syncd/internal/starter"
)

// An edition is the publisher of one epoch.
type edition struct {
	*publish.Publisher
	// committed is set once the feed has the whole model, so that deltas will do.
	committed bool
}

// base returns the snapshot that a version begins with: none for Learned, unless it has nothing to show.
func (t *term) base(version int) ([]byte, error) {
	if version != Learned {
		pushed, err := t.ledger.version(version)
		if err != nil {
			return nil, err
		}
		return t.channel.File(t.ctx, pushed.File)
	}
	if t.channel.Name == Default && t.nextRow() == 0 {
		return starter.Snapshot(), nil
	}
	return nil, nil
}

func (t *term) newPublisher(base []byte) (*publish.Publisher, error) {
	if base == nil {
		return publish.New(t.learner.Load(), t.config.Publish), nil
	}
	return publish.NewOnBase(t.learner.Load(), t.config.Publish, base)
}

// begin starts an epoch of a version. Clients get it once the ledger names it and it is published.
func (t *term) begin(version int) (Edition, error) {
	base, err := t.base(version)
	if err != nil {
		return Edition{}, err
	}
	publisher, err := t.newPublisher(base)
	if err != nil {
		return Edition{}, err
	}
	epoch := publisher.State().Position().Epoch
	t.editions[epoch] = &edition{Publisher: publisher}
	return Edition{Version: version, Epoch: epoch}, nil
}

// renew starts new epochs in place of those that cannot go on, and reports whether there were any.
func (t *term) renew() (renewed bool, err error) {
	for _, listed := range t.ledger.editions() {
		old := t.editions[listed.Epoch]
		outgrown := t.ledger.Starter && listed.Version == Learned && t.nextRow() != 0
		if old != nil && !old.Worn() && !outgrown {
			continue
		}
		if *listed, err = t.begin(listed.Version); err != nil {
			return false, err
		}
		if renewed = true; old != nil && !outgrown {
			t.editions[listed.Epoch].Flush()
			t.editions[listed.Epoch].Succeed(old.Publisher)
		}
	}
	t.ledger.Starter = t.ledger.Stable.Version == Learned && t.channel.Name == Default && t.nextRow() == 0
	return renewed, nil
}

// publish commits what has changed in the models, and the ledger too if it is amended, as one update.
func (t *term) publish(amended bool) error {
	began := time.Now()
	renewed, err := t.renew()
	if err != nil {
		return err
	}
	u := &update{Log: t.learned.get(), NextRow: t.nextRow()}
	if amended || renewed {
		if u.Ledger, err = json.Marshal(t.ledger); err != nil {
			return err
		}
		t.enforceLedger()
	}
	t.offerClassifier()
	for epoch, e := range t.editions {
		firstNew := e.State().NextRow()
		delta := e.Flush()
		if !e.committed {
			u.Editions, e.committed = append(u.Editions, e.whole()), true
		} else if delta != nil {
			u.Editions = append(u.Editions, editionUpdate{Epoch: epoch, Delta: delta, Notes: e.Notes(firstNew)})
		}
	}
	if len(u.Editions)+len(u.Ledger) > 0 {
		encoded, _ := u.MarshalMsg(nil) // Appending cannot fail.
		if err := t.feed.Append(t.ctx, encoded); err != nil {
			return err
		}
		t.checkpoints.touch(0)
		t.quietUntil = began.Add(min(max(5*time.Since(began), shortestSpacing), longestSpacing))
	}
	t.servesLearned.Store(t.ledger.Stable.Version == Learned && !t.ledger.Starter)
	t.publishAt = time.Now().Add(idleSpacing)
	return nil
}

// enforceLedger drops the editions that the ledger no longer names, and moderates the others.
func (t *term) enforceLedger() {
	maps.DeleteFunc(t.editions, func(epoch uint64, _ *edition) bool {
		return !slices.ContainsFunc(t.ledger.editions(), func(listed *Edition) bool { return listed.Epoch == epoch })
	})
	moderation := t.ledger.Moderation.String()
	for _, e := range t.editions {
		e.SetPart(model.BlockedPart, moderation)
	}
	t.learner.Load().SetModeration(maps.Clone(t.ledger.Moderation))
}

func (e *edition) whole() editionUpdate {
	return editionUpdate{Epoch: e.State().Position().Epoch, Archive: e.State().Archive(), Notes: e.Notes(0)}
}

func (t *term) nextRow() (next uint32) {
	t.learner.Load().Read(func(view learn.View) { next = view.Next() })
	return next
}
