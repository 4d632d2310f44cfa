package suggest

import (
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
	var strengths [maxTerms]float32
	for i, term := range q.terms {
		strengths[i] = q.strength(term, c.tag)
	}
	// A word that is far behind the strongest only happened to be there.
	floor := slices.Max(strengths[:]) / 4
	for len(words) < maxReasons && slices.Max(strengths[:]) > floor {
		at := slices.Index(strengths[:], slices.Max(strengths[:]))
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

// strength is P(tag | word), in the window or else in the writer's own posts.
func (q *query) strength(t term, tag uint32) float32 {
	together, uses := int(t.Tags.Count(tag)), t.Uses()
	if together == 0 && q.Writer != nil {
		for _, post := range q.Writer.Posts {
			if slices.Contains(post.Tags, tag) && slices.Contains(post.Words, t.id) {
				together++
			}
		}
	}
	return float32(together) / float32(uses+together+1)
}

func (q *query) lettersOf(c *candidate) string {
	if c.coined != 0 {
		return q.phraseLetters(c.coined)
	}
	return q.window.Tag(c.tag).Letters
}
