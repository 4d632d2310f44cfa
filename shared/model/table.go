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

// reach makes a cell for an id, and for all before it.
func (t *table) reach(id uint32) {
	if missing := int(id) + 1 - len(t.cells); missing > 0 {
		t.cells = append(t.cells, make([]cell, missing)...)
	}
}

func (t *table) set(id uint32, value string, seq uint64) {
	t.reach(id)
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

// renamedBy returns the ids in use to which entries give another value.
func (t *table) renamedBy(entries []Entry) map[uint32]bool {
	renamed := map[uint32]bool{}
	for _, entry := range entries {
		if old := t.value(entry.ID); old != "" && old != entry.Value && t.cells[entry.ID].uses > 0 {
			renamed[entry.ID] = true
		}
	}
	return renamed
}

// A prospect is a table as it will be once some entries are set.
type prospect struct {
	table   *table
	entries []Entry
	// defined is by id, for a new table: a snapshot asks a million times, which is worth an array.
	defined []bool
}

func (t *table) after(entries []Entry) *prospect {
	p := &prospect{table: t, entries: entries}
	if len(t.cells) == 0 && len(entries) > 0 {
		p.defined = make([]bool, entries[len(entries)-1].ID+1)
		for _, entry := range entries {
			p.defined[entry.ID] = true
		}
	}
	return p
}

// hasAll reports whether every id, less its lowest flag bits, will have a value.
func (p *prospect) hasAll(ids []uint32, flagBits uint) bool {
	for _, id := range ids {
		if id >>= flagBits; (int(id) >= len(p.defined) || !p.defined[id]) && !p.has(id) {
			return false
		}
	}
	return true
}

func (p *prospect) has(id uint32) bool {
	if p.table.value(id) != "" {
		return true
	}
	_, found := slices.BinarySearchFunc(p.entries, id, func(e Entry, id uint32) int { return cmp.Compare(e.ID, id) })
	return found
}
