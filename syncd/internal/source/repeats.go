package source

import "hash/maphash"

// idsPerGeneration matches the learner's default window. The learner itself catches a repeat in a larger one.
const idsPerGeneration = 1_000_000

var idSeed = maphash.MakeSeed()

// recentIDs remembers at least the last million ids, as 64-bit hashes, so that memory stays flat.
type recentIDs struct {
	newer, older map[uint64]struct{}
}

// add reports whether the id is new.
func (r *recentIDs) add(id string) bool {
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
	if len(r.newer) == idsPerGeneration {
		clear(r.older)
		r.newer, r.older = r.older, r.newer
	}
	return added
}
