package window

// A query spends most of its time waiting for memory, one read after another, since it branches on each.
// These functions make the same reads with no branch between them, so that the waits overlap. They return
// a sum of no meaning, and are not inlined, so that the compiler must keep the reads.

// FetchRows brings rows into the processor's cache.
//
//go:noinline
func (w *Window) FetchRows(numbers []uint32) (sum uint32) {
	for _, number := range numbers {
		sum += w.rows.ids(w.rows.header(number))[0]
	}
	return sum
}

// Fetch brings the counts of tags into the cache.
//
//go:noinline
func (t *Tally) Fetch(tags []uint32) (sum uint32) {
	if t.used > 0 {
		for _, tag := range tags {
			sum += t.slots[t.home(tag)].count
		}
	}
	return sum
}

// FetchWords brings the words of rows into the cache.
//
//go:noinline
func (w *Window) FetchWords(numbers []uint32) (sum uint32) {
	for _, number := range numbers {
		for _, id := range w.RowWords(number) {
			word := w.Word(id)
			sum += uint32(word.Uses()) + uint32(word.agreements)
		}
	}
	return sum
}

// FetchTags brings tags into the cache, and then their letters and both ends of their postings.
//
//go:noinline
func (w *Window) FetchTags(ids []uint32) (sum uint32) {
	for _, id := range ids {
		tag := w.Tag(id)
		sum += uint32(len(tag.Letters)+tag.Uses()) + tag.heatAt
	}
	for _, id := range ids {
		if tag := w.Tag(id); tag.Uses() > 0 && tag.Letters != "" {
			rows := tag.Rows()
			sum += uint32(tag.Letters[0]) + rows[0] + rows[len(rows)-1]
		}
	}
	return sum
}
