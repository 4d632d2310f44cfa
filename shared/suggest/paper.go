package suggest

// This file is the recommenders of "Twitter Hash Tag Recommendation": its Algorithms 1 and 2, and their hybrid.

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	keyWords     = 3  // the words of highest IDF, which pick the rows to look at
	knnNeighbors = 10 // the paper names no K
	nbShare      = 0.4
	knnShare     = 0.6

	// A vote is larger by up to tieBreak for a nearer row. All of those together are less than one vote.
	wholeVote, tieBreak = 1000, 20

	// Similarities are summed as integers, so that the order of a row's words cannot change a tie.
	similarityUnit = 1 << 20
	// spareLeaders are kept beyond the number asked for, as some may be hidden or near-duplicates.
	spareLeaders = 8
)

// wordWeight is the paper's WORD_WEIGHT.
func wordWeight(word string) float64 {
	if strings.HasPrefix(word, "@") {
		return 3
	}
	return float64(10+utf8.RuneCountInString(word)) / 10
}

// tcor is the paper's Definition 2.
func (t term) tcor() float64 { return (1/t.MeanRowLength() + 1/float64(t.Tags.Len())) / 2 }

// splitTerms returns the key words and the others. Terms are sorted by falling IDF (Definition 3) already.
func (q *query) splitTerms() (keys, others []term) {
	at := min(keyWords, len(q.terms))
	return q.terms[:at], q.terms[at:]
}

// scoreNB is Algorithm 1: the sum over the words of P(tag | word) times the word's weight, here divided by
// the sum of the weights. Tags that cannot reach the lead, and have no votes, are left at 0.
func (q *query) scoreNB() {
	var allWeights, reach float64
	for _, term := range q.terms {
		allWeights += wordWeight(term.Text)
	}
	perUse := func(t term) float64 { return wordWeight(t.Text) / allWeights / float64(t.Uses()) }
	keys, others := q.splitTerms()
	for _, term := range keys {
		weight := perUse(term)
		for tag, count := range term.Tags.All() {
			q.candidate(tag).score += float64(weight * float64(count))
		}
	}
	var weights [maxTerms]float64
	for i, term := range others {
		weights[i] = perUse(term)
		reach += weights[i]
	}
	// Positive floats order as their bits do.
	q.leaders.reset(q.N + len(q.written) + spareLeaders)
	for i := range q.candidates {
		q.leaders.offer(math.Float64bits(q.candidates[i].score))
	}
	lead := math.Float64frombits(q.leaders.least())
	for i := range q.candidates {
		c := &q.candidates[i]
		// No word has met the tag more often than the tag was used.
		if c.votes == 0 && c.score+reach*float64(q.window.Tag(c.tag).Uses()) < lead {
			c.score = 0
			continue
		}
		for j, term := range others {
			c.score += float64(weights[j] * float64(term.Tags.Count(c.tag)))
		}
	}
}

// scoreKNN is Algorithm 2: a tag's score is the share of the nearest rows that have it.
func (q *query) scoreKNN() {
	allVotes := q.voteKNN()
	for i := range q.candidates {
		q.candidates[i].score = float64(q.candidates[i].votes) / allVotes
	}
}

// voteKNN lets the nearest rows vote. Of equally near rows, the newer counts.
func (q *query) voteKNN() (allVotes float64) {
	const seenBit = 1 << 40 // above any similarity
	for _, term := range q.terms {
		q.wordWeights[term.id] = uint64(math.Round(term.tcor() * wordWeight(term.Text) * similarityUnit))
	}
	q.neighbors.reset(knnNeighbors)
	first, weights := q.window.First(), q.wordWeights
	keys, _ := q.splitTerms()
	for _, key := range keys {
		for _, row := range slices.Backward(key.Rows()) {
			var similarity uint64
			for _, word := range q.window.RowWords(row) {
				similarity += weights[word]
			}
			if similarity < seenBit {
				q.neighbors.offer(similarity<<32 | uint64(row-first))
			}
		}
		weights[key.id] += seenBit
	}
	q.clearWordWeights()
	for _, neighbor := range q.neighbors.heap {
		vote := wholeVote + uint16(tieBreak*(neighbor>>32)/(slices.Max(q.neighbors.heap)>>32))
		allVotes += float64(vote)
		for _, tag := range q.window.RowTags(first + uint32(neighbor)) {
			q.candidate(tag).votes += vote
		}
	}
	return allVotes
}

// scoreHybrid blends the two scores. Adding 0.4 and 0.6 over two short lists, as the paper words it,
// would only ever return KNN's list.
func (q *query) scoreHybrid() {
	allVotes := q.voteKNN()
	q.scoreNB()
	for i := range q.candidates {
		c := &q.candidates[i]
		c.score = nbShare*c.score + knnShare*float64(c.votes)/allVotes
	}
}
