// Package publish derives the client model from a learner's full one. It leaves out what is private or not
// yet trusted, and holds the model to a size and a followed stream to a daily cost.
package publish

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"hashlight/shared/model"
	"hashlight/shared/window"
	"hashlight/syncd/internal/learn"
)

// DefaultMaxBytes is the most that a client model takes, gzipped.
const DefaultMaxBytes = 1_500_000

// Config gives the defaults at its zero value.
type Config struct {
	MaxBytes int
	// Epoch is random if 0.
	Epoch uint64
	// Starter labels the model as made from the starter corpus.
	Starter bool
	// Unsampled publishes every post of an open stream, whatever that costs a client.
	Unsampled bool
	// Now is time.Now if nil.
	Now func() time.Time
}

// A Publisher reads its learner with a cursor of its own, so several can share one. It is for one goroutine.
type Publisher struct {
	config  Config
	learner *learn.Learner
	state   model.State

	// sources holds the learner's number of each of the state's rows.
	sources     window.Queue[uint32]
	cursor      uint32
	withdrawals uint64
	words, tags dictionary
	parts       map[uint32]string // to go out with the next delta
	size        sizeLimit
	allowance   allowance
	topics      topicFeed

	// A pinned model's rows before baseEnd are those of a pushed one, whose tables and weights stay as they are.
	pinned  bool
	baseEnd uint64
	// oldest is the number of the oldest learned row that may still be there.
	oldest uint64

	// rowsSinceRanker counts the rows published since the ranker's weights were.
	rowsSinceRanker int
}

// New returns a publisher whose model is empty until the first Flush.
func New(learner *learn.Learner, config Config) *Publisher {
	p, first := newPublisher(learner, config), new(model.Delta)
	if config.Starter {
		first.Entries[model.Parts] = []model.Entry{{ID: model.StarterPart, Value: "model-written"}}
	}
	p.begin(first)
	p.commit(first)
	return p
}

func newPublisher(learner *learn.Learner, config Config) *Publisher {
	if config.Now == nil {
		config.Now = time.Now
	}
	p := &Publisher{
		config: config, learner: learner, parts: make(map[uint32]string),
		size: newSizeLimit(cmp.Or(config.MaxBytes, DefaultMaxBytes)), allowance: newAllowance(config.Now()),
	}
	learner.Read(func(view learn.View) { p.cursor = view.First() })
	return p
}

// begin makes a snapshot the start of a new epoch.
func (p *Publisher) begin(snapshot *model.Delta) {
	snapshot.To = model.Position{Epoch: cmp.Or(p.config.Epoch, rand.Uint64()>>1|1), Seq: 1}
	snapshot.Updated = p.config.Now().Unix()
}

// State is the client model. Only Flush changes it.
func (p *Publisher) State() *model.State { return &p.state }

// SetPart changes an entry of the model's Parts table with the next Flush.
func (p *Publisher) SetPart(id uint32, value string) { p.parts[id] = value }

// Flush brings the model up to date with the learner, and returns the encoded delta, or nil if nothing
// changed. The sequence number may rise by more than one.
func (p *Publisher) Flush() []byte {
	before := p.state.Position()
	p.allowance.refill(p.config.Now())
	delta := p.nextDelta()
	p.learner.Read(func(view learn.View) {
		p.withdraw(view, delta)
		p.addRows(view, delta)
		p.addTopics(view, delta)
	})
	p.offerRanker(len(delta.Rows))
	p.addParts(delta)
	if len(delta.Rows)+len(delta.Removed)+len(delta.Entries[model.WordTopics])+len(delta.Entries[model.Parts]) == 0 && delta.FirstRow == p.state.FirstRow() {
		return nil
	}
	p.commit(delta)
	p.trim(delta)
	encoded, _ := p.state.Since(before)
	p.allowance.spend(len(encoded))
	return encoded
}

func (p *Publisher) nextDelta() *model.Delta {
	at := p.state.Position()
	return &model.Delta{
		From: at.Seq, To: model.Position{Epoch: at.Epoch, Seq: at.Seq + 1}, Updated: p.config.Now().Unix(),
		FirstRow: p.state.FirstRow(), RowsFrom: p.state.NextRow(),
	}
}

// commit goes the way a replica does, so the server cannot hold a model that its clients would refuse.
func (p *Publisher) commit(delta *model.Delta) {
	for range delta.FirstRow - p.state.FirstRow() {
		p.sources.Remove(0)
	}
	change, err := p.state.Commit(delta)
	if err != nil {
		panic("the publisher made a bad delta: " + err.Error())
	}
	p.words.free(change.FreedWords)
	p.tags.free(change.FreedTags)
}

// withdraw removes the rows that the learner no longer has.
func (p *Publisher) withdraw(view learn.View, delta *model.Delta) {
	for p.oldest < delta.RowsFrom && !view.Has(p.source(p.oldest)) {
		p.evictOldest(delta)
	}
	if p.withdrawals == view.Withdrawals() {
		return
	}
	p.withdrawals = view.Withdrawals()
	for number := p.oldest; number < delta.RowsFrom; number++ {
		if !view.Has(p.source(number)) && len(p.state.Row(number).Tags) > 0 {
			delta.Removed = append(delta.Removed, number)
		}
	}
}

func (p *Publisher) source(number uint64) uint32 { return p.sources.Items()[number-p.state.FirstRow()] }

// offerRanker sends the weights, about 6 kB, with the first rows and then seldom enough to add a byte a post.
func (p *Publisher) offerRanker(newRows int) {
	const rowsBetween = 6000
	p.rowsSinceRanker += newRows
	isDue := p.rowsSinceRanker >= rowsBetween || newRows > 0 && p.state.Value(model.Parts, model.RankerPart) == ""
	if isDue && !p.pinned {
		p.SetPart(model.RankerPart, p.learner.Weights())
		p.rowsSinceRanker = 0
	}
}

func (p *Publisher) addParts(delta *model.Delta) {
	parts := &delta.Entries[model.Parts]
	for id, value := range p.parts {
		if value != p.state.Value(model.Parts, id) {
			*parts = append(*parts, model.Entry{ID: id, Value: value})
		}
	}
	slices.SortFunc(*parts, func(a, b model.Entry) int { return cmp.Compare(a.ID, b.ID) })
	clear(p.parts)
}
