package topics

import (
	"context"
	"math"
	"slices"
)

// How many of its words and tags describe a topic. Each word has a bit of a byte in coherence.
const describingWords, describingTags = 8, 4

// A Topic is one topic as people see it.
type Topic struct {
	ID int `json:"id"`
	// Posts counts those whose likeliest topic this is.
	Posts int `json:"posts"`
	// Coherence is the mean NPMI of the pairs of Words: 1 if they always come together, 0 if only by chance.
	Coherence float64  `json:"coherence"`
	Words     []string `json:"words"`
	Tags      []string `json:"tags"`
}

// Describe returns the topics that have posts, largest first.
func (m *Model) Describe(ctx context.Context) ([]Topic, error) {
	assigned, err := m.Assign(ctx)
	if err != nil {
		return nil, err
	}
	members := make([][]int, m.options.K)
	for post, k := range assigned {
		members[k] = append(members[k], post)
	}
	words, uses, marks := m.commonestWords(), make([]float32, m.tags), make([]uint8, m.slots/lanes)
	described := []Topic{}
	for k, posts := range members {
		if len(posts) > 0 && ctx.Err() == nil {
			described = append(described, Topic{
				ID: k, Posts: len(posts), Coherence: m.coherence(words[k], marks),
				Words: spell(words[k], m.Spellings), Tags: spell(m.commonestTags(posts, uses), m.TagSpellings),
			})
		}
	}
	slices.SortStableFunc(described, func(a, b Topic) int { return b.Posts - a.Posts })
	return described, ctx.Err()
}

func (m *Model) commonestWords() [][]link {
	words := emptyLists[link](m.options.K, describingWords)
	for word, counts := range m.counts[:m.words] {
		for _, n := range counts {
			words[n.topic] = keepLargest(words[n.topic], link{uint32(word), float32(n.tokens)}, link.size)
		}
	}
	return words
}

// commonestTags needs a zero for each tag, and leaves them so.
func (m *Model) commonestTags(posts []int, uses []float32) []link {
	for _, post := range posts {
		for _, tag := range m.Post(post).Tags {
			uses[tag]++
		}
	}
	tags := make([]link, 0, describingTags)
	for _, post := range posts {
		for _, tag := range m.Post(post).Tags {
			if uses[tag] > 0 {
				tags, uses[tag] = keepLargest(tags, link{tag, uses[tag]}, link.size), 0
			}
		}
	}
	return tags
}

func spell(terms []link, spellings []string) []string {
	spelled := make([]string, len(terms))
	for i, l := range terms {
		spelled[i] = spellings[l.term]
	}
	return spelled
}

// coherence needs a zero mark for each post, by its first slot, and leaves them so.
func (m *Model) coherence(words []link, marks []uint8) float64 {
	sum, pairs, posts := 0.0, 0, float64(m.Len())
	holding := make([]float64, len(words))
	for i, word := range words {
		// By the set of earlier words that they hold, the posts that hold this one.
		var postsWith [1 << describingWords]int
		m.visitMarks(word.term, marks, func(mark *uint8) {
			postsWith[*mark]++
			*mark |= 1 << i
		})
		both := make([]float64, i)
		for set, count := range postsWith[:1<<i] {
			holding[i] += float64(count)
			for j := range both {
				both[j] += float64(count * (set >> j & 1))
			}
		}
		for j := range both {
			sum, pairs = sum+npmi(holding[i]/posts, holding[j]/posts, both[j]/posts), pairs+1
		}
	}
	for _, word := range words {
		m.visitMarks(word.term, marks, func(mark *uint8) { *mark = 0 })
	}
	return sum / float64(max(pairs, 1))
}

func (g *grid) visitMarks(term uint32, marks []uint8, visit func(*uint8)) {
	for b := range g.blocks {
		for _, t := range g.blocks[b].of(term) {
			visit(&marks[t.start/lanes])
		}
	}
}

func npmi(a, b, both float64) float64 {
	switch both {
	case 0:
		return -1
	case 1:
		return 1
	}
	return math.Log(a*b/both) / math.Log(both)
}
