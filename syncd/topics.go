package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"hashlight/shared/text"
	"hashlight/syncd/internal/eval"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/topics"
)

func init() { register(topicsCommand) }

func topicsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "topics FILE...",
		Short: "Find the topics of some posts",
		Long: `Find the topics of some posts, with or without hashtags.

Each topic is shown with its posts, words, tags and coherence, which is 1 if its
words always come together and 0 if they do so only by chance.`,
		Example: `  syncd topics posts.jsonl --k 50
  syncd topics posts.jsonl --model tlda --k 200 --assign`,
		Args: cobra.MinimumNArgs(1),
	}
	options := topics.Options{Sweeps: topics.DefaultSweeps}
	files, flags, outputs, loadWordNet := bindFiles(cmd), cmd.Flags(), bindReport(cmd), bindWordNet(cmd)
	flags.Var(&options.Kind, "model", topicModelUsage)
	flags.Var((*count)(&options.K), "k", "how many topics (default: the square root of the number of posts)")
	flags.Var((*count)(&options.Sweeps), "sweeps", "how often each word is sampled")
	flags.Float64Var(&options.Alpha, "alpha", 0, "the sum of α over the topics (default: falling from 50 to 1)")
	flags.Float64Var(&options.Beta, "beta", 0, "β, for each word (default: 10/k, and at most 0.1)")
	flags.Var((*count)(&options.Threads), "threads", "how many cores to use (default: all)")
	flags.Uint64Var(&options.Seed, "seed", 0, "with the threads, fixes the result")
	flags.BoolVar(&options.WithoutXi, "no-xi", false, "switch off SKLDA's word similarities")
	assign := flags.Bool("assign", false, `print {"id","topic"} for each post instead`)
	cmd.MarkFlagsMutuallyExclusive("assign", "report")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if options.Kind == topics.SKLDAW {
			options.WordNet, err = loadWordNet()
		}
		if err = cmp.Or(err, options.Check()); err != nil {
			return err
		}
		if *assign {
			return assignTopics(cmd, files, paths, options)
		}
		return outputs.run(cmd, func() (any, eval.Page, error) {
			model, err := fitFiles(cmd, files, paths, options, func(string) {})
			if err != nil {
				return nil, eval.Page{}, err
			}
			found, err := model.Describe(cmd.Context())
			page := eval.Page{Title: "The topics of " + corpusName(paths), Tables: []eval.Table{topicTable(found, options.Kind, model.Len())}}
			return map[string][]topics.Topic{"topics": found}, page, err
		})
	}
	return cmd
}

func fitFiles(cmd *cobra.Command, files *files, paths []string, options topics.Options, seeID func(string)) (model *topics.Model, err error) {
	type tokenized struct {
		source.Post
		words []string
	}
	var posts topics.Builder
	err = source.Prepare(cmd.Context(),
		func(each func(source.Post) error) error { return files.read(cmd, paths, each) },
		func(post source.Post) tokenized { return tokenized{post, text.Words(post.Text)} },
		func(post tokenized) error {
			posts.AddText(post.words, post.Tags, post.Author)
			seeID(post.ID)
			return nil
		})
	if err != nil {
		return nil, err
	}
	options.K = cmp.Or(options.K, int(math.Ceil(math.Sqrt(float64(posts.Len())))))
	err = withSweepBar(cmd, func(progress func(done, total int)) error {
		options.Progress = progress
		model, err = topics.Fit(cmd.Context(), &posts.Corpus, options)
		return err
	})
	return model, err
}

func assignTopics(cmd *cobra.Command, files *files, paths []string, options topics.Options) error {
	type assignment struct {
		ID    string `json:"id"`
		Topic uint16 `json:"topic"`
	}
	var ids []string
	model, err := fitFiles(cmd, files, paths, options, func(id string) { ids = append(ids, strings.Clone(id)) })
	if err != nil {
		return err
	}
	assigned, err := model.Assign(cmd.Context())
	out := bufio.NewWriter(cmd.OutOrStdout())
	lines := jsontext.NewEncoder(out)
	for post := 0; post < len(ids) && err == nil; post++ {
		err = json.MarshalEncode(lines, assignment{ids[post], assigned[post]})
	}
	return errors.Join(err, out.Flush())
}

func topicTable(found []topics.Topic, kind topics.Kind, posts int) eval.Table {
	table := eval.Table{
		Title:  fmt.Sprintf("%d topics of %d posts, by %s", len(found), posts, kind),
		Header: []string{"topic", "posts", "coherence", "words and tags"},
	}
	for _, topic := range found {
		terms := strings.Join(append([]string{strings.Join(topic.Words, " ")}, topic.Tags...), " #")
		table.Rows = append(table.Rows, []string{fmt.Sprint(topic.ID), fmt.Sprint(topic.Posts), fmt.Sprintf("%.2f", topic.Coherence), terms})
	}
	return table
}
