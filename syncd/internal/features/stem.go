package features

import (
	"sync/atomic"

	"github.com/kljensen/snowball/english"
)

// stems remembers the hash of a word beside that of its stem, as stemming costs more than all the rest of a post.
// A slot is one atomic word, so all cores share the table without a lock.
var stems [1 << 17]atomic.Uint64

// stem returns the hash of a folded word's English stem.
func stem(word string) hash {
	key := wordTerm.add(word)
	slot := &stems[key*0x9E3779B1>>15]
	if cached := slot.Load(); hash(cached>>32) == key {
		return hash(cached)
	}
	stemmed := wordTerm.add(english.Stem(word, true))
	slot.Store(uint64(key)<<32 | uint64(stemmed))
	return stemmed
}
