package topics

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// How many of its words and tags describe a topic.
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
	words, uses := m.commonestWords(), make([]float32, m.tags)
	described := []Topic{}
	for k, posts := range members {
		if len(posts) > 0 && ctx.Err() == nil {
			described = append(described, Topic{
				ID: k, Posts: len(posts), Coherence: m.coherence(words[k]),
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

func (m *Model) coherence(words []link) float64 {
	sum, pairs, posts := 0.0, 0, float64(m.Len())
	holding := make([]float64, len(words))
	for i, a := range words {
		holding[i] = m.postsWith(a.term, a.term) / posts
		for j, b := range words[:i] {
			switch both := m.postsWith(a.term, b.term) / posts; both {
			case 0:
				sum--
			case 1:
				sum++
			default:
				sum += math.Log(holding[i]*holding[j]/both) / math.Log(both)
			}
			pairs++
		}
	}
	return sum / float64(max(pairs, 1))
}

// postsWith counts the posts that hold two terms, or one if they are the same.
func (g *grid) postsWith(rare, common uint32) (posts float64) {
	if g.frequency[rare] > g.frequency[common] {
		rare, common = common, rare
	}
	for b := range g.blocks {
		tokens, others := g.blocks[b].of(rare), g.blocks[b].of(common)
		for i, t := range tokens {
			if (i == 0 || tokens[i-1].start != t.start) && (rare == common || hasPost(others, t.start)) {
				posts++
			}
		}
	}
	return posts
}

func hasPost(tokens []token, start uint32) bool {
	_, found := slices.BinarySearchFunc(tokens, start, func(t token, start uint32) int { return cmp.Compare(t.start, start) })
	return found
}
