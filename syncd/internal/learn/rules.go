package learn

// The rules that keep one account on an open stream from steering the model.

import (
	"slices"

	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/shared/window"
)

const (
	// quorum is how many authors a tag needs to be offered, and how many posts or authors a word needs to be published.
	quorum      = 3
	maxOpenTags = 8
	// An author has at most maxAuthorRows of any floodSpan rows in a row.
	maxAuthorRows, floodSpan = 25, 5000
)

func (l *Learner) admitOpen(entry *Entry) Outcome {
	switch {
	case entry.Sensitive:
		return Sensitive
	case entry.Stuffed:
		return Stuffed
	}
	recent := 0
	for number := range l.origins.byAuthor(entry.Author) {
		if l.window.Next()-number > floodSpan {
			break
		}
		if recent++; recent == maxAuthorRows {
			return Flooding
		}
	}
	return Learned
}

// hasQuorum counts distinct authors among the rows, where each of the operator's own posts counts as ownVoices.
func (l *Learner) hasQuorum(rows []uint32, ownVoices int) bool {
	authors, voices := make([]uint64, 0, quorum), 0
	for _, number := range slices.Backward(rows) {
		if origin := l.origins.of(number); !origin.open {
			voices += ownVoices
		} else if !slices.Contains(authors, origin.author) {
			authors = append(authors, origin.author)
			voices++
		}
		if voices >= quorum {
			return true
		}
	}
	return false
}

func (l *Learner) moderate(spelling string) string {
	id, known := l.window.FindTag(text.Identity(spelling))
	if known && !l.hasQuorum(l.window.Tag(id).Rows(), quorum) {
		return ""
	}
	return l.moderation.Offer(spelling)
}

// SetModeration applies the operator's blocks and merges to suggestions. The posts stay as they were learned.
func (l *Learner) SetModeration(moderation suggest.Moderation) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.moderation = moderation
}

// isAdoption reports whether an author is none of a tag's latest users. Summed over a tag's rows, this
// tells a client how widely the tag is shared without naming anyone.
func (l *Learner) isAdoption(tag *window.Tag, author uint64) bool {
	const latest = 8
	rows := tag.Rows()
	return author == 0 || !slices.ContainsFunc(rows[max(0, len(rows)-latest):], func(number uint32) bool {
		return l.origins.of(number).author == author
	})
}
