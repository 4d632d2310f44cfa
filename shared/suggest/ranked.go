package suggest

// The method Ranked: cheap evidence proposes hundreds of tags, the likeliest few dozen get all their
// signals, and the network orders those.

import (
	"math"
	"slices"

	"hashlight/shared/rank"
	"hashlight/shared/text"
)

// evidence is what the proposing stage gathered for one candidate.
type evidence struct {
	// promise decides who is shortlisted. Each source of candidates adds a share of about 1 in all.
	promise float32

	latestOfWords, recentOfWords, freshOfWords, freshWordsMet float32
	lastFreshWord                                             int32

	neighbors, closeNeighbors, freshNeighbors, recentNeighbors float32
	bestNeighbor, bestNeighborAge                              float32

	own, ownRecent, ownLatest, ownNeighbors, ownBestNeighbor, ownRecentNeighbors float32

	// phrase is one more than the index of the draft's phrase that spells the tag.
	phrase  int16
	acronym int16
}

// ranking is the working memory of Ranked.
type ranking struct {
	evidence []evidence // beside candidates
	// context holds the signals that all candidates share.
	context   rank.Signals
	shortlist []int32 // indexes of candidates
	signals   []rank.Signals
	merits    []float32

	logPosts    float32
	squaredNorm uint64 // the sum of the terms' worth
	rows        rowSums
	cosines     []float32
	// worths holds, by word id, the worth of the appraised words, and else 0. Rows repeat their words a lot.
	worths, appraised []uint32
	fetched           []uint32 // rows or tags
	totals            evidence
	phrases           []phrase
	spelled           []spelledTag
}

// gather returns a tag's evidence, making it a candidate if need be. The pointer is valid until the next call.
func (q *query) gather(tag uint32) *evidence {
	if slot := q.slotOfTag[tag]; slot != 0 {
		return &q.evidence[slot-1]
	}
	q.candidate(tag)
	q.evidence = append(q.evidence, evidence{})
	return &q.evidence[len(q.evidence)-1]
}

func (q *query) scoreRanked() {
	q.propose()
	network := q.engine.network()
	q.merits = network.AppendMerits(q.merits[:0], q.signals)
	if q.prefix != "" {
		q.shareOutCompletions()
	} else {
		network.Probabilities(q.merits)
	}
	for i, at := range q.shortlist {
		c := &q.candidates[at]
		c.score = max(float64(q.merits[i]), math.SmallestNonzeroFloat32)
		if q.Writer != nil && len(q.Writer.Dismissed) > 0 {
			// No corpus has dismissals to learn from, so each one simply divides the chance by four.
			c.score = math.Ldexp(c.score, -2*min(q.Writer.Dismissed[q.identity(c)], 16))
		}
	}
}

// propose fills the shortlist and its signals.
func (q *query) propose() {
	q.evidence, q.context, q.totals = q.evidence[:0], rank.Signals{}, evidence{}
	for _, word := range q.appraised {
		q.worths[word] = 0
	}
	q.worths, q.appraised = atLeast(q.worths, q.window.WordIDs()), q.appraised[:0]
	q.weighTerms()
	q.proposeFromWords()
	q.proposeFromNeighbors()
	q.proposeFromOwnPosts()
	q.clearWordWeights()
	q.proposeHotTags()
	q.proposeFromWrittenTags()
	q.proposeFromPhrases()
	if q.prefix != "" {
		q.proposeCompletions()
	}
	q.makeShortlist()
	q.fetchCounts()
	q.signals = q.signals[:0]
	for _, at := range q.shortlist {
		q.signals = append(q.signals, q.context)
		q.fillSignals(&q.signals[len(q.signals)-1], &q.candidates[at], &q.evidence[at])
	}
}

func (q *query) fetchCounts() {
	q.fetched = q.fetched[:0]
	for _, at := range q.shortlist {
		if c := &q.candidates[at]; c.coined == 0 {
			q.fetched = append(q.fetched, c.tag)
		}
	}
	q.window.FetchTags(q.fetched)
	for _, term := range q.terms {
		term.Tags.Fetch(q.fetched)
	}
}

// makeShortlist takes the most promising candidates. Those that tie for the last place all stay out,
// so that the order in which they were met cannot matter.
func (q *query) makeShortlist() {
	for _, tag := range q.writtenIDs {
		q.gather(tag).promise = 0
	}
	q.leaders.reset(max(shortlistLength, q.N+spareLeaders) + 1)
	for i := range q.evidence {
		q.leaders.offer(uint64(math.Float32bits(q.evidence[i].promise)))
	}
	bar := math.Float32frombits(uint32(q.leaders.least()))
	q.shortlist = q.shortlist[:0]
	for i := range q.evidence {
		if q.evidence[i].promise > bar {
			q.shortlist = append(q.shortlist, int32(i))
		}
	}
}

// Practice returns what the ranker would choose from for a request, marked by the tags that the post
// really got. It reuses the arrays of example.
func (e *Engine) Practice(request Request, tags []string, example rank.Example) rank.Example {
	q := e.begin(request)
	defer e.end(q)
	q.propose()
	identities := make([]string, len(tags))
	for i, tag := range tags {
		identities[i] = text.Identity(tag)
	}
	example = rank.Example{Candidates: append(example.Candidates[:0], q.signals...), Right: example.Right[:0]}
	for _, at := range q.shortlist {
		example.Right = append(example.Right, slices.Contains(identities, q.identity(&q.candidates[at])))
	}
	return example
}

func (e *Engine) network() *rank.Network {
	if e.Ranker == nil {
		return rank.BuiltIn()
	}
	return e.Ranker
}

// log2 is exact at powers of two and within 0.01 between them. Unlike math.Log2 it is the same on every
// platform, and a query needs a few thousand.
func log2(x float32) float32 {
	bits := math.Float32bits(x)
	fraction := float32(bits&(1<<23-1)) / (1 << 23)
	return float32(int32(bits>>23)-127) + fraction + float32(0.3466*fraction*(1-fraction))
}

// squash maps evidence from 0 to 1 onto the same range, spreading out what is above the floor.
func squash(evidence, floor float32) float32 { return log2(1+evidence/floor) / log2(1+1/floor) }
