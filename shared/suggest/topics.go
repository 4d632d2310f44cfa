package suggest

// This file is the recommenders of "Semantic knowledge LDA with topic vector for recommending hashtags".

import (
	"errors"
	"math"

	"hashlight/shared/topicvec"
)

// tvNeighbors is how many of the nearest posts vote.
const tvNeighbors = 20

var errNoTopics = errors.New("this model has no topics, which the methods th and tv need")

// NeedsTopics reports whether the method is one of these.
func (m Method) NeedsTopics() bool { return m == TH || m == TV }

// Topics is what the methods TH and TV need beside the window.
type Topics struct {
	// Index has the window's ids and row numbers.
	*topicvec.Index
	// Timeless keeps a post's age from counting, as in the paper.
	Timeless bool
}

// topicWork is their working memory.
type topicWork struct {
	wordIDs  []uint32
	inferrer topicvec.Inferrer
	search   topicvec.Search
}

func (q *query) scoreTopics() error {
	topics := q.engine.Topics
	if q.window.Len() == 0 {
		return nil
	} else if topics == nil {
		return errNoTopics
	}
	q.wordIDs = q.wordIDs[:0]
	for _, term := range q.terms {
		if term.Uses() > 0 { // else only the writer knows it
			q.wordIDs = append(q.wordIDs, term.id)
		}
	}
	vector := q.inferrer.Infer(topics.Table, q.wordIDs)
	if len(vector) == 0 {
		return nil
	}
	var allVotes float64
	if q.Method == TH {
		allVotes = q.voteTH(topics.Members(vector[0].Topic))
	} else {
		allVotes = q.voteTV(topics, vector)
	}
	for i := range q.candidates {
		q.candidates[i].score /= allVotes
	}
	return nil
}

// voteTH is Top Hashtags: each post of the draft's topic has one vote.
func (q *query) voteTH(members []uint32) (allVotes float64) {
	for _, row := range members {
		if q.window.Has(row) {
			allVotes += q.voteForTags(row, 1)
		}
	}
	return allVotes
}

// voteTV is Topic Vector: the nearest posts vote by their nearness, squared. Of equally near rows, the newer counts.
func (q *query) voteTV(topics *Topics, vector topicvec.Vector) (allVotes float64) {
	q.neighbors.reset(tvNeighbors)
	first, next, fades := q.window.First(), q.window.Next(), !topics.Timeless
	q.search.Cosines(topics.Index, vector, func(row, nearness uint32) uint32 {
		if fades {
			nearness = faded(nearness, next-row)
		}
		if key := uint64(nearness)<<32 | uint64(row-first); key > q.neighbors.least() && q.window.Has(row) {
			q.neighbors.insert(key)
		}
		return uint32(q.neighbors.least() >> 32)
	})
	for _, key := range q.neighbors.heap {
		// Whole numbers of this size add up exactly, in any order.
		nearness := float64(key>>40 + 1)
		allVotes += q.voteForTags(first+uint32(key), nearness*nearness)
	}
	return allVotes
}

// faded divides a cosine by the eighth root of a row's age, nearly: a float's bits are close to its logarithm.
func faded(cosine, age uint32) uint32 {
	const recent = 64 // rows that are about as fresh as the newest
	older := math.Float32bits(float32(age+recent)) - math.Float32bits(recent)
	return min(cosine, uint32(math.Float32frombits(math.Float32bits(float32(cosine|1))-older/8)))
}

func (q *query) voteForTags(row uint32, votes float64) float64 {
	for _, tag := range q.window.RowTags(row) {
		q.candidate(tag).score += votes
	}
	return votes
}
