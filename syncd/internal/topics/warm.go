package topics

import (
	"slices"

	"hashlight/shared/topicvec"
)

// startFrom gives each word the topic that an earlier table and the word's post agree on best. The other
// tokens get theirs from these in the first sweep. So a warm start needs nothing that is kept by post.
func (m *Model) startFrom(table topicvec.Table) {
	inParallel(len(m.blocks), func(b int) {
		var inferrer topicvec.Inferrer
		inPost := make([]uint32, 1<<16)
		tokens, posts := m.newQuota(len(m.ids)), m.newQuota(m.Len())
		for post := b; post < m.Len(); post += len(m.blocks) {
			words := m.Post(post).Words
			vector := inferrer.Infer(table, words)
			for _, w := range vector {
				if int(w.Topic) < m.options.K {
					inPost[w.Topic] = uint32(w.Weight)
				}
			}
			for i, word := range words {
				m.post(post)[i] = tokens.admit(bestShared(table.Of(word), inPost))
			}
			if m.oneTopic != nil {
				m.oneTopic.topics[post] = posts.admit(bestShared(vector, inPost))
			}
			for _, w := range vector {
				inPost[w.Topic] = 0
			}
		}
	})
}

// A quota holds what each topic starts with to twice the mean, within one block. A table keeps only a word's
// largest topics, so without it those would grow with each refit until a few held most posts.
type quota []int

func (m *Model) newQuota(total int) quota {
	return slices.Repeat(quota{1 + 2*total/m.options.K/len(m.blocks)}, m.options.K)
}

func (q quota) admit(topic uint16) uint16 {
	if topic == none || q[topic] == 0 {
		return none
	}
	q[topic]--
	return topic
}

func bestShared(vector topicvec.Vector, inPost []uint32) uint16 {
	topic, best := uint16(none), uint32(0)
	for _, w := range vector {
		if product := uint32(w.Weight) * inPost[w.Topic]; product > best {
			topic, best = w.Topic, product
		}
	}
	return topic
}

// Steady returns a word's new vector as clients will get it, or the old one if the two are alike.
// Sampling moves every vector a little, and a refit's delta should hold only what was learned.
func Steady(old, fitted topicvec.Vector) topicvec.Vector {
	const leastOverlap = 0.6
	fitted = topicvec.Decode(topicvec.Encode(fitted))
	shared := 0
	for _, a := range old {
		for _, b := range fitted {
			if a.Topic == b.Topic {
				shared += int(min(a.Weight, b.Weight))
			}
		}
	}
	if float64(shared) >= leastOverlap*float64(max(mass(old), mass(fitted))) {
		return old
	}
	return fitted
}

func mass(vector topicvec.Vector) (sum int) {
	for _, w := range vector {
		sum += int(w.Weight)
	}
	return sum
}
