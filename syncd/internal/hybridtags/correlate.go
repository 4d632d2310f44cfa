// Package hybridtags builds the Hybrid Hashtags of "Real-Time Tweet Analytics Using Hybrid Hashtags on Twitter
// Big Data Streams". The paper asks an outside service for correlated tags; here they come from a window's counts.
package hybridtags

import (
	"cmp"
	"math"
	"slices"

	"hashlight/shared/window"
)

// A Related tag comes with another more often than chance would have it.
type Related struct {
	Tag         string  `json:"tag"`
	Correlation float64 `json:"correlation"`
	Together    int     `json:"together"`
	Uses        int     `json:"uses"`

	id uint32
}

// Relatives answer a question about one tag. Uses is 0 if no post has it.
type Relatives struct {
	Tag     string    `json:"tag"`
	Uses    int       `json:"uses"`
	Related []Related `json:"related"`
}

// RelativesOf returns the k tags that correlate best with one, given by its identity, as they are spelled.
func RelativesOf(w *window.Window, identity string, k int) Relatives {
	id, found := w.FindTag(identity)
	if !found {
		return Relatives{Tag: identity, Related: []Related{}}
	}
	tag := w.Tag(id)
	related := search{w, k, 1}.add([]Related{}, identity, tag.Uses(), &tag.Tags)
	for i := range related {
		related[i].Tag = w.Spelling(related[i].id)
	}
	return Relatives{w.Spelling(id), tag.Uses(), related}
}

// correlation is the paper's equation 1, Pearson's r, for two vectors that hold a 1 for each post with the tag
// and a 0 for each other. Its sums then reduce to four counts. It is 0 where a vector is constant.
func correlation(posts, first, second, together int) float64 {
	n, c, h := float64(posts), float64(first), float64(second)
	spread := c * (n - c) * h * (n - h)
	if spread == 0 {
		return 0
	}
	return (n*float64(together) - c*h) / math.Sqrt(spread)
}

// A search finds the k tags that correlate best with a term, among those that came with it often enough.
type search struct {
	window        *window.Window
	k             int
	leastTogether uint32
}

// add merges the tags that came with a term into a list of the best, by their identities.
func (s search) add(best []Related, term string, uses int, with *window.Tally) []Related {
	w, k := s.window, s.k
	for id, together := range with.All() {
		if together < s.leastTogether {
			continue
		}
		tag := w.Tag(id)
		r := Related{tag.Identity, correlation(w.Len(), uses, tag.Uses(), int(together)), int(together), tag.Uses(), id}
		if r.Correlation <= 0 || len(best) == k && byCorrelation(r, best[k-1]) >= 0 || r.Tag == term {
			continue
		}
		if twin := slices.IndexFunc(best, func(other Related) bool { return other.id == id }); twin >= 0 {
			if byCorrelation(r, best[twin]) >= 0 {
				continue
			}
			best = slices.Delete(best, twin, twin+1)
		}
		at, _ := slices.BinarySearchFunc(best, r, byCorrelation)
		best = slices.Insert(best[:min(len(best), k-1)], at, r)
	}
	return best
}

func byCorrelation(a, b Related) int {
	if a.Correlation != b.Correlation {
		return cmp.Compare(b.Correlation, a.Correlation)
	}
	return cmp.Compare(a.Tag, b.Tag)
}
