package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hashlight/shared/rank"
	"hashlight/syncd/internal/eval"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/pretrain"
)

func init() { register(rankerCommand) }

func rankerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ranker FILE...",
		Short: "Fit the ranker's built-in weights, and measure what its signals add",
		Long: `Fit the ranker's built-in weights, and measure what its signals add.

Each FILE is a corpus of its own. Its last quarter, up to 10,000 posts, is never
learned, so that it stays fit for scoring. As much again is checked, and the rest trains.`,
		Example: "  syncd ranker a.jsonl.gz b.jsonl.gz -o shared/rank/builtin.weights",
		Args:    cobra.MinimumNArgs(1),
	}
	files, flags := bindFiles(cmd), cmd.Flags()
	output := flags.StringP("output", "o", "", "write the weights to this `file`")
	examples := flags.Int("examples", 60_000, "the most examples to take from a corpus")
	epochs := flags.Int("epochs", 4, "passes over the examples")
	ablate := flags.Bool("ablate", false, "also fit without each group of signals")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		corpora, err := readCorpora(cmd, files, paths)
		if err != nil {
			return err
		}
		var training []rank.Example
		var checks []pretrain.Set
		for i, corpus := range corpora {
			more, sets, err := pretrain.Collect(cmd.Context(), corpus, corpora[(i+1)%len(corpora)], *examples)
			if err != nil {
				return err
			}
			training, checks = append(training, more...), append(checks, sets...)
		}
		checks = slices.DeleteFunc(checks, func(set pretrain.Set) bool { return len(set.Examples) == 0 })
		groups := []*rank.Group{nil}
		for i := 0; *ablate && i < len(rank.Groups); i++ {
			groups = append(groups, &rank.Groups[i])
		}
		bar := newBar(cmd, "fitting", len(groups)**epochs)
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "signals\tchecked on\tposts\tamong candidates\thit@1\thit@3\tcalibration")
		for _, without := range groups {
			network, err := pretrain.Fit(cmd.Context(), training, *epochs, without, func() { bar.advance(1) })
			signals := "all"
			if without != nil {
				signals = "without " + without.Name
			} else if err == nil && *output != "" {
				err = os.WriteFile(*output, []byte(network.Encode()), 0o644)
			}
			if err != nil {
				return err
			}
			for _, set := range checks {
				s := pretrain.Check(network, set, without)
				fmt.Fprintf(table, "%s\t%s\t%d\t%.3f\t%.3f\t%.3f\t%.3f\n", signals, set.Name, len(set.Examples), s.Reach, s.Hit1, s.Hit3, s.Calibration)
			}
		}
		bar.finish()
		return table.Flush()
	}
	return cmd
}

func readCorpora(cmd *cobra.Command, files *files, paths []string) ([]pretrain.Corpus, error) {
	corpora := make([]pretrain.Corpus, len(paths))
	for i, path := range paths {
		corpus := &corpora[i]
		corpus.Name, _, _ = strings.Cut(filepath.Base(path), ".")
		err := files.prepare(cmd, []string{path}, eval.Distinct(func(entry learn.Entry) error {
			corpus.Entries = append(corpus.Entries, entry)
			return nil
		}))
		if err != nil {
			return nil, err
		}
	}
	return corpora, nil
}
