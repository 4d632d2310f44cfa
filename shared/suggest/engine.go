// Package suggest chooses hashtags for a draft from a window of posts. Equal windows give equal answers,
// whatever their ids and on every platform: sums run in the draft's order, and ties break by tag identity.
package suggest

import (
	"cmp"
	"sync"

	"hashlight/shared/rank"
	"hashlight/shared/window"
)

// An Engine answers any number of requests at once, as long as nothing changes it or its window meanwhile.
type Engine struct {
	Window *window.Window
	// Ranker is the built-in one if nil.
	Ranker *rank.Network
	// Topics is nil for a model that has none.
	Topics *Topics
	// Moderate, if set, sees each tag before it is offered. It returns the tag to offer in its place,
	// or "" to leave it out.
	Moderate func(tag string) string

	queries sync.Pool
}

// Suggest answers a request.
func (e *Engine) Suggest(request Request) (Result, error) {
	if err := request.Check(); err != nil {
		return Result{}, err
	}
	request.N = cmp.Or(request.N, DefaultSuggestions)
	q := e.begin(request)
	defer e.end(q)
	if err := q.score(); err != nil {
		return Result{}, err
	}
	return Result{Suggestions: q.choose(), Completing: q.completing, Prefix: q.prefix}, nil
}

// score fills the query's candidates. It allocates nothing once the query's arrays have grown.
func (q *query) score() error {
	if q.isRanked() {
		q.scoreRanked()
		return nil
	}
	switch q.Method {
	case NB:
		q.scoreNB()
	case KNN:
		q.scoreKNN()
	case Hybrid:
		q.scoreHybrid()
	case TH, TV:
		return q.scoreTopics()
	}
	return nil
}

// A query is one request's working memory, which the next request reuses.
type query struct {
	Request
	engine *Engine
	window *window.Window
	draft
	ranking
	topicWork

	candidates []candidate
	// slotOfTag is, by tag id, one more than the tag's index in candidates; else 0.
	slotOfTag []int32
	// wordWeights is, by word id, what a shared word adds to a similarity. It is all zeros between uses.
	wordWeights []uint64
	neighbors   best
	leaders     best
}

type candidate struct {
	tag uint32
	// coined, in place of tag, is one more than the index of the phrase that makes a new tag.
	coined int16
	votes  uint16
	score  float64 // candidates at 0 are not offered
}

func (e *Engine) begin(request Request) *query {
	q, _ := e.queries.Get().(*query)
	if q == nil {
		q = new(query)
	}
	q.Request, q.engine, q.window = request, e, e.Window
	q.slotOfTag = atLeast(q.slotOfTag, e.Window.TagIDs())
	q.wordWeights = atLeast(q.wordWeights, e.Window.WordIDs())
	q.readDraft()
	return q
}

func (e *Engine) end(q *query) {
	q.dropCandidates()
	q.Request, q.window = Request{}, nil
	e.queries.Put(q)
}

func (q *query) dropCandidates() {
	for _, c := range q.candidates {
		if c.coined == 0 {
			q.slotOfTag[c.tag] = 0
		}
	}
	q.candidates = q.candidates[:0]
}

// candidate returns the tag's candidate, adding it if need be. The pointer is valid until the next call.
func (q *query) candidate(tag uint32) *candidate {
	if q.slotOfTag[tag] == 0 {
		q.candidates = append(q.candidates, candidate{tag: tag})
		q.slotOfTag[tag] = int32(len(q.candidates))
	}
	return &q.candidates[q.slotOfTag[tag]-1]
}

// atLeast returns zeros, with room to spare so that a growing dictionary seldom makes it allocate.
func atLeast[T any](zeros []T, length int) []T {
	if len(zeros) >= length {
		return zeros
	}
	return make([]T, length+length/4)
}
