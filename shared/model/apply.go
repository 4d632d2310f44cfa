package model

import (
	"errors"
	"slices"
)

// ErrGap means that a delta does not start from the model's position, and a snapshot is needed.
var ErrGap = errors.New("the delta does not follow this model")

// A Change tells an index over the model what a delta did. Rows that were added are those from the
// State's earlier NextRow on.
type Change struct {
	// Delta is nil if the model already had all of it.
	Delta *Delta
	// Removed lists the rows that left, early or by age.
	Removed []uint64
	// FreedWords and FreedTags left with their last row.
	FreedWords, FreedTags []Entry
}

// Apply decodes a frame and commits it.
func (s *State) Apply(frame []byte) (Change, error) {
	d, err := Decode(frame)
	if err != nil {
		return Change{}, err
	}
	return s.Commit(d)
}

// Commit applies a delta wholly, or returns an error and changes nothing. A snapshot replaces the model.
// A delta may overlap what the model has already. The State keeps the delta's rows.
func (s *State) Commit(d *Delta) (Change, error) {
	base := s
	switch {
	case d.IsSnapshot():
		base = &State{firstRow: d.FirstRow}
	case d.To.Epoch != s.position.Epoch || d.From > s.position.Seq:
		return Change{}, ErrGap
	case d.To.Seq <= s.position.Seq:
		return Change{}, nil
	}
	if err := base.check(d); err != nil {
		return Change{}, err
	}
	*s = *base
	return s.commit(d), nil
}

func (s *State) check(d *Delta) error {
	end := d.RowsFrom + uint64(len(d.Rows))
	if d.FirstRow < s.firstRow || d.RowsFrom > max(s.NextRow(), d.FirstRow) || end < s.NextRow() {
		return malformed("its rows do not follow the ones before")
	}
	words, tags := s.tables[Words].after(d.Entries[Words]), s.tables[Tags].after(d.Entries[Tags])
	for i := range d.Rows {
		if !words.hasAll(d.Rows[i].Words, 0) {
			return malformed("a row has an unknown word")
		}
		if !tags.hasAll(d.Rows[i].Tags, 1) {
			return malformed("a row has an unknown tag")
		}
	}
	if s.renamesWhatStays(d) {
		return malformed("it renames a word or tag that a row still uses")
	}
	for _, entry := range d.Entries[WordTopics] {
		if !words.hasAll([]uint32{entry.ID}, 0) {
			return malformed("it has topics for an unknown word")
		}
	}
	return nil
}

// renamesWhatStays reports whether a delta changes the meaning of a row. A merged delta may give an id in use a
// new value, but only as all the rows that had the old one leave.
func (s *State) renamesWhatStays(d *Delta) bool {
	words, tags := s.tables[Words].renamedBy(d.Entries[Words]), s.tables[Tags].renamedBy(d.Entries[Tags])
	for number := d.FirstRow; number < s.NextRow() && len(words)+len(tags) > 0; number++ {
		_, leaves := slices.BinarySearch(d.Removed, number)
		if leaves || number >= d.RowsFrom && len(d.Rows[number-d.RowsFrom].Tags) == 0 {
			continue
		}
		row := s.Row(number)
		if slices.ContainsFunc(row.Words, func(id uint32) bool { return words[id] }) ||
			slices.ContainsFunc(row.Tags, func(use uint32) bool { return tags[use>>1] }) {
			return true
		}
	}
	return false
}

func (s *State) commit(d *Delta) Change {
	change := Change{Delta: d}
	s.position, s.updated = d.To, d.Updated
	var left []Row
	remove := func(number uint64) {
		if row := &s.rows.Items()[number-s.firstRow]; len(row.Tags) > 0 {
			left, change.Removed = append(left, row.Row), append(change.Removed, number)
			s.count(row.Row, -1)
			row.Row, row.removed = Row{Hour: row.Hour}, d.To.Seq
			s.count(row.Row, +1)
		}
	}
	for ; s.rows.Len() > 0 && s.firstRow < d.FirstRow; s.firstRow++ {
		remove(s.firstRow)
		s.count(Row{}, -1)
		s.rows.Remove(0)
	}
	s.firstRow = d.FirstRow
	for _, number := range d.Removed {
		remove(number)
	}
	for table, entries := range d.Entries {
		if len(entries) > 0 {
			s.tables[table].reach(entries[len(entries)-1].ID)
		}
		for _, entry := range entries {
			if Table(table) == Words {
				s.tables[WordTopics].free(entry.ID) // they were those of the id's last word
			}
			s.tables[table].set(entry.ID, entry.Value, d.To.Seq)
		}
	}
	s.rows.Grow(len(d.Rows))
	for i, row := range d.Rows {
		if number := d.RowsFrom + uint64(i); number == s.NextRow() {
			s.rows.Push(stampedRow{Row: row, added: d.To.Seq})
			s.count(row, +1)
		} else if len(row.Tags) == 0 {
			remove(number)
		}
	}
	s.freeUnused(left, &change)
	return change
}

func (s *State) count(row Row, step int) {
	s.rowBytes += step * row.Size()
	words := s.tables[Words].cells
	for _, word := range row.Words {
		words[word].uses += uint32(step)
	}
	for _, use := range row.Tags {
		s.tables[Tags].cells[use>>1].uses += uint32(step)
	}
}

func (s *State) freeUnused(left []Row, change *Change) {
	for _, row := range left {
		for _, id := range row.Words {
			if cell := s.tables[Words].cells[id]; cell.uses == 0 && cell.value != "" {
				change.FreedWords = append(change.FreedWords, Entry{id, cell.value})
				s.tables[Words].free(id)
				s.tables[WordTopics].free(id)
			}
		}
		for _, use := range row.Tags {
			if cell := s.tables[Tags].cells[use>>1]; cell.uses == 0 && cell.value != "" {
				change.FreedTags = append(change.FreedTags, Entry{use >> 1, cell.value})
				s.tables[Tags].free(use >> 1)
			}
		}
	}
}
