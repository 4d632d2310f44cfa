package publish

import (
	"errors"
	"slices"
	"time"

	"hashlight/shared/model"
	"hashlight/syncd/internal/learn"
)

//go:generate go tool msgp -file $GOFILE -io=false -tests=false
//msgp:tuple Notes

// Notes are what a publisher knows beyond its model. They never reach a client.
type Notes struct {
	// Sources are the learner's numbers of the model's last rows.
	Sources []uint32
	Cursor  uint32

	Pinned          bool
	BaseEnd, Oldest uint64

	Ratio      float64
	Unmeasured int

	Allowance        float64
	AllowanceAt      time.Time
	AllowanceStarted bool
}

// Notes returns the notes for the rows from a number on. Those of earlier rows do not change.
func (p *Publisher) Notes(fromRow uint64) Notes {
	return Notes{
		Sources: slices.Clone(p.sources.Items()[max(fromRow, p.state.FirstRow())-p.state.FirstRow():]), Cursor: p.cursor,
		Pinned: p.pinned, BaseEnd: p.baseEnd, Oldest: p.oldest,
		Ratio: p.size.ratio, Unmeasured: p.size.unmeasured,
		Allowance: p.allowance.bytes, AllowanceAt: p.allowance.at, AllowanceStarted: p.allowance.started,
	}
}

// Add brings notes up to date with those for the rows that came next.
func (n *Notes) Add(later Notes) {
	later.Sources = append(n.Sources, later.Sources...)
	*n = later
}

// Resume takes over a model and goes on in its epoch. The learner must have the rows, under the same
// numbers, that it had when the last notes were taken.
func Resume(learner *learn.Learner, config Config, state *model.State, notes Notes) (*Publisher, error) {
	rows := int(state.NextRow() - state.FirstRow())
	if len(notes.Sources) < rows || notes.Oldest < state.FirstRow() || notes.Oldest > state.NextRow() {
		return nil, errors.New("the publisher's notes do not fit its model")
	}
	p := newPublisher(learner, config)
	p.state, p.cursor = *state, notes.Cursor
	p.pinned, p.baseEnd, p.oldest = notes.Pinned, notes.BaseEnd, notes.Oldest
	p.size.ratio, p.size.unmeasured = notes.Ratio, notes.Unmeasured
	p.allowance = allowance{bytes: notes.Allowance, at: notes.AllowanceAt, started: notes.AllowanceStarted}
	for _, source := range notes.Sources[len(notes.Sources)-rows:] {
		p.sources.Push(source)
	}
	p.readDictionaries()
	return p, nil
}

func (p *Publisher) readDictionaries() {
	p.words, p.tags = readDictionary(&p.state, model.Words), readDictionary(&p.state, model.Tags)
}

func readDictionary(state *model.State, table model.Table) dictionary {
	d := dictionary{ids: make(map[string]uint32)}
	for id, value := range state.Entries(table) {
		for ; d.next < id; d.next++ {
			d.freed = append(d.freed, d.next)
		}
		d.ids[value], d.next = id, id+1
	}
	slices.Reverse(d.freed)
	return d
}
