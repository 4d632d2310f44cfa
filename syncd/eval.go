package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/eval"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/replay"
	"hashlight/syncd/internal/topics"
)

func init() { register(evalCommand) }

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval FILE...",
		Short: "Measure methods side by side",
		Long: `Measure methods side by side.

Each of the last posts is first a question, with its hashtags taken out, and is
then learned. Three tags are asked for. Repeated texts are dropped.

With --folds the posts are dealt into folds at random instead, and each fold is
tested on a model of the others. By default that compares th and tv on all five
topic models, with 250, 1000 and 4000 topics.`,
		Example: `  syncd eval posts.jsonl
  syncd eval posts.jsonl --method nb,knn,hybrid --stem --report report.html
  syncd eval posts.jsonl --folds 5 --model sklda-c,lda --k 100,400`,
		Args: cobra.MinimumNArgs(1),
	}
	options := eval.FoldOptions{Options: eval.Options{Model: replay.Config{Profile: replay.Server}}}
	files, flags, outputs := bindFiles(cmd), cmd.Flags(), bindReport(cmd)
	bindLearning(cmd, &options.Model.Learn)
	methods := flags.StringSlice("method", nil, "any of "+methodUsage+" (default ranked,nb,knn,hybrid)")
	kinds := flags.StringSlice("model", nil, "the topic model behind th and tv, or several with --folds: "+topicModelUsage)
	flags.IntSliceVar(&options.Ks, "k", nil, "how many topics, or several numbers with --folds")
	bindTopicSource(cmd, &options.Model.Learn.Topics, func() bool {
		usesAll := options.Folds > 0 && len(*kinds) == 0 && (len(*methods) == 0 || slices.Contains(*methods, "th") || slices.Contains(*methods, "tv"))
		return usesAll || slices.Contains(*kinds, topics.SKLDAW.String())
	})
	flags.Var((*count)(&options.Folds), "folds", "cross-validate with this many folds")
	flags.Var(&options.Model.Profile, "profile", profileUsage)
	flags.Var((*count)(&options.Tested), "test", "how many of the last posts to test (default: a fifth, and at most 10000), or of each fold")
	flags.BoolVar(&options.Personal, "personal", false, "use each author's earlier posts, as their device would")
	flags.BoolVar(&options.Stem, "stem", false, "stem English words")
	flags.BoolVar(&options.KeepTags, "keep-tags", false, "keep hashtags in the question as words, which gives answers away")
	cmd.MarkFlagsMutuallyExclusive("folds", "profile")
	cmd.MarkFlagsMutuallyExclusive("folds", "topic-posts")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := completeEval(&options, *methods, *kinds); err != nil {
			return err
		}
		return outputs.run(cmd, func() (any, eval.Page, error) {
			if options.Folds > 0 {
				return crossValidate(cmd, files, paths, options)
			}
			return testThenTrain(cmd, files, paths, options.Options)
		})
	}
	return cmd
}

// completeEval parses the lists, and fills in the defaults, which depend on --folds.
func completeEval(o *eval.FoldOptions, methods, kinds []string) error {
	o.Methods, o.Kinds = make([]suggest.Method, len(methods)), make([]topics.Kind, len(kinds))
	var problems []error
	for i, name := range methods {
		problems = append(problems, o.Methods[i].Set(name))
	}
	for i, name := range kinds {
		problems = append(problems, o.Kinds[i].Set(name))
	}
	slices.Sort(o.Ks)
	if o.Ks = slices.Compact(o.Ks); len(o.Ks) > 0 && (o.Ks[0] < 1 || slices.Max(o.Ks) > topics.MaxK) {
		problems = append(problems, fmt.Errorf("--k must be from 1 to %d", topics.MaxK))
	}
	if o.Folds > 0 {
		o.Methods, o.Kinds, o.Ks = orElse(o.Methods, suggest.TH, suggest.TV), orElse(o.Kinds, topics.Kinds...), orElse(o.Ks, 250, 1000, 4000)
	} else {
		if len(o.Kinds) > 1 || len(o.Ks) > 1 {
			problems = append(problems, errors.New("several values of --model or --k need --folds"))
		}
		o.Methods = orElse(o.Methods, suggest.Ranked, suggest.NB, suggest.KNN, suggest.Hybrid)
		o.Model.Learn.Topics.Kind, o.Model.Learn.Topics.K = orElse(o.Kinds, topics.SKLDAC)[0], orElse(o.Ks, 0)[0]
	}
	return errors.Join(problems...)
}

func orElse[T any](given []T, defaults ...T) []T {
	if len(given) > 0 {
		return given
	}
	return defaults
}

func testThenTrain(cmd *cobra.Command, files *files, paths []string, options eval.Options) (any, eval.Page, error) {
	test := eval.NewTestThenTrain(options)
	if err := files.prepare(cmd, paths, eval.Distinct(test.Add)); err != nil {
		return nil, eval.Page{}, err
	}
	bar := newBar(cmd, "testing", test.Tested())
	defer bar.finish()
	report, err := test.Finish(cmd.Context(), bar.advance)
	if err != nil {
		return nil, eval.Page{}, err
	}
	return report, report.Page(corpusName(paths)), nil
}

func crossValidate(cmd *cobra.Command, files *files, paths []string, options eval.FoldOptions) (any, eval.Page, error) {
	var entries []learn.Entry
	if err := files.prepare(cmd, paths, eval.Distinct(func(entry learn.Entry) error {
		entries = append(entries, entry)
		return nil
	})); err != nil {
		return nil, eval.Page{}, err
	}
	bar := newBar(cmd, "cross-validating", options.Steps())
	defer bar.finish()
	report, err := eval.CrossValidate(cmd.Context(), entries, options, bar.advance)
	return report, report.Page(corpusName(paths)), err
}

func corpusName(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return strings.Join(names, ", ")
}
