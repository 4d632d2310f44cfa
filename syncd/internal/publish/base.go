package publish

import (
	"errors"
	"slices"

	"hashlight/shared/model"
	"hashlight/shared/window"
	"hashlight/syncd/internal/learn"
)

// maxGap bounds the empty rows that evictions leave between a base and the learned rows.
const maxGap = 250_000

// NewOnBase returns a publisher that begins with a pushed model, and puts the learner's rows on top of it.
// The base's own blocks do not carry over.
func NewOnBase(learner *learn.Learner, config Config, snapshot []byte) (*Publisher, error) {
	base, err := model.Decode(snapshot)
	if err != nil {
		return nil, err
	}
	if !base.IsSnapshot() {
		return nil, errors.New("this is a delta, and not a whole model")
	}
	p := newPublisher(learner, config)
	p.begin(base)
	parts := &base.Entries[model.Parts]
	*parts = slices.DeleteFunc(*parts, func(part model.Entry) bool { return part.ID == model.BlockedPart })
	if _, err := p.state.Commit(base); err != nil {
		return nil, err
	}
	p.pinned, p.baseEnd, p.oldest = true, p.state.NextRow(), p.state.NextRow()
	for range p.baseEnd - p.state.FirstRow() {
		p.sources.Push(0)
	}
	p.readDictionaries()
	p.trim(base)
	return p, nil
}

// Worn reports that so many rows have come and gone on top of the base that a new epoch would be lighter.
func (p *Publisher) Worn() bool { return p.hasBaseRows() && p.oldest-p.baseEnd > maxGap }

// Succeed charges the snapshot that a worn publisher's clients must now fetch to their daily allowance.
func (p *Publisher) Succeed(worn *Publisher) {
	p.allowance = worn.allowance
	p.allowance.spend(int(float64(p.state.Size()) * p.size.ratio))
}

// RowsBefore returns the number of the first row that was published for the learner's row, or for a later one.
func (p *Publisher) RowsBefore(source uint32) uint64 {
	number := p.state.NextRow()
	for number > p.oldest && !window.Before(p.source(number-1), source) {
		number--
	}
	return number
}

func (p *Publisher) hasBaseRows() bool { return p.state.FirstRow() < p.baseEnd }

// roomForRows is the most that one delta adds. More on top of a base would only be evicted again.
func (p *Publisher) roomForRows() int {
	if p.hasBaseRows() {
		return max(p.size.rawBytes()-p.state.Size(), p.size.rawBytes()/4)
	}
	return p.size.rawBytes()
}

// evict lets go of rows of some bytes. A base gives up its oldest only until the learned rows have a third
// of the room, so that a large one cannot keep the model from staying fresh.
func (p *Publisher) evict(delta *model.Delta, bytes int) {
	var base, learned int
	if p.hasBaseRows() {
		base, learned = p.rowBytes(delta.FirstRow, p.baseEnd), p.rowBytes(p.oldest, delta.RowsFrom)
	}
	for bytes > 0 && delta.FirstRow < delta.RowsFrom {
		var size int
		switch {
		case delta.FirstRow < p.baseEnd && 2*learned < base:
			size = p.state.Row(delta.FirstRow).Size()
			base -= size
			delta.FirstRow++
		case p.oldest < delta.RowsFrom:
			size = p.state.Row(p.oldest).Size()
			learned -= size
			p.evictOldest(delta)
		default:
			delta.FirstRow = delta.RowsFrom
		}
		bytes -= size
	}
}

// evictOldest lets go of the oldest learned row. While a base is before it, its number stays as an empty row.
func (p *Publisher) evictOldest(delta *model.Delta) {
	if delta.FirstRow >= p.baseEnd {
		delta.FirstRow, delta.Removed = p.oldest+1, nil
	} else if len(p.state.Row(p.oldest).Tags) > 0 {
		delta.Removed = append(delta.Removed, p.oldest)
	}
	p.oldest++
}

func (p *Publisher) rowBytes(from, to uint64) (bytes int) {
	for number := from; number < to; number++ {
		bytes += p.state.Row(number).Size()
	}
	return bytes
}
