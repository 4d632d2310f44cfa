package eval

import (
	"slices"

	"hashlight/shared/suggest"
	"hashlight/shared/text"
)

// offered is how many tags are asked for, as in both papers.
const offered = 3

// A Tally adds up the answers for the tested posts.
type Tally struct {
	posts, first, hits, right, suggested int
	recall                               float64
}

// Add scores one answer against the tags that the post had.
func (t *Tally) Add(suggestions []suggest.Suggestion, tags []string) {
	identities := make([]string, len(tags))
	for i, tag := range tags {
		identities[i] = text.Identity(tag)
	}
	slices.Sort(identities)
	identities = slices.Compact(identities)
	right := 0
	for place, suggestion := range suggestions {
		if slices.Contains(identities, text.Identity(suggestion.Tag)) {
			if right++; place == 0 {
				t.first++
			}
		}
	}
	t.posts++
	t.hits += min(right, 1)
	t.right += right
	t.suggested += len(suggestions)
	t.recall += float64(right) / float64(len(identities))
}

// Metrics are shares, from 0 to 1.
type Metrics struct {
	Hit1 float64 `json:"hit@1"`
	Hit3 float64 `json:"hit@3"`
	// Precision is the share of all suggested tags that were right.
	Precision float64 `json:"precision"`
	// Recall is the mean share of a post's tags that were suggested.
	Recall float64 `json:"recall"`
	F      float64 `json:"f"`
}

// Metrics returns the shares so far.
func (t *Tally) Metrics() Metrics {
	posts := float64(max(t.posts, 1))
	m := Metrics{
		Hit1: float64(t.first) / posts, Hit3: float64(t.hits) / posts,
		Precision: float64(t.right) / float64(max(t.suggested, 1)), Recall: t.recall / posts,
	}
	if m.Precision > 0 {
		m.F = 2 * m.Precision * m.Recall / (m.Precision + m.Recall)
	}
	return m
}
