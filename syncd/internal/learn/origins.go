package learn

import (
	"iter"

	"hashlight/shared/window"
)

// origins knows where each row of the window came from, which a client model never does.
type origins struct {
	first    uint32
	rows     window.Queue[origin]
	rowOfID  map[uint64]uint32
	newestBy map[uint64]uint32
}

type origin struct {
	id, author uint64
	// sincePrevious is how far back the author's row before this one is; 0 if there is none.
	sincePrevious uint32
	open          bool
}

func newOrigins(first uint32) origins {
	return origins{first: first, rowOfID: make(map[uint64]uint32), newestBy: make(map[uint64]uint32)}
}

func (o *origins) of(number uint32) *origin { return &o.rows.Items()[number-o.first] }

func (o *origins) push(entry *Entry) {
	number := o.first + uint32(o.rows.Len())
	row := origin{id: entry.ID, author: entry.Author, open: entry.Open}
	if previous, found := o.newestBy[entry.Author]; found {
		row.sincePrevious = number - previous
	}
	o.newestBy[entry.Author] = number
	if entry.ID != 0 {
		o.rowOfID[entry.ID] = number
	}
	o.rows.Push(row)
}

// remove forgets a row's id, and all rows before first. A row that left early stays in its author's chain.
func (o *origins) remove(number, first uint32) {
	delete(o.rowOfID, o.of(number).id)
	o.of(number).id = 0
	for ; o.first != first; o.first++ {
		if author := o.of(o.first).author; o.newestBy[author] == o.first {
			delete(o.newestBy, author)
		}
		o.rows.Remove(0)
	}
}

// byAuthor yields an author's row numbers, newest first, removed ones too.
func (o *origins) byAuthor(author uint64) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		number, found := o.newestBy[author]
		for found && yield(number) {
			back := o.of(number).sincePrevious
			found = back != 0 && back <= number-o.first
			number -= back
		}
	}
}
