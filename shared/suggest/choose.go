package suggest

import (
	"slices"

	"hashlight/shared/text"
)

// choose turns the best candidates that may be offered into suggestions.
func (q *query) choose() []Suggestion {
	suggestions := make([]Suggestion, 0, q.N)
	// Near-duplicates share one slot, and a tag of the draft has taken its own.
	taken := make([]string, 0, 16)
	for _, identity := range q.written {
		taken = append(taken, text.WithoutJoiners(identity))
	}
	for len(suggestions) < q.N {
		c := q.leader()
		if c == nil {
			break
		}
		score := float32(c.score)
		c.score = 0
		spelling := q.offered(c)
		slot := text.WithoutJoiners(text.Identity(spelling))
		if spelling == "" || slices.Contains(taken, slot) {
			continue
		}
		taken = append(taken, slot)
		suggestions = append(suggestions, Suggestion{
			Tag: spelling, Score: score, Because: q.because(c), Likely: true,
			Trending: q.window.Trending(q.window.Tag(c.tag)),
		})
	}
	return suggestions
}

func (q *query) leader() *candidate {
	var leader *candidate
	for i := range q.candidates {
		c := &q.candidates[i]
		if c.score > 0 && (leader == nil || c.score > leader.score ||
			c.score == leader.score && q.window.Tag(c.tag).Identity < q.window.Tag(leader.tag).Identity) {
			leader = c
		}
	}
	return leader
}

// offered returns the candidate as it is to be shown, or "" if it must not be.
func (q *query) offered(c *candidate) string {
	spelling := q.spelling(c.tag)
	if q.engine.Moderate != nil {
		spelling = q.engine.Moderate(spelling)
	}
	if q.Writer != nil && q.Writer.Muted[text.Identity(spelling)] || !q.WideTags && !text.IsHashtag(spelling) {
		return ""
	}
	return spelling
}

// spelling is the writer's own, else the common one.
func (q *query) spelling(tag uint32) string {
	if q.Writer != nil {
		for _, post := range q.Writer.Posts {
			if at := slices.Index(post.Tags, tag); at >= 0 {
				written, _ := q.window.Spelled(post.Uses[at])
				return written
			}
		}
	}
	return q.window.Spelling(tag)
}

// because returns the few words with the highest P(tag | word), leaving out those far behind the first.
func (q *query) because(c *candidate) []string {
	const most, leastShare = 3, 0.25
	var strengths [maxTerms]float64
	for i, term := range q.terms {
		strengths[i] = float64(term.Tags.Count(c.tag)) / float64(term.Uses()+1)
	}
	words := make([]string, 0, most)
	for floor := slices.Max(strengths[:]) * leastShare; len(words) < most; {
		strongest := slices.Max(strengths[:])
		if strongest <= floor {
			break
		}
		at := slices.Index(strengths[:], strongest)
		words, strengths[at] = append(words, q.terms[at].Text), 0
	}
	return words
}
