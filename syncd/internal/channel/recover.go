package channel

import (
	"errors"
	"fmt"

	"hashlight/shared/model"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/publish"
	"hashlight/syncd/internal/store"
)

// recover claims the feed and takes up where the last learner left off. The clients' models come from
// the feed and not from learning again, so they stay in their epochs whatever learning does differently.
func (t *term) recover(lease *store.Lease) (err error) {
	if t.feed, err = t.channel.Feed.Claim(t.ctx, lease); err != nil {
		return err
	}
	if err := t.channel.Log.Release(t.ctx); err != nil {
		return err
	}
	checkpoint, err := t.channel.Checkpoint(t.ctx)
	if err != nil {
		return err
	}
	past, err := t.readPast(checkpoint)
	if err != nil {
		return err
	}
	t.ledger = past.ledger
	if err := t.inheritModeration(); err != nil {
		return err
	}
	if err := t.restoreLearner(checkpoint); err != nil {
		return err
	}
	start := t.learned.get()
	t.helpers.Go(func() { t.readLog(start) })
	if err := t.learnUpTo(past.log); err != nil {
		return err
	}
	t.figures.restart(checkpoint.Time)
	if past.updates > 0 {
		t.checkpoints.touch(0)
	}

	// Under another window or other rules the rows may have other numbers, and publish starts new epochs.
	if t.nextRow() == past.nextRow {
		for epoch, state := range past.states {
			publisher, err := publish.Resume(t.learner.Load(), t.config.Publish, state, *past.notes[epoch])
			if err != nil {
				return err
			}
			t.editions[epoch] = &edition{Publisher: publisher, committed: true}
		}
	}
	t.enforceLedger()
	return t.publish(false)
}

func (t *term) restoreLearner(checkpoint store.Checkpoint) (err error) {
	var encoded []byte
	switch restored := t.ledger.Restored; {
	case restored.File != "" && restored.Feed >= checkpoint.Feed:
		t.learned.set(restored.Log)
		encoded, err = t.channel.File(t.ctx, restored.File)
	case checkpoint.Feed != 0:
		t.learned.set(checkpoint.Log)
		encoded, err = t.channel.ReadCheckpoint(t.ctx, checkpoint, learnerPart)
	default:
		t.adopt(learn.New(t.config.Learn))
		return nil
	}
	if err != nil {
		return err
	}
	learner, err := learn.Restore(t.config.Learn, encoded)
	if err == nil {
		t.adopt(learner)
	}
	return err
}

// The past is what earlier terms have published.
type past struct {
	log     uint64
	nextRow uint32
	ledger  Ledger
	states  map[uint64]*model.State
	notes   map[uint64]*publish.Notes
	// updates counts those since the checkpoint.
	updates int
}

func (t *term) readPast(checkpoint store.Checkpoint) (*past, error) {
	p := &past{states: map[uint64]*model.State{}, notes: map[uint64]*publish.Notes{}}
	errClaimReached := errors.New("reached the claim")
	err := readFeed(t.ctx, t.channel, checkpoint, 0, func(seq uint64, u *update) error {
		if seq >= t.feed.Last() {
			return errClaimReached
		}
		if len(u.Editions)+len(u.Ledger) == 0 {
			return nil
		}
		if p.log, p.nextRow = u.Log, u.NextRow; seq > checkpoint.Feed {
			p.updates++
		}
		for _, edition := range u.Editions {
			if len(edition.Archive) > 0 {
				p.notes[edition.Epoch] = new(publish.Notes)
			}
			if notes := p.notes[edition.Epoch]; notes != nil {
				notes.Add(edition.Notes)
			}
		}
		return u.show(p)
	})
	if !errors.Is(err, errClaimReached) {
		return nil, fmt.Errorf("reading the feed: %w", err)
	}
	return p, nil
}

func (p *past) Adopt(state *model.State) { p.states[state.Position().Epoch] = state }

func (p *past) Apply(encoded []byte) error {
	delta, err := model.Decode(encoded)
	if err != nil {
		return err
	}
	state := p.states[delta.To.Epoch]
	if state == nil {
		return model.ErrGap
	}
	_, err = state.Commit(delta)
	return err
}

func (p *past) Arrange(ledger Ledger) error {
	p.ledger = ledger
	return nil
}
