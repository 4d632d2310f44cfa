package features

import (
	"slices"
	"strings"

	"hashlight/shared/text"
	"hashlight/syncd/internal/ontology"
)

// A Reader finds the terms of posts. It is safe for concurrent use.
type Reader struct {
	kind Kind
	// concepts are found by their tags, and by their words with spaces between.
	// The first words of a longer one are there too, with nil if they are no concept themselves.
	concepts map[hash]*ontology.Concept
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
		words := allWords(concept.Name)
		for length := range words {
			phrase := wordTerm.add(strings.Join(words[:length+1], " "))
			if _, known := r.concepts[phrase]; length == len(words)-1 {
				r.concepts[phrase] = &o.Concepts[i]
			} else if !known {
				r.concepts[phrase] = nil
			}
		}
	}
	return r
}

// Read finds the terms of a text, whose tags are given as written.
func (r *Reader) Read(post string, tags []string) *Terms {
	t := new(Terms)
	if r.kind != Words {
		for _, tag := range tags {
			t.tags, t.pieces = append(t.tags, text.Identity(tag)), append(t.pieces, SplitTag(tag)...)
		}
	}
	var words []string
	switch r.kind {
	case Words:
		t.words = hashes(text.Words(post), stem)
	case WordsAndTags:
		words = text.Words(post)
		t.words = hashes(words, stem)
	case Tags:
		words = allWords(post)
	case Hybrid:
		words = allWords(post)
		t.concepts = r.appendConcepts(nil, words)
	case Rich:
		words = allWords(post)
		t.concepts = r.appendConcepts(nil, words)
		t.addRich(post, words)
	}
	t.spelled = hashes(words, wordTerm.add)
	return t
}

func (t *Terms) addRich(post string, all []string) {
	content := text.Words(post)
	t.words, t.grams = hashes(content, stem), make([]hash, 0, len(post))
	// Stop words and short words tell a personal post from a headline.
	for _, word := range all {
		if !text.IsContentWord([]byte(word)) {
			t.words = append(t.words, wordTerm.add(word))
		}
	}
	for _, word := range slices.Concat(content, t.tags) {
		t.grams = appendGrams(t.grams, word)
	}
}

func hashes(words []string, hashOf func(string) hash) []hash {
	hashed := make([]hash, len(words))
	for i, word := range words {
		hashed[i] = hashOf(word)
	}
	return hashed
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
		for i, word := range words[start:] {
			phrase = phrase.add(word)
			concept, begins := r.concepts[phrase]
			if !begins {
				break
			}
			if concept != nil {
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
