package suggest

import (
	"hashlight/shared/rank"
	"hashlight/shared/window"
)

func (q *query) fillSignals(s *rank.Signals, c *candidate, e *evidence) {
	if c.coined != 0 {
		s[rank.Coined] = 1
		q.fillLetterSignals(s, e, q.phraseLetters(c.coined))
		return
	}
	tag := q.window.Tag(c.tag)
	q.fillVoteSignals(s, e)
	q.fillLetterSignals(s, e, tag.Letters)
	if tag.Uses() == 0 {
		return // only the writer has used it
	}
	q.fillBayesSignals(s, c.tag, float32(tag.Uses()))
	q.fillUseSignals(s, tag)
	var together float32
	for _, id := range q.writtenIDs {
		written := q.window.Tag(id)
		together += float32(written.Tags.Count(c.tag)) / float32(written.Uses()+1)
	}
	s[rank.WithWrittenTags] = squash(together, 0.01)
}

func (q *query) fillVoteSignals(s *rank.Signals, e *evidence) {
	total := &q.totals
	s[rank.LatestOfWords] = squash(e.latestOfWords, 0.003)
	s[rank.RecentOfWords] = squash(e.recentOfWords, 0.002)
	s[rank.FreshOfWords] = squash(e.freshOfWords, 0.0005)
	s[rank.FreshWordsMet] = e.freshWordsMet * 2
	if e.neighbors > 0 {
		s[rank.NeighborShare] = squash(e.neighbors/total.neighbors, 0.01)
		s[rank.CloseNeighborShare] = squash(e.closeNeighbors/(total.closeNeighbors+1e-9), 0.01)
		s[rank.BestNeighbor] = e.bestNeighbor * 2
		s[rank.FreshNeighbors] = squash(e.freshNeighbors, 0.001)
		s[rank.RecentNeighbors] = squash(e.recentNeighbors, 0.005)
		s[rank.RecentNeighborShare] = squash(e.recentNeighbors/total.recentNeighbors, 0.01)
		s[rank.BestNeighborAge] = freshness(e.bestNeighborAge)
	}
	if e.own > 0 {
		s[rank.OwnShare] = squash(e.own/(total.own+1), 0.003)
		s[rank.OwnRecentShare] = squash(e.ownRecent/(total.ownRecent+1), 0.001)
		s[rank.OwnLatest] = squash(e.ownLatest, 0.002)
		s[rank.OwnNeighborShare] = squash(e.ownNeighbors/(total.ownNeighbors+1e-3), 0.01)
		s[rank.OwnBestNeighbor] = e.ownBestNeighbor * 2
		s[rank.OwnRecentNeighbors] = squash(e.ownRecentNeighbors, 0.003)
	}
}

// freshness falls from 2 for the newest row to 0 for one a million rows back.
func freshness(age float32) float32 { return 2 - log2(age)/10 }

func (q *query) fillBayesSignals(s *rank.Signals, tag uint32, uses float32) {
	// A tag's words are smoothed with this many posts' worth of the window's: a soft and a sharp view.
	const soft, sharp = 200, 10
	posts := float32(q.window.Len())
	var mean, best, second, softGain, sharpGain, met, givenTag, bestGivenTag float32
	for _, term := range q.terms {
		together := float32(term.Tags.Count(tag))
		if together == 0 {
			continue
		}
		wordUses := float32(term.Uses())
		givenWord := together / (wordUses + 2)
		mean += term.weight * givenWord
		if givenWord > second {
			best, second = max(best, givenWord), min(best, givenWord)
		}
		lift := together * posts / wordUses
		softGain += log2(1 + lift/soft)
		sharpGain += log2(1 + lift/sharp)
		met += term.weight
		typical := together / (uses + 2) * term.rarity
		givenTag += typical
		bestGivenTag = max(bestGivenTag, typical)
	}
	words := float32(len(q.terms))
	s[rank.MeanTagGivenWord] = squash(mean, 0.001)
	s[rank.BestTagGivenWord] = squash(best, 0.005)
	s[rank.SecondTagGivenWord] = squash(second, 0.002)
	s[rank.Likelihood] = (softGain - words*log2(1+uses/soft)) / (words + 4) / 1.5
	s[rank.SharpLikelihood] = (sharpGain - words*log2(1+uses/sharp)) / (words + 4) / 2
	s[rank.WordsMet] = met
	s[rank.WordsGivenTag] = log2(1+givenTag) / 4
	s[rank.BestWordGivenTag] = bestGivenTag / 5
}

func (q *query) fillUseSignals(s *rank.Signals, tag *window.Tag) {
	for i, heat := range q.window.Heat(tag) {
		s[rank.Heat+i] = log2(1+4*float32(heat)) / float32(4+i)
	}
	rows, now := tag.Rows(), q.window.Next()
	s[rank.Uses] = log2(1+float32(len(rows))) / 8
	s[rank.Idleness] = freshness(float32(now - rows[len(rows)-1]))
	if len(rows) > 2 {
		s[rank.PriorIdleness] = freshness(float32(now - rows[len(rows)-3]))
	}
	s[rank.Lifetime] = freshness(float32(now - rows[0]))
	s[rank.Adoptions] = log2(1+float32(tag.Adoptions)) / 8
	s[rank.AdoptionShare] = float32(tag.Adoptions) / float32(len(rows))
}
