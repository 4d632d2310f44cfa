package replica

import (
	"hashlight/shared/model"
	"hashlight/shared/window"
)

// An index keeps a window equal to a model's rows. The window has ids of its own, as it also holds the
// writer's words and tags, and joins the spellings of one tag.
type index struct {
	window      *window.Window
	words, tags heldIDs
}

// heldIDs maps the model's ids to those held in the window, plus one so that 0 means none.
type heldIDs []uint32

func (h *heldIDs) define(entries []model.Entry, hold func(string) uint32, release func(uint32)) {
	for _, entry := range entries {
		if missing := int(entry.ID) + 1 - len(*h); missing > 0 {
			*h = append(*h, make(heldIDs, missing)...)
		}
		old := (*h)[entry.ID]
		(*h)[entry.ID] = hold(entry.Value) + 1
		if old != 0 {
			release(old - 1)
		}
	}
}

func (h heldIDs) free(entries []model.Entry, release func(uint32)) {
	for _, entry := range entries {
		release(h[entry.ID] - 1)
		h[entry.ID] = 0
	}
}

// follow repeats a change to the state, whose rows ended at nextRow before it.
func (x *index) follow(state *model.State, change model.Change, nextRow uint64) {
	if change.Delta.IsSnapshot() {
		*x, nextRow = index{window: window.New(uint32(state.FirstRow()))}, 0
	}
	w := x.window
	for _, number := range change.Removed {
		w.Remove(uint32(number))
	}
	if nextRow < state.FirstRow() {
		nextRow = state.FirstRow()
		w.Skip(uint32(nextRow))
	}
	x.words.define(change.Delta.Entries[model.Words], w.HoldWord, w.ReleaseWord)
	x.tags.define(change.Delta.Entries[model.Tags], w.HoldTag, w.ReleaseTag)
	var words, uses []uint32
	for ; nextRow < state.NextRow(); nextRow++ {
		row := state.Row(nextRow)
		words, uses = words[:0], uses[:0]
		for _, word := range row.Words {
			words = append(words, x.words[word]-1)
		}
		for _, use := range row.Tags {
			uses = append(uses, (x.tags[use>>1]-1)|use&window.Adopted)
		}
		w.Add(words, uses, row.Hour)
	}
	x.words.free(change.FreedWords, w.ReleaseWord)
	x.tags.free(change.FreedTags, w.ReleaseTag)
}
