// Package topics fits topic models to short posts: SKLDA, from "Semantic knowledge LDA with topic vector
// for recommending hashtags", and that paper's baselines. docs/topics.md derives the samplers.
package topics

import (
	"context"
	"errors"
	"math"
)

// ErrNoWords means that the corpus has nothing to make topics of.
var ErrNoWords = errors.New("the posts have no words to make topics of")

// Fit samples a model. It returns the context's error within a moment of its end.
func Fit(ctx context.Context, corpus *Corpus, options Options) (*Model, error) {
	m, err := begin(ctx, corpus, options)
	if err != nil {
		return nil, err
	}
	for sweep := range m.options.Sweeps {
		if m.sweep(ctx, sweep); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if options.Progress != nil {
			options.Progress(sweep+1, m.options.Sweeps)
		}
	}
	return m, nil
}

func begin(ctx context.Context, corpus *Corpus, options Options) (*Model, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	if corpus.words == 0 {
		return nil, ErrNoWords
	}
	// Slots are numbered in 32 bits.
	if len(corpus.ids)+lanes*corpus.Len() > math.MaxUint32 {
		return nil, errors.New("the posts have more than four billion words")
	}
	o := options.withDefaults()
	m := &Model{sampler: newSampler(vocabulary{corpus, o.Kind.trainsOnTags()}, o), options: o}
	if o.Kind.hasOneTopicAPost() {
		m.oneTopic = newOneTopic(m.sampler)
	}
	if o.Start != nil {
		m.startFrom(o.Start)
		m.recount(ctx)
	}
	switch {
	case o.WithoutXi:
	case o.Kind == SKLDAC:
		m.xi = newKnowledge(cooccurrences(ctx, m.grid))
	case o.Kind == SKLDAW:
		m.xi = newKnowledge(similarities(m.grid, o.WordNet))
	}
	return m, ctx.Err()
}

func (m *Model) sweep(ctx context.Context, number int) {
	m.alpha = float32(m.alphaAt(number) / float64(m.options.K))
	if m.oneTopic != nil {
		m.oneTopic.sweep(ctx)
		return
	}
	if m.xi != nil && number%sweepsPerPromotion == 0 {
		m.xi.update(m.sampler)
	}
	m.sweepMixture(ctx)
}

// alphaAt returns Σα for a sweep. A warm start is heated only as far as its posts are new.
func (m *Model) alphaAt(sweep int) float64 {
	if m.options.Alpha != 0 {
		return m.options.Alpha
	}
	heat := math.Sqrt(1-m.options.Known) * float64(m.options.Sweeps-1-sweep) / float64(m.options.Sweeps)
	return coldAlpha * math.Pow(hotAlpha/coldAlpha, heat)
}
