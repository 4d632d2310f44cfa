package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/eval"
	"hashlight/syncd/internal/replay"
)

func init() { register(evalCommand) }

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval FILE...",
		Short: "Measure methods side by side",
		Long: `Measure methods side by side.

Each of the last posts is first a question, with its hashtags taken out, and is
then learned. Three tags are asked for. Repeated texts are dropped.`,
		Example: `  syncd eval posts.jsonl
  syncd eval posts.jsonl --method nb,knn,hybrid --stem --report report.html`,
		Args: cobra.MinimumNArgs(1),
	}
	options := eval.Options{Model: replay.Config{Profile: replay.Server}}
	files, flags, outputs := bindFiles(cmd), cmd.Flags(), bindReport(cmd)
	bindLearning(cmd, &options.Model.Learn)
	methods := flags.StringSlice("method", []string{"ranked", "nb", "knn", "hybrid"}, "any of "+methodUsage)
	flags.Var(&options.Model.Profile, "profile", profileUsage)
	flags.Var((*count)(&options.Tested), "test", "how many of the last posts to test (default: a fifth, and at most 10000)")
	flags.BoolVar(&options.Personal, "personal", false, "use each author's earlier posts, as their device would")
	flags.BoolVar(&options.Stem, "stem", false, "stem English words")
	flags.BoolVar(&options.KeepTags, "keep-tags", false, "keep hashtags in the question as words, which gives answers away")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		options.Methods = make([]suggest.Method, len(*methods))
		for i, name := range *methods {
			if err := options.Methods[i].Set(name); err != nil {
				return err
			}
		}
		if len(options.Methods) == 0 {
			return fmt.Errorf("--method needs at least one of %s", methodUsage)
		}
		return outputs.run(cmd, func() (any, eval.Page, error) {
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
		})
	}
	return cmd
}

func corpusName(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return strings.Join(names, ", ")
}
