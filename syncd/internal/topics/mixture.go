package topics

import (
	"context"
	"math"
)

// sweepMixture gives each token a new topic by collapsed Gibbs sampling:
//
//	p(z = k) ∝ (n_dk + α)·φ_kw = Σ_{other tokens j of the post} [z_j = k]·φ_kw + α·φ_kw
//
// The first part is a sum over the post, and the column keeps the second summed.
func (s *sampler) sweepMixture(ctx context.Context) {
	alpha := float64(s.alpha)
	s.pass(ctx, func(w *worker, _ uint32, tokens []token) {
		for i, t := range tokens {
			w.fetch(s.z, tokens, i)
			w.resample(s.z[t.start:][:t.width], int(t.offset), alpha)
		}
	})
}

func (w *worker) resample(post []uint16, offset int, alpha float64) {
	old, phi := post[offset], &w.phi
	post[offset] = none
	// Most tokens stay where they are, so for now this one leaves only phi and the total.
	// The counts and the tree follow if it moves.
	kept := phi[old]
	if old != none {
		phi[old] = w.topics[old].phi(1)
	}
	total := w.total - float64(kept-phi[old])

	sum := float32(0)
	running := w.running[:len(post)/lanes]
	for i := range running {
		z := (*[lanes]uint16)(post[i*lanes:])
		running[i] = sum
		sum += (phi[z[0]] + phi[z[1]]) + (phi[z[2]] + phi[z[3]])
	}
	u := w.uniform() * (float64(sum) + alpha*total)
	topic := uint16(none)
	if u < float64(sum) {
		topic = pick(post, running, phi, float32(u))
	}

	phi[old] = kept
	if topic != old || topic == none {
		w.add(old, -1)
		if topic == none {
			topic = w.draw((u - float64(sum)) / alpha)
		}
		w.add(topic, 1)
	}
	post[offset] = topic
}

// pick returns the topic of the slot at which the running sum of phi passes u.
// It counts instead of branching, since no processor can predict a random draw.
// Once in millions of draws, rounding lands it on a slot that holds none.
func pick(post []uint16, running []float32, phi *[1 << 16]float32, u float32) uint16 {
	group := 0
	for _, before := range running[1:] {
		group += reached(u, before)
	}
	u -= running[group]
	z := (*[lanes]uint16)(post[group*lanes:])
	one := phi[z[0]]
	two := one + phi[z[1]]
	three := two + phi[z[2]]
	return z[(reached(u, one)+reached(u, two)+reached(u, three))%lanes]
}

// reached is 1 if u ≥ bound, and 0 otherwise.
func reached(u, bound float32) int { return int(^math.Float32bits(u-bound) >> 31) }
