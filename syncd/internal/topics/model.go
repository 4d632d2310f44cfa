package topics

import (
	"cmp"
	"context"
	"math"
	"slices"

	"hashlight/shared/topicvec"
)

// A Model is a finished fit. It is for one goroutine.
type Model struct {
	*sampler
	oneTopic *oneTopic // nil where a post is a mixture
	options  Options
}

// promotionBoost makes ξ count for more in a table than in sampling: a draft is like a post that is yet unseen.
const promotionBoost = 3

// Table returns p(topic | word) for each word. What is missing from a sum of 1 is spread thinly over all
// topics, or belongs to the background: so a rare or a bland word says little.
func (m *Model) Table() topicvec.Table {
	table, tokens := make(topicvec.Table, m.words), make([]float32, m.options.K)
	for word := range table {
		vector, total := make(topicvec.Vector, 0, len(m.counts[word])), float32(m.frequency[word])+1
		for _, n := range m.counts[word] {
			vector, tokens[n.topic] = append(vector, topicvec.Weight{Topic: n.topic}), float32(n.tokens)
		}
		for _, p := range m.xi.of(uint32(word)) {
			if tokens[p.topic] == 0 {
				vector = append(vector, topicvec.Weight{Topic: p.topic})
			}
			tokens[p.topic] += promotionBoost * p.weight
			total += promotionBoost * p.weight
		}
		for i, w := range vector {
			vector[i].Weight, tokens[w.Topic] = uint16(topicvec.One*tokens[w.Topic]/total), 0
		}
		vector = slices.DeleteFunc(vector, func(w topicvec.Weight) bool { return w.Weight == 0 })
		slices.SortFunc(vector, func(a, b topicvec.Weight) int {
			return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Topic, b.Topic))
		})
		table[word] = vector
	}
	return table
}

// Assign returns each post's likeliest topic (equation 5), among those of its tokens.
// A post with no tokens gets the largest topic.
func (m *Model) Assign(ctx context.Context) ([]uint16, error) {
	sizes := m.parts[0].sizes
	largest := uint16(slices.Index(sizes, slices.Max(sizes)))
	assigned := slices.Repeat([]uint16{largest}, m.Len())
	if m.oneTopic != nil {
		for post, topic := range m.oneTopic.topics {
			if topic != none {
				assigned[post] = topic
			}
		}
		return assigned, nil
	}
	b := ballot{m.z, make([]float32, m.slots)}
	b.weigh(ctx, m.sampler, func(uint32) float32 { return 0 })
	for post := range assigned {
		candidates, scores := b.of(m.grid, post)
		best := float32(math.Inf(-1))
		for j, k := range candidates[:m.length(post)] {
			if score := scores[j] + log2(float32(sizes[k])); score > best {
				best, assigned[post] = score, k
			}
		}
	}
	return assigned, ctx.Err()
}
