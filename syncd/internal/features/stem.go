package features

import (
	"sync/atomic"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem returns a folded word's English stem.
func Stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// stems remembers the hash of a word beside that of its stem, as stemming costs more than all the rest of a post.
// A slot is one atomic word, so all cores share the table without a lock.
var stems [1 << 17]atomic.Uint64

// stem returns the hash of a word's Stem.
func stem(word string) hash {
	key := wordTerm.add(word)
	slot := &stems[key*0x9E3779B1>>15]
	if cached := slot.Load(); hash(cached>>32) == key {
		return hash(cached)
	}
	stemmed := wordTerm.add(Stem(word))
	slot.Store(uint64(key)<<32 | uint64(stemmed))
	return stemmed
}
