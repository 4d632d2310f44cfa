package topics

import (
	"context"
	"math"
)

// A ballot weighs a few topics as the one topic of each post. A post has a candidate in each of its slots,
// so this costs what a sweep does, whatever K is.
type ballot struct {
	candidates []uint16  // by slot; none where there is no candidate
	scores     []float32 // by slot: log₂ p(the post's terms | the candidate)
}

// weigh fills the scores. A term's probability under topic k is φ_kw + floor(term), with the post's own
// tokens of that term left out of the topic in the post's last slot.
func (b *ballot) weigh(ctx context.Context, s *sampler, floor func(term uint32) float32) {
	clear(b.scores)
	s.pass(ctx, func(w *worker, term uint32, tokens []token) {
		least, phi := floor(term), &w.phi
		for i, t := range tokens {
			w.fetch(b.candidates, tokens, i)
			present := b.candidates[t.last()]
			kept := phi[present]
			if present != none {
				phi[present] = w.topics[present].phi(s.ownTokens(tokens, i, present))
			}
			scores := b.scores[t.start:][:t.width]
			for j, k := range b.candidates[t.start:][:len(scores)] {
				scores[j] += log2(phi[k] + least)
			}
			phi[present] = kept
		}
	})
}

// ownTokens counts the tokens in topic k that share a post with the i-th. They are next to it.
func (s *sampler) ownTokens(tokens []token, i int, k uint16) int32 {
	for i > 0 && tokens[i-1].start == tokens[i].start {
		i--
	}
	own := int32(0)
	for start := tokens[i].start; i < len(tokens) && tokens[i].start == start; i++ {
		if s.z[tokens[i].slot()] == k {
			own++
		}
	}
	return own
}

// log2 is within 0.008 of the logarithm: the float's exponent, and a parabola through its mantissa.
func log2(x float32) float32 {
	bits := int32(math.Float32bits(x))
	mantissa := float32(bits&(1<<23-1)) / (1 << 23)
	return float32(bits>>23-127) + mantissa*(1.3466-0.3466*mantissa)
}

// of returns a post's part of the ballot.
func (b *ballot) of(g *grid, post int) (candidates []uint16, scores []float32) {
	start, width := g.starts[post], g.width(post)
	return b.candidates[start:][:width], b.scores[start:][:width]
}
