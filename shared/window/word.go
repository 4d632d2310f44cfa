package window

// A Word is what the window knows of one word. Its fields are read-only.
type Word struct {
	Text string
	// Tags counts the tags of the rows that hold the word.
	Tags Tally
	Postings
	totalRowLength uint64
	// agreements counts, over all pairs of its rows, the tags that both have.
	agreements uint64
}

// Focus is how many tags two of the word's rows share, on average: high for "veterans", low for "today".
// A word of few rows is taken to be fairly focused.
func (w *Word) Focus() float32 {
	const priorPairs, priorFocus = 3, 0.1
	uses := float32(w.Uses())
	return (float32(int64(w.agreements)) + priorPairs*priorFocus) / (uses*(uses-1)/2 + priorPairs)
}

// MeanRowLength is the mean number of words in the rows that hold the word: fl(w) in TCoR.
func (w *Word) MeanRowLength() float64 { return float64(w.totalRowLength) / float64(w.Uses()) }

// Word returns the word with an id. The pointer is valid until the window changes.
func (w *Window) Word(id uint32) *Word { return &w.words.entries[id] }

// WordIDs is one more than the highest word id. Free ids have a Word with no Text.
func (w *Window) WordIDs() int { return len(w.words.entries) }

// FindWord returns the id of a folded word.
func (w *Window) FindWord(word string) (id uint32, found bool) {
	id, found = w.words.ids[word]
	return id, found
}

// HoldWord returns an id for the word that stays valid until ReleaseWord, even with no row using it.
func (w *Window) HoldWord(word string) uint32 {
	id, kept, isNew := w.words.hold(word)
	if isNew {
		w.Word(id).Text = kept
	}
	return id
}

// ReleaseWord undoes one HoldWord.
func (w *Window) ReleaseWord(id uint32) {
	if w.words.release(id) {
		w.words.drop(id, w.Word(id).Text)
	}
}
