package eval

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/topics"
)

// FoldOptions say what to cross-validate. The methods th and tv are tried on each of the Kinds, at each of the Ks.
type FoldOptions struct {
	Options
	Folds int
	Kinds []topics.Kind
	Ks    []int
}

// A FoldReport is the outcome of a cross-validation.
type FoldReport struct {
	Posts   int          `json:"posts"`
	Folds   int          `json:"folds"`
	Results []FoldResult `json:"results"`
}

// A FoldResult pools the tests of all folds. Model and K are set for the methods that use topics.
type FoldResult struct {
	Method string `json:"method"`
	Model  string `json:"model,omitempty"`
	K      int    `json:"k,omitzero"`
	Metrics
}

// A setting is one way to fit topics, or none if k is 0, and the methods that are tried on it.
type setting struct {
	kind    topics.Kind
	k       int
	methods []suggest.Method
	tallies []Tally
}

func (o FoldOptions) settings() (settings []setting) {
	add := func(kind topics.Kind, k int) {
		methods := slices.DeleteFunc(slices.Clone(o.Methods), func(m suggest.Method) bool { return m.NeedsTopics() != (k > 0) })
		if len(methods) > 0 {
			settings = append(settings, setting{kind, k, methods, make([]Tally, len(methods))})
		}
	}
	add(0, 0)
	for _, k := range o.Ks {
		for _, kind := range o.Kinds {
			add(kind, k)
		}
	}
	return settings
}

// Steps is how often CrossValidate reports progress.
func (o FoldOptions) Steps() int { return o.Folds * len(o.settings()) }

// CrossValidate deals the posts into folds at random, and tests each fold on a model of the others.
func CrossValidate(ctx context.Context, entries []learn.Entry, options FoldOptions, progress func(steps int)) (FoldReport, error) {
	if options.Folds < 2 || options.Folds > len(entries) {
		return FoldReport{}, fmt.Errorf("there must be from 2 folds to one for each of the %d distinct posts with a hashtag, and not %d", len(entries), options.Folds)
	}
	settings, places := options.settings(), rand.New(rand.NewPCG(0, 0)).Perm(len(entries))
	config := options.Model.Learn
	config.FixedRanker = !slices.Contains(options.Methods, suggest.Ranked)
	// The tested posts are no newer than the learned ones, so age says nothing here.
	config.Topics.Inline, config.Topics.Timeless, config.Topics.Posts = false, true, len(entries)
	for fold := range options.Folds {
		learner := learn.New(config)
		var tested []learn.Entry
		for i, entry := range entries {
			if places[i]%options.Folds != fold {
				learner.Learn(options.apply(entry))
			} else if options.Tested == 0 || places[i]/options.Folds < options.Tested {
				tested = append(tested, entry)
			}
		}
		for _, s := range settings {
			if err := s.try(ctx, learner, config.Topics, tested, options.Options); err != nil {
				return FoldReport{}, err
			}
			progress(1)
		}
	}
	report := FoldReport{Posts: len(entries), Folds: options.Folds}
	for _, s := range settings {
		for m, method := range s.methods {
			result := FoldResult{Method: method.String(), K: s.k, Metrics: s.tallies[m].Metrics()}
			if s.k > 0 {
				result.Model = s.kind.String()
			}
			report.Results = append(report.Results, result)
		}
	}
	return report, nil
}

func (s setting) try(ctx context.Context, learner *learn.Learner, config learn.TopicConfig, tested []learn.Entry, options Options) error {
	if s.k > 0 {
		config.Kind, config.K = s.kind, s.k
		learner.ResetTopics(config)
		if err := learner.FitTopics(ctx, nil); err != nil {
			return err
		}
	}
	for m, method := range s.methods {
		results, err := askAll(ctx, learner, method, tested, options)
		if err != nil {
			return err
		}
		for i, result := range results {
			s.tallies[m].Add(result.Suggestions, tested[i].Tags)
		}
	}
	return nil
}

func askAll(ctx context.Context, learner *learn.Learner, method suggest.Method, tested []learn.Entry, options Options) ([]suggest.Result, error) {
	results, threads := make([]suggest.Result, len(tested)), runtime.GOMAXPROCS(0)
	var askers errgroup.Group
	for thread := range threads {
		askers.Go(func() (err error) {
			for i := thread; i < len(tested) && err == nil; i += threads {
				if err = ctx.Err(); err == nil {
					results[i], err = learner.Suggest(options.question(tested[i], method))
				}
			}
			return err
		})
	}
	return results, askers.Wait()
}
