package features

import (
	"slices"
	"strings"

	"hashlight/shared/text"
	"hashlight/syncd/internal/ontology"
)

// longestConcept is the most words that a concept is looked for in.
const longestConcept = 4

// A Reader finds the terms of posts. It is safe for concurrent use.
type Reader struct {
	kind     Kind
	concepts map[hash]*ontology.Concept // by their tags, and by their words with spaces between
}

// Terms are what a post gives before anything is known of other posts.
type Terms struct {
	words, grams []hash // for the vector
	spelled      []hash // the words unstemmed, for the lexicon
	concepts     []*ontology.Concept
	tags         []string // identities
	pieces       []string // of the tags
}

// NewReader returns a reader for a kind of features.
func NewReader(kind Kind, o *ontology.Ontology) *Reader {
	r := &Reader{kind, make(map[hash]*ontology.Concept)}
	for i, concept := range o.Concepts {
		r.concepts[wordTerm.add(concept.Tag)] = &o.Concepts[i]
		r.concepts[wordTerm.add(strings.Join(allWords(concept.Name), " "))] = &o.Concepts[i]
	}
	return r
}

// Read finds the terms of a text, whose tags are given as written.
func (r *Reader) Read(post string, tags []string) *Terms {
	t, words := new(Terms), text.Words(post)
	if r.kind != Words {
		t.spelled = make([]hash, len(words))
		for i, word := range words {
			t.spelled[i] = wordTerm.add(word)
		}
		for _, tag := range tags {
			t.tags, t.pieces = append(t.tags, text.Identity(tag)), append(t.pieces, SplitTag(tag)...)
		}
	}
	if r.kind != Tags && r.kind != Hybrid {
		t.words = make([]hash, len(words))
		for i, word := range words {
			t.words[i] = stem(word)
		}
	}
	if r.kind != Rich && r.kind != Hybrid {
		return t
	}
	all := allWords(post)
	t.concepts = r.appendConcepts(nil, all)
	if r.kind == Rich {
		// Stop words and short words tell a personal post from a headline.
		for _, word := range all {
			if !text.IsContentWord([]byte(word)) {
				t.words = append(t.words, wordTerm.add(word))
			}
		}
		t.grams = make([]hash, 0, len(post))
		for _, word := range slices.Concat(words, t.tags) {
			t.grams = appendGrams(t.grams, word)
		}
	}
	return t
}

// allWords returns every word of a text, folded.
func allWords(s string) []string {
	joined := make([]byte, 0, 512)
	for token := range text.Tokens(s) {
		if token.Kind == text.Word || token.Kind == text.Unspaced {
			joined = append(text.AppendWord(joined, token.Text), ' ')
		}
	}
	return strings.Fields(string(joined))
}

// appendConcepts finds the concepts that runs of words spell, taking the longest where they overlap.
func (r *Reader) appendConcepts(found []*ontology.Concept, words []string) []*ontology.Concept {
	for start := 0; start < len(words); {
		var longest *ontology.Concept
		phrase, length := wordTerm, 1
		for i, word := range words[start:min(len(words), start+longestConcept)] {
			phrase = phrase.add(word)
			if concept := r.concepts[phrase]; concept != nil {
				longest, length = concept, i+1
			}
			phrase = phrase.addByte(' ')
		}
		if start += length; longest != nil {
			found = append(found, longest)
		}
	}
	return found
}

// appendGrams adds every run of four bytes of a word with a space on each side.
func appendGrams(grams []hash, word string) []hash {
	padded := append(append(append(make([]byte, 0, 64), ' '), word...), ' ')
	const gramBytes = 4
	for end := gramBytes; end <= len(padded); end++ {
		grams = append(grams, gramTerm.add(string(padded[end-gramBytes:end])))
	}
	return grams
}
