package publish

import (
	"slices"

	"hashlight/shared/model"
	"hashlight/shared/window"
	"hashlight/syncd/internal/learn"
)

// A batch is the rows chosen for one delta, still in the learner's ids.
type batch struct {
	view        learn.View
	words, tags terms
	rows        []model.Row // newest first
	sources     []uint32
}

// addRows publishes the rows learned since the last time: the newest, where not all fit.
func (p *Publisher) addRows(view learn.View, delta *model.Delta) {
	if window.Before(p.cursor, view.First()) {
		p.cursor = view.First()
	}
	b := batch{view: view, words: newTerms(&p.words), tags: newTerms(&p.tags)}
	room, openRoom, passedOver := p.roomForRows(), p.allowance.available(), false
	for number := view.Next(); number != p.cursor && room > 0 && b.words.hasRoom() && b.tags.hasRoom(); {
		if number--; !view.Has(number) {
			continue
		}
		sampled := view.IsOpen(number) && !p.config.Unsampled
		if sampled && openRoom <= 0 {
			passedOver = true
			continue
		}
		cost := b.add(number)
		if room -= cost; sampled {
			openRoom -= cost
			p.allowance.start()
		}
	}
	// With nothing to send, open rows wait for the allowance, and then go as one batch.
	if len(b.rows) > 0 || !passedOver {
		p.cursor = view.Next()
	}
	delta.Entries[model.Words], delta.Entries[model.Tags] = b.words.define(), b.tags.define()
	for i, row := range slices.Backward(b.rows) {
		for j, word := range row.Words {
			row.Words[j] = b.words.id(word)
		}
		for j, use := range row.Tags {
			row.Tags[j] = b.tags.id(use>>1)<<1 | use&window.Adopted
		}
		slices.Sort(row.Words)
		slices.Sort(row.Tags)
		delta.Rows = append(delta.Rows, row)
		p.sources.Push(b.sources[i])
	}
}

// add takes what may be published of a row, and returns a little less than the bytes that it will need.
func (b *batch) add(number uint32) (cost int) {
	learned := b.view.Row(number)
	row := model.Row{Hour: learned.Hour, Words: make([]uint32, 0, len(learned.Words))}
	b.words.cost, b.tags.cost = 0, 0
	for i, tag := range learned.Tags {
		if b.tags.admit(tag, func() (string, int, bool) {
			return b.view.Spelling(tag), b.view.Tag(tag).Uses(), b.view.MayPublishTag(tag)
		}) {
			row.Tags = append(row.Tags, tag<<1|learned.Uses[i]&window.Adopted)
		}
	}
	if len(row.Tags) == 0 {
		return 0
	}
	for _, word := range learned.Words {
		if b.words.admit(word, func() (string, int, bool) {
			return b.view.Word(word).Text, b.view.Word(word).Uses(), b.view.MayPublishWord(word)
		}) {
			row.Words = append(row.Words, word)
		}
	}
	b.rows, b.sources = append(b.rows, row), append(b.sources, number)
	return 2 + len(row.Words)*5/4 + len(row.Tags) + b.words.cost + b.tags.cost
}
