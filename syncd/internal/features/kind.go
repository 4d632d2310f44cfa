// Package features turns posts into the vectors that learners see. Reading a post needs no state, and runs on
// all cores; weighing its terms depends on the posts before it, and runs in order.
package features

// A Kind is a choice of features.
type Kind string

// The kinds. All but Rich are the paper's.
const (
	// Rich is words, tags, their runs of letters, and the classes of the ontology's concepts among them.
	Rich         Kind = "rich"
	Words        Kind = "words"
	WordsAndTags Kind = "words+tags"
	Tags         Kind = "tags"
	// Hybrid is the tags that are Hybrid Hashtags, with the concepts and classes that they lead to.
	Hybrid Kind = "hybrid"
)

// PaperKinds are the rows of the paper's tables.
var PaperKinds = []Kind{Words, WordsAndTags, Tags, Hybrid}

// Kinds lists them all.
var Kinds = append([]Kind{Rich}, PaperKinds...)

// A hash stands for a term: 32-bit FNV-1a, which can be extended letter by letter.
type hash uint32

// Terms of different sorts start from different hashes.
const (
	wordTerm hash = 2166136261 + iota*0x01000100
	gramTerm
	tagTerm
	classTerm
	conceptTerm
)

func (h hash) addByte(b byte) hash { return (h ^ hash(b)) * 16777619 }

func (h hash) add(s string) hash {
	for i := range len(s) {
		h = h.addByte(s[i])
	}
	return h
}

func (h hash) addNumber(n int) hash {
	return h.addByte(byte(n)).addByte(byte(n >> 8)).addByte(byte(n >> 16)).addByte(byte(n >> 24))
}
