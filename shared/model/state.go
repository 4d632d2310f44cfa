package model

import (
	"iter"
	"sort"

	"hashlight/shared/window"
)

// A State is a channel's client model at one position. It remembers when each piece arrived, so it can
// write one merged delta from any earlier position without keeping a log. The zero State holds no model.
//
// A State may be read by many goroutines, or changed by one.
type State struct {
	position Position
	updated  int64
	firstRow uint64
	rows     window.Queue[stampedRow]
	rowBytes int
	tables   [tableCount]table
}

type stampedRow struct {
	Row
	added, removed uint64 // sequence numbers
}

// Position is zero until a snapshot is applied.
func (s *State) Position() Position { return s.position }

// Updated is when the model last changed, in Unix seconds.
func (s *State) Updated() int64 { return s.updated }

// FirstRow is the number of the oldest row.
func (s *State) FirstRow() uint64 { return s.firstRow }

// NextRow is the number that the next row will get.
func (s *State) NextRow() uint64 { return s.firstRow + uint64(s.rows.Len()) }

// Row returns a row from FirstRow up to NextRow.
func (s *State) Row(number uint64) Row { return s.rows.Items()[number-s.firstRow].Row }

// Value returns an entry of a table, or "".
func (s *State) Value(table Table, id uint32) string { return s.tables[table].value(id) }

// Entries yields the entries of a table by ascending id.
func (s *State) Entries(table Table) iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		for id, cell := range s.tables[table].cells {
			if cell.value != "" && !yield(uint32(id), cell.value) {
				return
			}
		}
	}
}

// Size is about how long Snapshot would be.
func (s *State) Size() int {
	size := s.rowBytes
	for i := range s.tables {
		size += s.tables[i].size
	}
	return size
}

// Snapshot encodes the whole model.
func (s *State) Snapshot() []byte { return s.since(0).Encode() }

// Since encodes all that changed after a position as one delta, which holds nothing that has left again.
// From the current position it is empty, and serves as a heartbeat. It reports false for a position that
// is not in this model's past.
func (s *State) Since(position Position) ([]byte, bool) {
	if position.Epoch != s.position.Epoch || position.Seq == 0 || position.Seq > s.position.Seq {
		return nil, false
	}
	return s.since(position.Seq).Encode(), true
}

func (s *State) since(seq uint64) *Delta {
	rows := s.rows.Items()
	known := sort.Search(len(rows), func(i int) bool { return rows[i].added > seq })
	d := &Delta{From: seq, To: s.position, Updated: s.updated, FirstRow: s.firstRow, RowsFrom: s.firstRow + uint64(known)}
	if seq == s.position.Seq {
		return d
	}
	for i := range rows[:known] {
		if rows[i].removed > seq {
			d.Removed = append(d.Removed, s.firstRow+uint64(i))
		}
	}
	d.Rows = make([]Row, 0, len(rows)-known)
	for i := known; i < len(rows); i++ {
		d.Rows = append(d.Rows, rows[i].Row)
	}
	for table := range s.tables {
		d.Entries[table] = s.tables[table].since(seq)
	}
	return d
}
