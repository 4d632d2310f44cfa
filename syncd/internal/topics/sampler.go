package topics

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
)

// tokensPerYield is under a millisecond's work. A fit takes all cores, and requests must not wait behind it.
const tokensPerYield = 8000

// A sampler is the state that all five models share: a topic for each token, and the sparse counts
// that follow from it.
type sampler struct {
	*grid
	z           []uint16  // by slot
	counts      [][]count // by term
	parts       []*part
	alpha, beta float32    // for each topic, and for each term
	xi          *knowledge // nil if the model has none
	workers     []*worker
}

// A part is a range of terms over which each topic has one distribution. TOMOHA has one for words and one
// for tags; the other models have one for all.
type part struct {
	from, to uint32
	terms    int       // V: those of the range that the corpus uses
	tokens   int       // with or without a topic
	sizes    []int32   // n_k
	promoted []float32 // by topic: all that ξ adds to its prior
}

type worker struct {
	column
	random  rand.PCG
	running [2*MaxPostTerms/lanes + 1]float32 // running sums over a post
	ahead   int                               // tokens whose posts are in the cache already
	fetched uint16                            // keeps the compiler from dropping those reads
}

// uniform returns a number in [0, 1).
func (w *worker) uniform() float64 { return float64(int64(w.random.Uint64()>>11)) / (1 << 53) }

func newSampler(v vocabulary, o Options) *sampler {
	s := &sampler{grid: newGrid(v, o.Threads), counts: make([][]count, v.size()), beta: float32(o.Beta)}
	s.z = slices.Repeat([]uint16{none}, s.slots)
	// A term never has more topics than tokens, so one arena holds every list for good.
	room := 0
	for _, frequency := range s.frequency {
		room += min(int(frequency), o.K)
	}
	arena := make([]count, room)
	for term, frequency := range s.frequency {
		n := min(int(frequency), o.K)
		s.counts[term], arena = arena[:0:n], arena[n:]
	}
	if o.Kind == TOMOHA && v.size() > v.words {
		s.parts = []*part{s.newPart(0, v.words, o.K), s.newPart(v.words, v.size(), o.K)}
	} else {
		s.parts = []*part{s.newPart(0, v.size(), o.K)}
	}
	for thread := range o.Threads {
		s.workers = append(s.workers, &worker{random: *rand.NewPCG(o.Seed, uint64(thread))})
	}
	return s
}

func (s *sampler) newPart(from, to, k int) *part {
	p := &part{from: uint32(from), to: uint32(to), sizes: make([]int32, k), promoted: make([]float32, k)}
	for _, frequency := range s.frequency[from:to] {
		p.terms += min(int(frequency), 1)
		p.tokens += int(frequency)
	}
	return p
}

// post returns the topics of a post's tokens.
func (s *sampler) post(i int) []uint16 { return s.z[s.starts[i]:][:s.length(i)] }

// A visitor gets some of a term's tokens, with the term in the worker's column.
type visitor func(w *worker, term uint32, tokens []token)

// pass visits every token once. Within a phase, a thread does not see how the others change the topics'
// sizes; every other count that it reads is current. A pass that is cancelled leaves the sampler unusable.
func (s *sampler) pass(ctx context.Context, visit visitor) {
	n := len(s.workers)
	for _, p := range s.parts {
		for phase := range n {
			inParallel(n, func(thread int) { s.visitCell(ctx, p, thread, (thread+phase)%n, visit) })
			for k, before := range p.sizes {
				for _, w := range s.workers {
					p.sizes[k] += w.topics[k].size - before
				}
			}
		}
	}
}

func (s *sampler) visitCell(ctx context.Context, p *part, thread, group int, visit visitor) {
	w, b := s.workers[thread], &s.blocks[thread]
	w.reset(p, s.beta)
	w.ahead = 0
	sinceYield := uint32(0)
	for _, term := range s.groups[group] {
		if b.counts[term] == 0 || term < p.from || term >= p.to {
			continue
		}
		if ctx.Err() != nil {
			return
		}
		if sinceYield += b.counts[term]; sinceYield > tokensPerYield {
			sinceYield = 0
			runtime.Gosched()
		}
		w.load(s.counts[term], s.xi.of(term))
		visit(w, term, b.of(term))
		s.counts[term] = w.unload(s.counts[term])
	}
}

// fetch is called for each token in turn. Now and then it reads the posts of the next few, so that their
// cache misses overlap.
func (w *worker) fetch(z []uint16, tokens []token, i int) {
	if w.ahead--; w.ahead < 0 {
		w.fetchBatch(z, tokens[i:cap(tokens)])
	}
}

func (w *worker) fetchBatch(z []uint16, tokens []token) {
	const batch = 64
	sum := uint16(0)
	for _, t := range tokens[:min(len(tokens), batch)] {
		sum += z[t.start] + z[t.last()]
	}
	w.fetched, w.ahead = sum, batch-1
}

// recount fills the empty counts from the topics in z.
func (s *sampler) recount(ctx context.Context) {
	s.pass(ctx, func(w *worker, _ uint32, tokens []token) {
		for _, t := range tokens {
			w.add(s.z[t.slot()], 1)
		}
	})
}
