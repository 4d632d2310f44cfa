package window

import "slices"

// A Loader fills a new window with a whole model, several times as fast as Add would. It sizes everything
// once, and builds each word's postings and tally in one go, where Add visits them again for every row.
type Loader struct {
	w *Window
	// uses counts the rows of each word id.
	uses []uint32
	// rows and tags are what Finish reads of each row, small enough to stay in the processor's cache.
	rows []loadedRow
	tags []uint32
	// counts is by tag id, and all zeros between words. counted lists the ids that are not.
	counts, counted []uint32
}

type loadedRow struct{ fromTag, toTag, words uint32 }

// Load begins to fill a new window with at most so many rows, words and spellings of tags.
// The window is not to be read, nor a word released, until Finish.
func (w *Window) Load(rows, words, tags int) *Loader {
	w.rows.headers.Grow(rows)
	w.words.reserve(words)
	w.tags.reserve(tags)
	w.spellings.reserve(tags)
	w.tagsByLetters = make(map[string][]uint32, tags)
	return &Loader{
		w: w, uses: make([]uint32, words), rows: make([]loadedRow, 0, rows), tags: make([]uint32, 0, 2*rows),
		counts: make([]uint32, tags), counted: make([]uint32, tags),
	}
}

// Add stands in for the window's Add.
func (l *Loader) Add(words []uint32, uses []Use, hour uint32) uint32 {
	number, row := l.w.addUnderTags(words, uses, hour)
	for _, id := range row.Words {
		l.uses[id]++
	}
	// Removed rows at the old end leave the window at once.
	if l.w.live > 0 {
		from := uint32(len(l.tags))
		l.tags = append(l.tags, row.Tags...)
		l.rows = append(l.rows, loadedRow{from, uint32(len(l.tags)), uint32(len(row.Words))})
	}
	return number
}

// Finish files the rows under their words.
func (l *Loader) Finish() {
	w, next := l.w, make([]uint32, l.w.WordIDs())
	var total uint32
	for id := range next {
		next[id] = total
		total += l.uses[id]
	}
	postings := make([]uint32, total)
	for number := w.First(); number != w.Next(); number++ {
		post(number, w.RowWords(number), postings, next)
	}
	for id, end := range next {
		w.words.holds[id] += l.uses[id]
		w.words.entries[id].rows.array = postings[end-l.uses[id] : end : end]
		l.tally(&w.words.entries[id])
	}
}

// post is a function of its own because a browser optimises a function for its next call, not within a loop.
func post(number uint32, words, postings, next []uint32) {
	for _, id := range words {
		postings[next[id]] = number
		next[id]++
	}
}

func (l *Loader) tally(word *Word) {
	first, counts, counted, distinct := l.w.First(), l.counts, l.counted, uint32(0)
	for _, number := range word.Rows() {
		row := l.rows[number-first]
		word.totalRowLength += uint64(row.words)
		for _, tag := range l.tags[row.fromTag:row.toTag] {
			if counts[tag]++; counts[tag] == 1 {
				counted[distinct] = tag
				distinct++
			}
		}
	}
	word.Tags = Tally{slots: make([]tallySlot, distinct+distinct/2+2), used: distinct}
	for _, tag := range counted[:distinct] {
		count := counts[tag]
		word.Tags.slots[word.Tags.find(tag)], counts[tag] = tallySlot{tag, count}, 0
		if count > 1 {
			pairs := uint64(count) * uint64(count-1) / 2
			word.agreements += pairs
			l.w.Tag(tag).agreements += pairs
		}
	}
}

// reserve leaves an eighth to spare, so that the first delta does not have everything copied.
func (d *dictionary[T]) reserve(size int) {
	room := size + size/8
	d.ids, d.entries, d.holds = make(map[string]uint32, size), slices.Grow(d.entries, room), slices.Grow(d.holds, room)
}
