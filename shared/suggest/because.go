package suggest

import (
	"cmp"
	"slices"
	"strings"

	"hashlight/shared/text"
)

const maxReasons = 3

// because names the draft's words that led to a tag: those that spell it, then those that came with it.
func (q *query) because(c *candidate) []string {
	words := make([]string, 0, maxReasons)
	add := func(word string) {
		if len(words) < maxReasons && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	letters := q.lettersOf(c)
	for _, piece := range q.pieces {
		own := q.letters[piece.from:piece.to]
		// A short word is inside many tags by chance.
		if piece.content && (strings.HasPrefix(letters, own) || strings.HasSuffix(letters, own) || len(own) >= stemLength && strings.Contains(letters, own)) {
			add(string(text.AppendWord(nil, piece.written)))
		}
	}
	if c.coined != 0 {
		return words
	}
	all := q.strengths(c.tag)
	strengths := all[:max(len(q.terms), 1)]
	// A word that is far behind the strongest only happened to be there.
	strongest := slices.Max(strengths)
	for floor := strongest / 4; len(words) < maxReasons && strongest > floor; strongest = slices.Max(strengths) {
		at := slices.Index(strengths, strongest)
		add(q.terms[at].Text)
		strengths[at] = 0
	}
	for _, id := range q.writtenIDs {
		if q.window.Tag(id).Tags.Count(c.tag) > 0 {
			add("#" + q.window.Spelling(id))
		}
	}
	return words
}

// strengths gives P(tag | word) for each term, in the window or else in the writer's own posts.
func (q *query) strengths(tag uint32) (strengths [maxTerms]float32) {
	own := q.ownPostsWith(tag)
	for i, t := range q.terms {
		together := cmp.Or(int(t.Tags.Count(tag)), own[i])
		strengths[i] = float32(together) / float32(t.Uses()+together+1)
	}
	return strengths
}

// ownPostsWith counts, for each term, the writer's posts that have both it and the tag.
func (q *query) ownPostsWith(tag uint32) (counts [maxTerms]int) {
	if q.Writer == nil {
		return counts
	}
	for p := range q.Writer.Posts {
		if post := &q.Writer.Posts[p]; slices.Contains(post.Tags, tag) {
			for i := range q.terms {
				if slices.Contains(post.Words, q.terms[i].id) {
					counts[i]++
				}
			}
		}
	}
	return counts
}

func (q *query) lettersOf(c *candidate) string {
	if c.coined != 0 {
		return q.phraseLetters(c.coined)
	}
	return q.window.Tag(c.tag).Letters
}
