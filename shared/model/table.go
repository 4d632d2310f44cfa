package model

import (
	"cmp"
	"slices"
)

type table struct {
	cells []cell
	size  int
}

type cell struct {
	value string
	seq   uint64 // when it was set
	uses  uint32 // by rows
}

func (t *table) value(id uint32) string {
	if int(id) >= len(t.cells) {
		return ""
	}
	return t.cells[id].value
}

func (t *table) set(id uint32, value string, seq uint64) {
	if missing := int(id) + 1 - len(t.cells); missing > 0 {
		t.cells = append(t.cells, make([]cell, missing)...)
	}
	cell := &t.cells[id]
	t.size += EntrySize(value) - EntrySize(cell.value)
	cell.value, cell.seq = value, seq
}

// free needs no record: every replica frees the same entries, by counting the same rows.
func (t *table) free(id uint32) {
	if int(id) < len(t.cells) {
		t.set(id, "", 0)
	}
}

// since returns the entries set after a sequence number. A snapshot leaves out the cleared ones.
func (t *table) since(seq uint64) []Entry {
	var entries []Entry
	for id := range t.cells {
		if cell := &t.cells[id]; cell.seq > seq && (seq > 0 || cell.value != "") {
			entries = append(entries, Entry{uint32(id), cell.value})
		}
	}
	return entries
}

// definedAfter returns a test for whether an id has a value once the entries are set.
func (t *table) definedAfter(entries []Entry) func(id uint32) bool {
	if len(t.cells) == 0 && len(entries) > 0 {
		// A snapshot asks a million times, which is worth an array.
		defined := make([]bool, entries[len(entries)-1].ID+1)
		for _, entry := range entries {
			defined[entry.ID] = true
		}
		return func(id uint32) bool { return int(id) < len(defined) && defined[id] }
	}
	return func(id uint32) bool {
		if t.value(id) != "" {
			return true
		}
		_, found := slices.BinarySearchFunc(entries, id, func(e Entry, id uint32) int { return cmp.Compare(e.ID, id) })
		return found
	}
}
