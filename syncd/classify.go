package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"hashlight/shared/choice"
	"hashlight/syncd/internal/classifier"
	"hashlight/syncd/internal/eval"
	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/wordnet"
)

func init() { register(classifyCommand) }

// classifying is one call of the command.
type classifying struct {
	cmd     *cobra.Command
	files   *files
	outputs *reportFlags
	paths   []string

	options                 classifier.Options
	task                    classifier.Task
	ontologies              []string
	predictions, paper      bool
	save, model, wordnetDir string
}

func classifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "classify FILE...",
		Short: "Train, test and apply a topic classifier",
		Long: `Train, test and apply a topic classifier.

Labels come from the posts' label or, where there is none, from the seed tags of
the ontology. A post with neither is given a class, but is not learned or scored.`,
		Example: `  syncd classify posts.jsonl
  syncd classify posts.jsonl --mode stream --learner hat --features hybrid --ontology topics.yaml
  syncd classify posts.jsonl --train 1 --save topics.classifier
  syncd classify new.jsonl --model topics.classifier`,
		Args: cobra.MinimumNArgs(1),
	}
	c := &classifying{cmd: cmd, files: bindFiles(cmd), outputs: bindReport(cmd)}
	flags, o := cmd.Flags(), &c.options
	flags.StringVar((*string)(&o.Mode), "mode", "batch", "batch, stream (test-then-train) or combined (a batch, then a stream)")
	flags.StringVar((*string)(&o.Learner), "learner", "",
		"nb, linear, ht (Hoeffding tree), hat (adaptive tree), or in batch svm or knn (default svm in batch, else linear)")
	flags.StringVar((*string)(&o.Features), "features", "rich", choice.List(features.Kinds))
	flags.StringArrayVar(&c.ontologies, "ontology", nil,
		"a YAML `file` of topics, or general, sports or entertainment; repeat it to join several (default general)")
	flags.Var((*count)(&o.K), "k", "how many correlated tags each concept and each of its tags bring in (default 4)")
	flags.Float64Var(&o.Train, "train", 0, "the batch: a `share` of the posts up to 1, or their number (default 0.8, and 0.2 in combined mode)")
	flags.Var((*count)(&o.Folds), "folds", "cross-validate with this many folds")
	flags.BoolVar(&c.task.Seeded, "seed-labels", false, "label by seed tags, even where posts have labels")
	flags.BoolVar(&c.task.TaggedOnly, "tagged", false, "leave out the posts with no hashtag")
	flags.StringSliceVar(&c.task.Versus, "versus", nil, "take these `classes` as one, against the rest")
	flags.BoolVar(&c.predictions, "predictions", false, "print each tested post's id and class instead of the report")
	flags.StringVar(&c.save, "save", "", "write the trained classifier to a `file`")
	flags.StringVar(&c.model, "model", "", "print each post's id and class by the classifier in this `file`")
	flags.BoolVar(&c.paper, "paper", false, "rebuild Tables 3 to 7 of the Hybrid Hashtags paper")
	flags.StringVar(&c.wordnetDir, "wordnet", wordnet.DefaultDir, "WordNet's `folder`, for --paper")
	for flag, others := range map[string][]string{
		"model": {"mode", "learner", "features", "ontology", "k", "train", "folds", "seed-labels", "tagged", "versus", "save", "paper", "json", "report"},
		"paper": {"mode", "learner", "features", "folds", "seed-labels", "save", "predictions"},
		"folds": {"save"}, "predictions": {"report"},
	} {
		for _, other := range others {
			cmd.MarkFlagsMutuallyExclusive(flag, other)
		}
	}
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		c.paths = paths
		return c.run()
	}
	return cmd
}

func (c *classifying) run() (err error) {
	if c.model != "" {
		return c.apply()
	}
	if c.cmd.Flags().Changed("train") && c.options.Train == 0 {
		return errors.New("--train must be above 0; with no batch, use --mode stream")
	}
	if err := c.options.Check(); err != nil {
		return err
	}
	if c.options.Ontology, err = ontology.Load(c.ontologies...); err != nil {
		return err
	}
	if c.paper {
		return c.outputs.run(c.cmd, c.reproduce)
	}
	if c.predictions {
		report, err := c.test()
		if err != nil {
			return err
		}
		return c.print(func(yield func(classifier.Prediction) error) error {
			for _, prediction := range report.Predictions {
				if err := yield(prediction); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err = c.outputs.run(c.cmd, func() (any, eval.Page, error) {
		report, err := c.test()
		if err != nil {
			return nil, eval.Page{}, err
		}
		if report.Tested == 0 {
			return nil, eval.Page{}, errNothingTested
		}
		return report, report.Page(corpusName(c.paths)), nil
	})
	if errors.Is(err, errNothingTested) && c.save != "" {
		return nil
	}
	return err
}

var errNothingTested = errors.New("no post after the training set has a label to test against: " +
	"lower --train, or ask for --predictions")

// read gives a post with no id its number among the posts, so that its prediction can be told from the others.
func (c *classifying) read(yield func(source.Post) error) error {
	number := 0
	return c.files.read(c.cmd, c.paths, func(post source.Post) error {
		if number++; post.ID == "" {
			post.ID = strconv.Itoa(number)
		}
		return yield(post)
	})
}

func (c *classifying) readAll() (posts []source.Post, err error) {
	err = c.read(func(post source.Post) error {
		posts = append(posts, post)
		return nil
	})
	return posts, err
}

func (c *classifying) test() (report classifier.Report, err error) {
	var output *outputFile
	if c.save != "" {
		if output, err = createOutput(c.save); err != nil {
			return report, err
		}
		defer output.discard()
	}
	posts, err := c.readAll()
	if err != nil {
		return report, err
	}
	posts, labels, err := c.task.Label(posts, c.options.Ontology)
	if err != nil {
		return report, err
	}
	bar := newBar(c.cmd, "classifying", c.options.Steps(len(posts)))
	c.options.Progress = bar.advance
	run, err := classifier.Test(c.cmd.Context(), posts, c.options)
	if bar.finish(); err != nil {
		return report, err
	}
	if run.Unseen > 0 {
		fmt.Fprintf(c.cmd.ErrOrStderr(), "%d tested posts are of classes that the training set lacks; --folds or --mode stream would learn them\n", run.Unseen)
	}
	if output != nil {
		file, err := run.Model.Save()
		if err != nil {
			return report, err
		}
		if err := output.write(file); err != nil {
			return report, err
		}
		fmt.Fprintf(c.cmd.ErrOrStderr(), "wrote %s, %d bytes\n", c.save, len(file))
	}
	return run.Report(len(posts), labels), nil
}

func (c *classifying) apply() error {
	file, err := os.ReadFile(c.model)
	if err != nil {
		return err
	}
	model, err := classifier.Load(file)
	if err != nil {
		return fmt.Errorf("%s: %w", c.model, err)
	}
	if isTerminal(c.cmd.OutOrStdout()) {
		c.files.options.Progress = func(int64, int64) {} // a bar would be torn by the lines
	}
	return c.print(func(yield func(classifier.Prediction) error) error {
		return model.Apply(c.cmd.Context(), c.read, yield)
	})
}

func (c *classifying) print(each func(yield func(classifier.Prediction) error) error) error {
	out := bufio.NewWriter(c.cmd.OutOrStdout())
	lines := jsontext.NewEncoder(out)
	err := each(func(prediction classifier.Prediction) error { return json.MarshalEncode(lines, &prediction) })
	return errors.Join(err, out.Flush())
}

func (c *classifying) reproduce() (any, eval.Page, error) {
	db, err := wordnet.Load(c.wordnetDir)
	if err != nil {
		return nil, eval.Page{}, err
	}
	posts, err := c.readAll()
	if err != nil {
		return nil, eval.Page{}, err
	}
	bar := newBar(c.cmd, "classifying", classifier.PaperSteps)
	defer bar.finish()
	c.options.Progress = bar.advance
	studies, err := classifier.Reproduce(c.cmd.Context(), posts, c.task.Versus, c.options, db)
	return studies, studies.Page(corpusName(c.paths)), err
}
