package suggest

import (
	"slices"

	"hashlight/shared/offensive"
	"hashlight/shared/text"
)

// likelyFrom is the probability from which a tag is worth showing unasked, if the draft gives a reason for it.
const likelyFrom = 0.05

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
		q.dropOverlapping(c)
		because := q.because(c)
		suggestions = append(suggestions, Suggestion{
			Tag: spelling, Score: score, Because: because, New: c.coined != 0,
			Likely:   q.Method != Ranked || q.completing || score >= likelyFrom && len(because) > 0,
			Trending: c.coined == 0 && q.window.Trending(q.window.Tag(c.tag)),
		})
	}
	return suggestions
}

// dropOverlapping keeps one phrase of the draft from filling the list with new tags: #NewLibrary, #New, #Library.
func (q *query) dropOverlapping(chosen *candidate) {
	if chosen.coined == 0 {
		return
	}
	taken := q.phrases[chosen.coined-1]
	for i := range q.candidates {
		if c := &q.candidates[i]; c.coined != 0 && q.phrases[c.coined-1].first <= taken.last && taken.first <= q.phrases[c.coined-1].last {
			c.score = 0
		}
	}
}

func (q *query) leader() *candidate {
	var leader *candidate
	for i := range q.candidates {
		c := &q.candidates[i]
		if c.score > 0 && (leader == nil || c.score > leader.score || c.score == leader.score && q.identity(c) < q.identity(leader)) {
			leader = c
		}
	}
	return leader
}

func (q *query) identity(c *candidate) string {
	if c.coined != 0 {
		return text.Identity(q.coin(c.coined))
	}
	return q.window.Tag(c.tag).Identity
}

// offered returns the candidate as it is to be shown, or "" if it must not be.
func (q *query) offered(c *candidate) string {
	spelling := q.spelling(c)
	// A server learns no offensive tag, but a draft, the writer's history or a pushed model may hold one.
	if offensive.Tag(spelling) {
		return ""
	}
	if q.engine.Moderate != nil {
		spelling = q.engine.Moderate(spelling)
	}
	if q.Writer != nil && q.Writer.Muted[text.Identity(spelling)] || !q.WideTags && !text.IsHashtag(spelling) {
		return ""
	}
	return spelling
}

// spelling is the writer's own, else the common one.
func (q *query) spelling(c *candidate) string {
	if c.coined != 0 {
		return q.coin(c.coined)
	}
	if q.Writer != nil {
		for _, post := range q.Writer.Posts {
			if at := slices.Index(post.Tags, c.tag); at >= 0 {
				written, _ := q.window.Spelled(post.Uses[at])
				return written
			}
		}
	}
	return q.window.Spelling(c.tag)
}
