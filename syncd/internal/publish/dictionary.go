package publish

import (
	"cmp"
	"slices"
	"strings"

	"hashlight/shared/model"
	"hashlight/shared/window"
)

// A dictionary hands out the ids of one of the model's tables.
type dictionary struct {
	ids   map[string]uint32
	next  uint32
	freed []uint32 // descending
}

// assign takes the lowest free id, as small ids make short rows.
func (d *dictionary) assign(value string) uint32 {
	id := d.next
	if last := len(d.freed) - 1; last >= 0 {
		id, d.freed = d.freed[last], d.freed[:last]
	} else {
		d.next++
	}
	if d.ids == nil {
		d.ids = make(map[string]uint32)
	}
	d.ids[value] = id
	return id
}

func (d *dictionary) free(entries []model.Entry) {
	for _, entry := range entries {
		delete(d.ids, entry.Value)
		d.freed = append(d.freed, entry.ID)
	}
	slices.SortFunc(d.freed, func(a, b uint32) int { return cmp.Compare(b, a) })
}

// terms are the words, or the tags, that a batch has met, by the learner's id.
type terms struct {
	dictionary *dictionary
	met        map[uint32]*term // nil for those that may not be published
	undefined  []*term
	cost       int // of the entries that admit has added
}

type term struct {
	model.Entry
	uses int
}

func newTerms(d *dictionary) terms { return terms{dictionary: d, met: make(map[uint32]*term)} }

// admit reports whether a term may be published. It calls describe once for each term.
func (t *terms) admit(learnerID uint32, describe func() (value string, uses int, allowed bool)) bool {
	if known, met := t.met[learnerID]; met {
		return known != nil
	}
	value, uses, allowed := describe()
	if !allowed {
		t.met[learnerID] = nil
		return false
	}
	id, defined := t.dictionary.ids[value]
	t.met[learnerID] = &term{model.Entry{ID: id, Value: value}, uses}
	if !defined {
		t.undefined = append(t.undefined, t.met[learnerID])
		t.cost += model.EntrySize(value)
	}
	return true
}

func (t *terms) hasRoom() bool {
	return len(t.dictionary.ids)+len(t.undefined)+window.MaxRowWords <= model.MaxIDs
}

// define gives ids to the new terms, commonest first. That also keeps ids from betraying a post's word order.
func (t *terms) define() []model.Entry {
	slices.SortFunc(t.undefined, func(a, b *term) int { return cmp.Or(b.uses-a.uses, strings.Compare(a.Value, b.Value)) })
	entries := make([]model.Entry, len(t.undefined))
	for i, term := range t.undefined {
		term.ID = t.dictionary.assign(term.Value)
		entries[i] = term.Entry
	}
	return entries
}

func (t *terms) id(learnerID uint32) uint32 { return t.met[learnerID].ID }
