package features

import (
	"math"
	"slices"

	"hashlight/shared/text"
	"hashlight/syncd/internal/hybridtags"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/supervised"
)

const (
	// maxFeatures bounds memory. Past it, a new term shares the id of an old one.
	maxFeatures = 1 << 21
	// The value of a class's feature for one concept, beside words or tags that have a length of 1 together.
	richClassValue, hybridClassValue = 0.25, 1
)

// An Extractor makes vectors of terms, weighted by TF-IDF. Its exported fields are what a saved classifier keeps.
type Extractor struct {
	Kind     Kind
	Ontology *ontology.Ontology
	IDs      map[hash]uint32
	// Frequencies counts, by id, how many of the Posts had a feature.
	Frequencies []uint32
	Posts       int
	Lexicon     Lexicon
	// Members are the Hybrid Hashtags, as Settle last saw them.
	Members map[string]hybridtags.Member

	reader *Reader
	stream *hybridtags.Stream
	frozen bool

	// The rest is for the vector being made. A feature is in it if its stamp is the current one.
	vector   supervised.Vector
	stamps   []uint32
	stamp    uint32
	segments []string
	concepts []*ontology.Concept
	mentions []float64 // by class
}

// NewExtractor returns an extractor that has seen no post. k is that of Hybrid Hashtags.
func NewExtractor(kind Kind, o *ontology.Ontology, k int) *Extractor {
	e := &Extractor{Kind: kind, Ontology: o, IDs: map[hash]uint32{}, Lexicon: Lexicon{Counts: map[hash]uint32{}}}
	if kind == Hybrid {
		e.stream = hybridtags.NewStream(o, k, hybridtags.StreamWindow)
	}
	return e
}

// Reader returns the reader whose terms the extractor takes.
func (e *Extractor) Reader() *Reader {
	if e.reader == nil {
		e.reader = NewReader(e.Kind, e.Ontology)
	}
	return e.reader
}

// Observe learns from a post all that needs no label. x is what Vector has just made of it. The result is the
// vector to learn from: the same, but that Hybrid Hashtags are found again with the post counted, as in the paper.
func (e *Extractor) Observe(t *Terms, x supervised.Vector) supervised.Vector {
	for _, word := range t.spelled {
		e.Lexicon.add(word)
	}
	if e.stream != nil {
		concepts := make([]string, len(t.concepts))
		for i, concept := range t.concepts {
			concepts[i] = concept.Tag
		}
		e.stream.Add(concepts, t.tags)
		x = e.Vector(t)
	}
	e.Posts++
	for _, feature := range x {
		e.Frequencies[feature.ID]++
	}
	return x
}

// Settle brings the Hybrid Hashtags fully up to date, and copies them to Members.
func (e *Extractor) Settle() {
	if e.stream != nil {
		e.stream.Settle()
		e.Members = e.stream.Members()
	}
}

// Freeze ends learning: from then on, Vector leaves out the terms that it has not met.
func (e *Extractor) Freeze() { e.frozen = true }

// Vector returns a post's features. It is valid until the next call.
func (e *Extractor) Vector(t *Terms) supervised.Vector {
	e.vector, e.segments = e.vector[:0], e.segments[:0]
	e.stamp++
	for _, piece := range t.pieces {
		e.segments = e.Lexicon.segment(e.segments, piece)
	}
	e.mentions = append(e.mentions[:0], make([]float64, len(e.Ontology.Classes))...)
	if e.Kind == Hybrid {
		e.addHybrid(t)
		return e.vector
	}
	e.addAll(t.words)
	e.addTags(t)
	e.weigh(0)
	if e.Kind == Rich {
		words := len(e.vector)
		e.addAll(t.grams)
		e.weigh(words)
		for _, concept := range slices.Concat(t.concepts, e.conceptsOfTags(t)) {
			e.mentions[concept.Class]++
		}
		e.addClasses(richClassValue)
	}
	return e.vector
}

func (e *Extractor) addTags(t *Terms) {
	for _, tag := range t.tags {
		e.add(tagTerm.add(tag), 1)
	}
	for _, segment := range e.segments {
		if text.IsContentWord([]byte(segment)) {
			e.add(stem(segment), 1)
		}
	}
}

// conceptsOfTags returns the concepts that the post's tags spell, whole or in part.
func (e *Extractor) conceptsOfTags(t *Terms) []*ontology.Concept {
	e.concepts = e.Reader().appendConcepts(e.concepts[:0], e.segments)
	for _, tag := range t.tags {
		if concept := e.reader.concepts[wordTerm.add(tag)]; concept != nil && !slices.Contains(e.concepts, concept) {
			e.concepts = append(e.concepts, concept)
		}
	}
	return e.concepts
}

// addHybrid drops the tags outside the set. What lets a small training set go far is that each tag inside it
// also stands for its class.
func (e *Extractor) addHybrid(t *Terms) {
	for _, concept := range e.conceptsOfTags(t) {
		e.add(conceptTerm.add(concept.Tag), 1)
		e.mentions[concept.Class]++
	}
	hasConcept := false
	for _, tag := range t.tags {
		if member, found := e.member(tag); found {
			e.add(tagTerm.add(tag), 1)
			e.add(classTerm.addNumber(member.Class).add(string(member.Origin)), 1)
			hasConcept = hasConcept || member.Origin == hybridtags.Concept
		}
	}
	if !hasConcept {
		e.add(classTerm, 1) // naive Bayes cannot learn from an absence
	}
	e.weigh(0)
	e.addClasses(hybridClassValue)
}

func (e *Extractor) member(tag string) (hybridtags.Member, bool) {
	if e.stream != nil {
		return e.stream.Member(tag)
	}
	member, found := e.Members[tag]
	return member, found
}

func (e *Extractor) addClasses(value float64) {
	for class, mentions := range e.mentions {
		if mentions > 0 {
			e.add(classTerm.addNumber(class), value*(1+math.Log(mentions)))
		}
	}
}

func (e *Extractor) addAll(terms []hash) {
	for _, term := range terms {
		e.add(term, 1)
	}
}

func (e *Extractor) add(term hash, value float64) {
	id, known := e.IDs[term]
	switch {
	case known:
	case len(e.IDs) == maxFeatures:
		id = uint32(term) % maxFeatures
	case e.frozen:
		return
	default:
		id = uint32(len(e.IDs))
		e.IDs[term], e.Frequencies = id, append(e.Frequencies, 0)
	}
	if int(id) >= len(e.stamps) {
		e.stamps = append(e.stamps, make([]uint32, len(e.IDs)-len(e.stamps))...)
	}
	if e.stamps[id] != e.stamp {
		e.stamps[id] = e.stamp
		e.vector = append(e.vector, supervised.Feature{ID: id, Value: float32(value)})
	}
}

// weigh gives the features from an index on their IDF, scaled so that together they have a length of 1.
func (e *Extractor) weigh(from int) {
	block, ceiling, squares := e.vector[from:], 1+logOnePlus(uint32(e.Posts)), float32(0)
	for i := range block {
		block[i].Value = ceiling - logOnePlus(e.Frequencies[block[i].ID])
		squares += block[i].Value * block[i].Value
	}
	scale := float32(1 / math.Sqrt(float64(squares)))
	for i := range block {
		block[i].Value *= scale
	}
}

var smallLogs = func() (logs [4096]float32) {
	for n := range logs {
		logs[n] = float32(math.Log1p(float64(n)))
	}
	return logs
}()

func logOnePlus(n uint32) float32 {
	if int(n) < len(smallLogs) {
		return smallLogs[n]
	}
	return float32(math.Log1p(float64(n)))
}
