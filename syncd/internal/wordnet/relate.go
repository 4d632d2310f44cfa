package wordnet

import (
	"maps"
	"slices"
	"strings"
)

// commonSenses is how many of a lemma's meanings count. The rest are seldom what a post means.
const commonSenses = 3

// A Relation leads to a word that is alike.
type Relation struct {
	Word       int     // an index
	Similarity float32 // above 0, at most 1
}

type sense struct {
	synset synset
	weight float32 // one over its rank
}

// Relate returns, for each of some lower-case words, the others that share a meaning with it or have one a
// single pointer away. The similarity is WordNet's path measure (1 or ½), divided by both senses' ranks.
func (db *Database) Relate(words []string) [][]Relation {
	senses := make([][]sense, len(words))
	members := make(map[synset][]Relation)
	for i, word := range words {
		senses[i] = db.senses(word)
		for _, s := range senses[i] {
			members[s.synset] = append(members[s.synset], Relation{i, s.weight})
		}
	}
	related := make([][]Relation, len(words))
	for i := range words {
		similarity := make(map[int]float32)
		reach := func(to synset, weight float32) {
			for _, member := range members[to] {
				similarity[member.Word] = max(similarity[member.Word], weight*member.Similarity)
			}
		}
		for _, s := range senses[i] {
			reach(s.synset, s.weight)
			for _, next := range db.classes[s.synset&3].pointers[s.synset] {
				reach(next, s.weight/2)
			}
		}
		delete(similarity, i)
		for _, other := range slices.Sorted(maps.Keys(similarity)) {
			related[i] = append(related[i], Relation{other, similarity[other]})
		}
	}
	return related
}

// senses returns the common meanings of every lemma that the word may be a form of.
func (db *Database) senses(word string) []sense {
	var senses []sense
	for i, c := range db.classes {
		lemmas := append([]string{word}, c.exceptions[word]...)
		for rule := range slices.Chunk(classes[i].rules, 2) {
			if stem, found := strings.CutSuffix(word, rule[0]); found {
				lemmas = append(lemmas, stem+rule[1])
			}
		}
		for _, lemma := range lemmas {
			all := c.senses[lemma]
			for rank, meaning := range all[:min(len(all), commonSenses)] {
				senses = append(senses, sense{meaning, 1 / float32(rank+1)})
			}
		}
	}
	return senses
}
