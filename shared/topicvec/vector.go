// Package topicvec turns posts into topic vectors by a word→topic table, and finds the nearest of them.
// Sums are of integers, so a result depends neither on the order of the words nor on the platform.
package topicvec

import "math"

// One is the weight that stands for 1.
const One = 1 << 15

// maxPostTopics is how many topics a post's vector keeps.
const maxPostTopics = 12

// A Weight is one entry of a sparse vector.
type Weight struct{ Topic, Weight uint16 }

// A Vector lists topics, heaviest first. A word's weights are p(topic | word); a post's have unit length.
type Vector []Weight

// A Table holds each word's vector, by word id.
type Table []Vector

// Of returns a word's vector, which is empty if it has none.
func (t Table) Of(word uint32) Vector {
	if int(word) >= len(t) {
		return nil
	}
	return t[word]
}

// Set gives a word a vector.
func (t *Table) Set(word uint32, vector Vector) {
	if missing := int(word) + 1 - len(*t); missing > 0 {
		*t = append(*t, make(Table, missing)...)
	}
	(*t)[word] = vector
}

// An Inferrer is the working memory of inference. The zero value is ready.
type Inferrer struct {
	sums   *[1 << 16]uint32 // by topic; all zeros between calls
	met    []uint16
	vector [maxPostTopics]Weight
}

// Infer returns a post's vector, which is valid until the next call. Its first topic is that of equation 5.
//
// Equation 6 is the share of the post's words in each topic, and a word counts here by p(topic | word).
// The vector holds the shares' square roots, so that a second subject is not drowned by the first.
func (in *Inferrer) Infer(table Table, words []uint32) Vector {
	if in.sums == nil {
		in.sums = new([1 << 16]uint32)
	}
	sums, met := in.sums, in.met[:0]
	for _, word := range words {
		for _, w := range table.Of(word) {
			if sums[w.Topic] == 0 {
				met = append(met, w.Topic)
			}
			sums[w.Topic] += uint32(w.Weight)
		}
	}
	// A key is a sum above its topic's complement: of equal sums, the lower topic leads.
	var keys [maxPostTopics]uint64
	for _, topic := range met {
		key := uint64(sums[topic])<<16 | uint64(^topic)
		if sums[topic] = 0; key > keys[len(keys)-1] {
			for i, kept := range &keys {
				keys[i], key = max(kept, key), min(kept, key)
			}
		}
	}
	in.met = met
	var total uint64
	for _, key := range &keys {
		total += key >> 16
	}
	vector := in.vector[:0]
	for _, key := range &keys {
		if sum := key >> 16; sum > 0 {
			vector = append(vector, Weight{^uint16(key), uint16(One * math.Sqrt(float64(sum)/float64(total)))})
		}
	}
	return vector
}
