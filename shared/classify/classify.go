// Package classify names the topic of a draft. Its Model is a small table of quantized weights, which the
// server fits to its stream and sends as one part of the client model.
package classify

import (
	"math"

	"hashlight/shared/text"
)

// Steps is how many units of a quantized weight make one nat.
const Steps = 16

// None is the class of a post in which no topic stands out.
const None = -1

// noTopicScore is what "none of these" scores, in nats: about what one telling word gives a class.
const noTopicScore = 2.5

// A Weight is what a term adds to the score of one class.
type Weight struct {
	Class int
	Steps uint8
}

// A Model is safe for concurrent use. A nil Model names no topic.
type Model struct {
	classes []string
	// A term is a folded word or a tag's identity, so #NBA and "NBA" are one.
	terms map[string]uint32
	// Term i has weights[starts[i]:starts[i+1]].
	starts  []uint32
	weights []Weight
}

// A Topic is a class with its probability.
type Topic struct {
	Name        string  `json:"name"`
	Probability float64 `json:"probability"`
}

// Topic returns what a draft is most likely about. It reports false if no topic stands out.
func (m *Model) Topic(draft string) (Topic, bool) {
	if m == nil {
		return Topic{}, false
	}
	words := text.Words(draft)
	terms := words
	for i := 1; i < len(words); i++ {
		terms = append(terms, words[i-1]+words[i]) // "climate change" says what #ClimateChange does
	}
	for _, tag := range text.Hashtags(draft) {
		terms = append(terms, text.Identity(tag))
	}
	class, probability := m.Classify(terms)
	if class == None {
		return Topic{}, false
	}
	return Topic{m.classes[class], probability}, true
}

// Classify returns the likeliest class of a post's terms, or None. A repeated term counts once.
func (m *Model) Classify(terms []string) (class int, probability float64) {
	sums := append(make([]int, 0, 32), make([]int, len(m.classes))...)
	seen := append(make([]byte, 0, 1024), make([]byte, len(m.starts)/8+1)...)
	for _, term := range terms {
		row, known := m.terms[term]
		if !known || seen[row/8]>>(row%8)&1 == 1 {
			continue
		}
		seen[row/8] |= 1 << (row % 8)
		for _, weight := range m.weights[m.starts[row]:m.starts[row+1]] {
			sums[weight.Class] += int(weight.Steps)
		}
	}
	class, best := None, noTopicScore*Steps
	for c, sum := range sums {
		if float64(sum) > best {
			class, best = c, float64(sum)
		}
	}
	total := math.Exp(noTopicScore - best/Steps)
	for _, sum := range sums {
		total += math.Exp((float64(sum) - best) / Steps)
	}
	return class, 1 / total
}
