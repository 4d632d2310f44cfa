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

	rowWords [window.MaxRowWords]uint32
	rowUses  []window.Use
}

// heldIDs maps the model's ids to those held in the window, plus one so that 0 means none.
type heldIDs []uint32

func (h *heldIDs) define(entries []model.Entry, hold func(string) uint32, release func(uint32)) {
	if len(entries) == 0 {
		return
	}
	if missing := int(entries[len(entries)-1].ID) + 1 - len(*h); missing > 0 {
		*h = append(*h, make(heldIDs, missing)...)
	}
	for _, entry := range entries {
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
	w, add := x.window, x.window.Add
	if entries := &change.Delta.Entries; change.Delta.IsSnapshot() {
		loader := w.Load(len(change.Delta.Rows), len(entries[model.Words]), len(entries[model.Tags]))
		defer loader.Finish()
		add = loader.Add
	}
	for _, number := range change.Removed {
		w.Remove(uint32(number))
	}
	if nextRow < state.FirstRow() {
		nextRow = state.FirstRow()
		w.Skip(uint32(nextRow))
	}
	x.words.define(change.Delta.Entries[model.Words], w.HoldWord, w.ReleaseWord)
	x.tags.define(change.Delta.Entries[model.Tags], w.HoldTag, w.ReleaseTag)
	for ; nextRow < state.NextRow(); nextRow++ {
		row := state.Row(nextRow)
		add(x.heldWords(row.Words), x.heldUses(row.Tags), row.Hour)
	}
	x.words.free(change.FreedWords, w.ReleaseWord)
	x.tags.free(change.FreedTags, w.ReleaseTag)
}

// heldWords and heldUses give a row in the window's ids, valid until the next call.
func (x *index) heldWords(ids []uint32) []uint32 {
	held, words := x.words, x.rowWords[:min(len(ids), len(x.rowWords))]
	for i := range words {
		words[i] = held[ids[i]] - 1
	}
	return words
}

func (x *index) heldUses(uses []uint32) []window.Use {
	x.rowUses = x.rowUses[:0]
	for _, use := range uses {
		x.rowUses = append(x.rowUses, (x.tags[use>>1]-1)|use&window.Adopted)
	}
	return x.rowUses
}
