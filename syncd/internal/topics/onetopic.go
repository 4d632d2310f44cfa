package topics

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// oneTopic samples TLDA and TOMOHA. A post has one topic, drawn from its author's mixture, and each of its
// words comes from that topic or from the background. Posts without an author share one mixture.
//
// Gibbs sampling would weigh all K topics for each post. Here each token proposes a topic in proportion
// to φ, and the post draws among those and its present one: nearly all of its posterior lies there.
type oneTopic struct {
	*sampler
	ballot
	topics   []uint16 // by post
	byAuthor []uint32 // posts
}

func newOneTopic(s *sampler) *oneTopic {
	o := &oneTopic{
		sampler: s, topics: slices.Repeat([]uint16{none}, s.Len()), byAuthor: make([]uint32, s.Len()),
		ballot: ballot{slices.Repeat([]uint16{none}, s.slots), make([]float32, s.slots)},
	}
	for post := range o.byAuthor {
		o.byAuthor[post] = uint32(post)
	}
	slices.SortFunc(o.byAuthor, func(a, b uint32) int { return cmp.Or(cmp.Compare(o.author(a), o.author(b)), cmp.Compare(a, b)) })
	return o
}

func (o *oneTopic) author(post uint32) uint32 { return o.posts[post].author }

func (o *oneTopic) sweep(ctx context.Context) {
	o.weigh(ctx, o.sampler, o.background())
	chosen, n := slices.Clone(o.topics), len(o.workers)
	inParallel(n, func(thread int) { o.choose(o.workers[thread], chosen, o.Len()*thread/n, o.Len()*(thread+1)/n) })
	o.topics = chosen
	o.settle(ctx)
}

// background returns, for a term, p(background)·φ_Bw / p(topic): what stands beside φ_kw once a token's
// source is summed out. Tags never come from the background.
func (o *oneTopic) background() func(term uint32) float32 {
	words := o.parts[0]
	inTopics := 0
	for _, size := range words.sizes {
		inTopics += int(size)
	}
	inBackground := float32(words.tokens - inTopics)
	scale := (inBackground + 1) / float32(inTopics+1) / (inBackground + o.beta*float32(words.terms))
	if inTopics == 0 {
		scale = 0
	}
	return func(term uint32) float32 {
		if int(term) >= o.words {
			return 0
		}
		others := o.frequency[term] - 1
		for _, n := range o.counts[term] {
			others -= min(n.tokens, others)
		}
		return scale * (float32(others) + o.beta)
	}
}

// choose draws a topic for some of the posts, in the order of their authors.
func (o *oneTopic) choose(w *worker, chosen []uint16, from, to int) {
	mixture := make([]float32, 1<<16) // the author's posts, by topic
	var posts []uint32
	for at := from; at < to; at++ {
		post := o.byAuthor[at]
		if at == from || o.author(post) != o.author(posts[0]) {
			for _, other := range posts {
				mixture[o.topics[other]] = 0
			}
			posts = o.postsBy(o.author(post))
			for _, other := range posts {
				mixture[o.topics[other]]++
			}
		}
		mixture[o.topics[post]]--
		chosen[post] = o.drawTopic(w, int(post), mixture)
		mixture[o.topics[post]]++
	}
}

func (o *oneTopic) postsBy(author uint32) []uint32 {
	search := func(author uint32) int {
		at, _ := slices.BinarySearchFunc(o.byAuthor, author, func(post, author uint32) int { return cmp.Compare(o.author(post), author) })
		return at
	}
	return o.byAuthor[search(author):search(author+1)]
}

// drawTopic draws from p(k) ∝ (n_uk + α)·p(the post's terms | k) over the post's distinct candidates.
func (o *oneTopic) drawTopic(w *worker, post int, mixture []float32) uint16 {
	const negligible = -20 // bits
	candidates, scores := o.of(o.grid, post)
	best := float32(math.Inf(-1))
	for j, k := range candidates {
		if k != none {
			scores[j] += log2(mixture[k] + o.alpha)
			best = max(best, scores[j])
		}
	}
	topic, total := uint16(none), 0.0
	for j, k := range candidates {
		if k == none || scores[j]-best < negligible || slices.Contains(candidates[:j], k) {
			continue
		}
		weight := math.Exp2(float64(scores[j] - best))
		if total += weight; w.uniform()*total < weight {
			topic = k
		}
	}
	// A post with no candidates has just arrived. It waits for its tokens' proposals, or keeps its warm start.
	if topic == none || candidates[len(candidates)-1] != o.topics[post] {
		topic = o.topics[post]
	}
	candidates[len(candidates)-1] = topic
	return topic
}

// settle moves each token to its post's topic or to the background, and has it propose a candidate.
func (o *oneTopic) settle(ctx context.Context) {
	background := o.background()
	o.pass(ctx, func(w *worker, term uint32, tokens []token) {
		elsewhere := float64(background(term))
		for i, t := range tokens {
			w.fetch(o.candidates, tokens, i)
			w.add(o.z[t.slot()], -1)
			o.candidates[t.slot()] = w.draw(w.uniform() * w.total)
			topic := o.candidates[t.last()]
			if w.uniform()*(elsewhere+float64(w.phi[topic])) < elsewhere {
				topic = none
			}
			w.add(topic, 1)
			o.z[t.slot()] = topic
		}
	})
}
