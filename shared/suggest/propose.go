package suggest

import (
	"math"

	"hashlight/shared/rank"
	"hashlight/shared/window"
)

// Ages, in rows, at which a row's vote has fallen to half.
const (
	freshAge  = 300
	recentAge = 6000
)

func fade(age uint32, halfAt float32) float32 { return halfAt / (halfAt + float32(age)) }

// rarity is a word's IDF, in bits.
func (q *query) rarity(uses int) float32 { return q.logPosts - log2(float32(uses)+0.5) }

// weighTerms gives the terms weights that add up to 1, and puts their worth in wordWeights.
func (q *query) weighTerms() {
	q.logPosts = log2(float32(q.window.Len()) + 2)
	q.squaredNorm = 0
	for i := range q.terms {
		term := &q.terms[i]
		term.rarity = q.rarity(term.Uses())
		q.wordWeights[term.id] = q.worth(term.Word)
		q.squaredNorm += q.wordWeights[term.id]
	}
	for i := range q.terms {
		q.terms[i].weight = float32(q.wordWeights[q.terms[i].id]) / float32(q.squaredNorm)
	}
	q.context[rank.DraftWords] = log2(1+float32(len(q.terms))) / 4
	q.context[rank.ModelSize] = q.logPosts / 16
	if len(q.terms) > 0 {
		q.context[rank.DraftRarity] = q.terms[0].rarity / q.logPosts
	}
}

// worth stands in for a word's squared IDF: its rarity, times the bits that it tells of a post's tags. It is in
// fixed point, so that sums over a row's words do not depend on their order.
func (q *query) worth(word *window.Word) uint64 {
	const focusByChance = 0.001
	return uint64(int64(q.rarity(word.Uses())*log2(1+word.Focus()/focusByChance)*256)) + 1
}

func newest(rows []uint32, most int) []uint32 { return rows[max(0, len(rows)-most):] }

// newestWithin gives a term its part of a budget of rows, by its weight.
func (t *term) newestWithin(budget int) []uint32 {
	return newest(t.Rows(), min(int(t.weight*float32(budget))+1, budget/4))
}

// proposeFromWords lets each word's newest rows vote, and all rows of a word that has few tags.
func (q *query) proposeFromWords() {
	now := q.window.Next()
	for i, term := range q.terms {
		rows := term.newestWithin(votingRows)
		q.window.FetchRows(rows)
		var freshMass float32
		for _, number := range rows {
			freshMass += fade(now-number, freshAge)
		}
		perRecent, perFresh := term.weight/float32(len(rows)+2), term.weight/(freshMass+1)
		for j, number := range rows {
			back := float32(len(rows) - j)
			latest, fresh := term.weight*3/((back+2)*(back+3)), fade(now-number, freshAge)*perFresh
			promise := latest + perRecent + fresh
			for _, tag := range q.window.RowTags(number) {
				e := q.gather(tag)
				e.promise += promise
				e.latestOfWords += latest
				e.recentOfWords += perRecent
				e.freshOfWords += fresh
				if now-number < 4*freshAge && e.lastFreshWord != int32(i+1) {
					e.freshWordsMet, e.lastFreshWord = e.freshWordsMet+term.weight, int32(i+1)
				}
			}
		}
		if term.Uses() > len(rows) && term.Tags.Len() <= smallTally {
			for tag, count := range term.Tags.All() {
				q.gather(tag).promise += term.weight * float32(count) / float32(term.Uses())
			}
		}
	}
}

// proposeFromNeighbors lets the rows vote that are nearest by the cosine of their words' worth. They are found through each
// word's newest postings, and then measured exactly.
func (q *query) proposeFromNeighbors() {
	now := q.window.Next()
	q.rows.reset(scannedRows + len(q.terms))
	for _, term := range q.terms {
		q.rows.add(term.newestWithin(scannedRows), now, uint32(q.wordWeights[term.id]))
	}
	q.neighbors.reset(nearestRows)
	q.rows.offerTo(&q.neighbors)
	q.cosines, q.fetched = q.cosines[:0], q.fetched[:0]
	for _, key := range q.neighbors.heap {
		q.fetched = append(q.fetched, now-^uint32(key))
	}
	q.window.FetchRows(q.fetched)
	q.window.FetchWords(q.fetched)
	total := &q.totals
	for _, key := range q.neighbors.heap {
		age := ^uint32(key)
		cosine := q.cosine(q.window.RowWords(now - age))
		q.cosines = append(q.cosines, cosine)
		total.addNeighbor(cosine, age)
	}
	for i, key := range q.neighbors.heap {
		age, vote := ^uint32(key), q.cosines[i]*q.cosines[i]
		promise := vote/total.neighbors + vote*fade(age, recentAge)/total.recentNeighbors
		for _, tag := range q.window.RowTags(now - age) {
			e := q.gather(tag)
			e.promise += promise
			e.addNeighbor(q.cosines[i], age)
		}
	}
	q.context[rank.NearestRow] = total.bestNeighbor
	q.context[rank.NeighborMass] = log2(1+total.neighbors) / 3
	q.context[rank.FreshNeighborMass] = squash(total.freshNeighbors, 0.01)
}

func (e *evidence) addNeighbor(cosine float32, age uint32) {
	vote := cosine * cosine
	e.neighbors += vote
	e.closeNeighbors += vote * vote * vote
	e.freshNeighbors += vote * fade(age, freshAge)
	e.recentNeighbors += vote * fade(age, recentAge)
	if cosine > e.bestNeighbor || cosine == e.bestNeighbor && float32(age) < e.bestNeighborAge {
		e.bestNeighbor, e.bestNeighborAge = cosine, float32(age)
	}
}

func (q *query) cosine(words []uint32) float32 {
	var shared, norm uint64
	for _, word := range words {
		shared += q.wordWeights[word]
	}
	if shared == 0 {
		return 0
	}
	for _, word := range words {
		if q.worths[word] == 0 {
			q.worths[word], q.appraised = uint32(q.worth(q.window.Word(word))), append(q.appraised, word)
		}
		norm += uint64(q.worths[word])
	}
	return float32(float64(shared) / math.Sqrt(float64(norm)*float64(q.squaredNorm)))
}

// proposeFromOwnPosts lets the writer's posts vote: all alike, the newer more, and the nearer more.
func (q *query) proposeFromOwnPosts() {
	if q.Writer == nil || len(q.Writer.Posts) == 0 {
		return
	}
	total := &q.totals
	q.cosines = q.cosines[:0]
	for back, post := range q.Writer.Posts {
		q.cosines = append(q.cosines, q.cosine(post.Words))
		total.addOwn(q.cosines[back], uint32(back))
	}
	for back, post := range q.Writer.Posts {
		cosine := q.cosines[back]
		promise := ownRecency(uint32(back))/total.ownRecent + cosine*cosine*cosine/(total.ownNeighbors+1e-3)
		for _, tag := range post.Tags {
			e := q.gather(tag)
			e.promise += promise
			e.addOwn(cosine, uint32(back))
		}
	}
	q.context[rank.OwnPosts] = log2(1+total.own) / 8
}

func ownRecency(back uint32) float32 { return fade(back, 16) * fade(back, 16) }

func (e *evidence) addOwn(cosine float32, back uint32) {
	e.own++
	e.ownRecent += ownRecency(back)
	e.ownLatest = max(e.ownLatest, fade(back, 1))
	e.ownNeighbors += cosine * cosine * cosine
	e.ownBestNeighbor = max(e.ownBestNeighbor, cosine)
	e.ownRecentNeighbors += cosine * ownRecency(back)
}

// proposeHotTags offers what the newest rows have, whatever their words.
func (q *query) proposeHotTags() {
	for age := uint32(1); age <= uint32(min(hotRows, q.window.Span())); age++ {
		for _, tag := range q.window.RowTags(q.window.Next() - age) {
			q.gather(tag).promise += 0.3 / hotRows * (1 + fade(age, 8))
		}
	}
}

func (q *query) proposeFromWrittenTags() {
	for _, written := range q.writtenIDs {
		q.proposeCompanions(written, 2)
	}
	q.context[rank.WrittenTags] = min(float32(len(q.written)), 1)
}

// proposeCompanions offers what came with a tag in its newest rows.
func (q *query) proposeCompanions(of uint32, promise float32) {
	rows := newest(q.window.Tag(of).Rows(), companionRows)
	q.window.FetchRows(rows)
	for _, number := range rows {
		for _, tag := range q.window.RowTags(number) {
			if tag != of {
				q.gather(tag).promise += promise / float32(len(rows)+1)
			}
		}
	}
}
