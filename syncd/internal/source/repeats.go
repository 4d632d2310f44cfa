package source

import "hash/maphash"

var idSeed = maphash.MakeSeed()

// Repeats remembers recent ids, as 64-bit hashes, in memory that stays flat.
type Repeats struct {
	// Span is how many of the last ids it is sure to know. It may know twice as many.
	Span int

	newer, older map[uint64]struct{}
}

// Add reports whether the id is new.
func (r *Repeats) Add(id string) bool {
	key := maphash.String(idSeed, id)
	if _, seen := r.older[key]; seen {
		return false
	}
	if r.newer == nil {
		r.newer = map[uint64]struct{}{}
	}
	before := len(r.newer)
	r.newer[key] = struct{}{}
	added := len(r.newer) > before
	if len(r.newer) == r.Span {
		clear(r.older)
		r.newer, r.older = r.older, r.newer
	}
	return added
}
