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
	overlap := q.fillBayesSignals(s, c.tag, float32(tag.Uses()))
	q.fillHabitSignals(s, tag, overlap)
	q.fillUseSignals(s, tag)
	q.fillCompanionSignals(s, c.tag)
}

// fillHabitSignals sets the words that the draft shares with the tag's rows, on average, against what those
// share with each other. A slogan needs its words; a place's tag comes with any.
func (q *query) fillHabitSignals(s *rank.Signals, tag *window.Tag, overlap float32) {
	s[rank.Cohesion], s[rank.Overlap] = log2(1+4*tag.Cohesion())/3, log2(1+4*overlap)/3
	s[rank.OverlapRatio] = log2((overlap+0.2)/(tag.Cohesion()+0.2)) / 2
	s[rank.RowLengthRatio] = log2((tag.MeanRowLength() + 2) / float32(len(q.terms)+2))
	s[rank.Company] = log2(1+4*float32(tag.Tags.Len())/float32(tag.Uses())) / 2
}

func (q *query) fillCompanionSignals(s *rank.Signals, tag uint32) {
	var all, best, written float32
	for _, spelled := range q.spelled {
		other := q.window.Tag(spelled.id)
		share := spelled.weight * float32(other.Tags.Count(tag)) / float32(other.Uses()+2)
		all, best = all+share, max(best, share)
	}
	for _, id := range q.writtenIDs {
		other := q.window.Tag(id)
		written += float32(other.Tags.Count(tag)) / float32(other.Uses()+1)
	}
	s[rank.WithSpelledTags], s[rank.BestWithSpelledTag] = squash(all, 0.01), squash(best, 0.01)
	s[rank.WithWrittenTags] = squash(written, 0.01)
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

func (q *query) fillBayesSignals(s *rank.Signals, tag uint32, uses float32) (overlap float32) {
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
		overlap += together / uses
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
	return overlap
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
