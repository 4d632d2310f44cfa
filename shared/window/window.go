// Package window keeps the newest posts as rows of word and tag ids, with the postings and counts that
// suggesting needs. Everything follows the rows: when a row leaves, no trace of it stays.
//
// A Window may be read by many goroutines, or changed by one.
package window

import "slices"

// A Window is a FIFO of rows, from which any row may also be removed early.
type Window struct {
	rows          rowStore
	live          int
	words         dictionary[Word]
	tags          dictionary[Tag]
	spellings     dictionary[spelling]
	tagsByLetters map[string][]uint32
	adding        Row
}

// New returns an empty window whose first row will get the given number.
func New(first uint32) *Window {
	return &Window{rows: rowStore{first: first}, tagsByLetters: make(map[string][]uint32)}
}

// Len is the number of posts.
func (w *Window) Len() int { return w.live }

// Vocabulary is the number of distinct words and tags.
func (w *Window) Vocabulary() (words, tags int) { return len(w.words.ids), len(w.tags.ids) }

// Add appends a row of held words and tags, and returns its number. The row takes holds of its own.
// With no tags it only uses up a number, as a removed row does.
func (w *Window) Add(words []uint32, uses []Use, hour uint32) uint32 {
	number, row := w.addUnderTags(words, uses, hour)
	for _, id := range row.Words {
		w.words.holds[id]++
		word := w.Word(id)
		word.rows.Push(number)
		word.totalRowLength += uint64(len(row.Words))
		for _, tag := range row.Tags {
			pairs := uint64(word.Tags.add(tag))
			word.agreements += pairs
			w.Tag(tag).agreements += pairs
		}
	}
	return number
}

// addUnderTags does all of Add but what concerns words. The row is valid until the next call.
func (w *Window) addUnderTags(words []uint32, uses []Use, hour uint32) (uint32, *Row) {
	number := w.Next()
	row := w.normalize(words, uses, hour)
	w.rows.push(row)
	if len(row.Tags) == 0 {
		w.rows.trim()
		return number, row
	}
	w.live++
	for i, id := range row.Tags {
		use, tag := row.Uses[i], w.Tag(id)
		w.spellings.holds[use>>1]++
		w.spellings.entries[use>>1].uses++
		tag.rows.Push(number)
		tag.Adoptions += use & Adopted
		tag.warm(number)
		tag.totalRowLength += uint64(len(row.Words))
		for _, other := range row.Tags {
			if other != id {
				tag.Tags.add(other)
			}
		}
	}
	return number, row
}

// normalize drops repeats and what is past a row's limits. The row is valid until the next call.
func (w *Window) normalize(words []uint32, uses []Use, hour uint32) *Row {
	row := &w.adding
	row.Words, row.Tags, row.Uses, row.Hour = row.Words[:0], row.Tags[:0], row.Uses[:0], hour
	for _, use := range uses {
		if _, tag := w.Spelled(use); len(row.Tags) < MaxRowTags && !slices.Contains(row.Tags, tag) {
			row.Tags, row.Uses = append(row.Tags, tag), append(row.Uses, use)
		}
	}
	if len(row.Tags) > 0 {
		row.Words = append(row.Words, words[:min(len(words), MaxRowWords)]...)
	}
	if !ascending(row.Words) {
		slices.Sort(row.Words)
		row.Words = slices.Compact(row.Words)
	}
	return row
}

func ascending(ids []uint32) bool {
	for i := 1; i < len(ids); i++ {
		if ids[i-1] >= ids[i] {
			return false
		}
	}
	return true
}

// Remove takes a row out, if it is there. The numbers of the others stay.
func (w *Window) Remove(number uint32) {
	if !w.Has(number) {
		return
	}
	row := w.Row(number)
	for _, id := range row.Words {
		word := w.Word(id)
		word.remove(number)
		word.totalRowLength -= uint64(len(row.Words))
		for _, tag := range row.Tags {
			pairs := uint64(word.Tags.remove(tag))
			word.agreements -= pairs
			w.Tag(tag).agreements -= pairs
		}
		w.ReleaseWord(id)
	}
	for i, id := range row.Tags {
		use, tag := row.Uses[i], w.Tag(id)
		tag.remove(number)
		tag.Adoptions -= use & Adopted
		tag.cool(number)
		tag.totalRowLength -= uint64(len(row.Words))
		for _, other := range row.Tags {
			if other != id {
				tag.Tags.remove(other)
			}
		}
		w.spellings.entries[use>>1].uses--
		w.ReleaseTag(use)
	}
	header := w.rows.header(number)
	header.words, header.tags = 0, 0
	w.live--
	w.rows.trim()
}

// AddText is Add for words and tags that are not held. adopted may be nil.
func (w *Window) AddText(words, tags []string, hour uint32, adopted func(tag *Tag) bool) uint32 {
	ids, uses := make([]uint32, 0, 64), make([]Use, 0, 16)
	for _, word := range words {
		ids = append(ids, w.HoldWord(word))
	}
	for _, written := range tags {
		use := w.HoldTag(written)
		if _, tag := w.Spelled(use); adopted != nil && adopted(w.Tag(tag)) {
			use |= Adopted
		}
		uses = append(uses, use)
	}
	number := w.Add(ids, uses, hour)
	for _, id := range ids {
		w.ReleaseWord(id)
	}
	for _, use := range uses {
		w.ReleaseTag(use)
	}
	return number
}
