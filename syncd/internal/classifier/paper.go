package classifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"hashlight/syncd/internal/eval"
	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/wordnet"
)

// paperTrain is twice the paper's share of training posts, as labelled corpora are far smaller than its own.
const paperTrain = 0.1

// paperTables are the paper's tables of accuracy. The last learner of a stream is ours.
var paperTables = []struct {
	title    string
	mode     Mode
	learners []Learner
}{
	{"Table 3, batch", Batch, []Learner{Bayes, SVM, Neighbors}},
	{"Table 5, stream", Stream, []Learner{Bayes, Tree, AdaptiveTree, Linear}},
	{"Table 6, combined", Combined, []Learner{Bayes, Tree, AdaptiveTree, Linear}},
}

var paperRows = append(slices.Clone(features.PaperKinds), features.Rich)

// A Study is the paper's experiments under one kind of label.
type Study struct {
	Labels  Labelling `json:"labels"`
	Reports []Report  `json:"reports"`
	// Rivals are the rows of Table 4.
	Rivals []Rival `json:"rivals"`
}

// Studies are a corpus's, under each kind of label that it has.
type Studies []Study

// PaperSteps is what Progress adds up to in Reproduce, which counts tables' cells and not posts.
const PaperSteps = 2 * (3 + 4 + 4) * 5

// Reproduce runs the paper's experiments on the tagged posts: with labels from seed tags, as the paper has them, and
// with the posts' own labels if they have any. versus applies to the latter; seed labels take sports and
// entertainment against the rest, if the ontology has both. Of the options, only Ontology, K, Train and Progress count.
func Reproduce(ctx context.Context, posts []source.Post, versus []string, o Options, db *wordnet.Database) (studies Studies, err error) {
	o.Train = cmp.Or(o.Train, paperTrain)
	o = o.withDefaults()
	tasks := []Task{{Seeded: true, TaggedOnly: true}}
	if slices.Contains(o.Ontology.Classes, "sports") && slices.Contains(o.Ontology.Classes, "entertainment") {
		tasks[0].Versus = []string{"sports", "entertainment"}
	}
	if len(labelsOf(posts)) > 0 {
		tasks = append(tasks, Task{TaggedOnly: true, Versus: versus})
	} else if len(versus) > 0 {
		tasks[0].Versus = versus
	}
	for _, task := range tasks {
		labelled, labels, err := task.Label(posts, o.Ontology)
		if err != nil {
			return nil, err
		}
		study := Study{Labels: labels}
		if err := study.fillTables(ctx, labelled, o); err != nil {
			return nil, err
		}
		if study.Rivals, err = rivals(ctx, labelled, o, db); err != nil {
			return nil, err
		}
		studies = append(studies, study)
	}
	return studies, nil
}

func (s *Study) fillTables(ctx context.Context, posts []source.Post, o Options) error {
	for _, table := range paperTables {
		for _, kind := range paperRows {
			for _, learner := range table.learners {
				cell := Options{Mode: table.mode, Learner: learner, Features: kind, Ontology: o.Ontology, K: o.K}
				if table.mode != Stream {
					cell.Train = o.Train
				}
				run, err := Test(ctx, posts, cell)
				if err != nil {
					return err
				}
				s.Reports = append(s.Reports, run.Report(len(posts), s.Labels))
				run.Model, run.Predictions = nil, nil
				o.Progress(1)
			}
		}
	}
	return nil
}

// Cell returns the report of one of the tables' cells.
func (s Study) Cell(mode Mode, kind features.Kind, learner Learner) Report {
	return s.Reports[slices.IndexFunc(s.Reports, func(r Report) bool { return r.Mode == mode && r.Features == kind && r.Learner == learner })]
}

// Page draws the tables in the paper's order.
func (studies Studies) Page(corpus string) eval.Page {
	page := eval.Page{Title: "The Hybrid Hashtags experiments on " + corpus}
	for _, s := range studies {
		page.Tables = slices.Concat(page.Tables, []eval.Table{s.setting(), s.accuracies(0), s.rivalTable(), s.accuracies(1), s.accuracies(2), s.times()},
			s.Cell(Combined, features.Hybrid, Bayes).matrix("Confusion matrix of Table 6's hybrid features with nb"))
		page.Plots = append(page.Plots, s.plot())
	}
	return page
}

func (s Study) setting() eval.Table {
	batch := s.Cell(Batch, features.Hybrid, Bayes)
	table := eval.Table{
		Title:  fmt.Sprintf("With %s: %d tagged posts, of which the first %d are the batch", s.Labels.describe(), batch.Posts, batch.Batch),
		Header: []string{"class", "tested posts", "share"},
	}
	for _, class := range batch.Classes {
		table.Rows = append(table.Rows, []string{class.shown(), fmt.Sprint(class.Posts), figure(share(class.Posts, batch.Tested))})
	}
	return table
}

func (s Study) accuracies(index int) eval.Table {
	spec := paperTables[index]
	table := eval.Table{Title: spec.title + ": accuracy (macro-F1)", Header: []string{"features"}}
	for _, learner := range spec.learners {
		table.Header = append(table.Header, string(learner))
	}
	for _, kind := range paperRows {
		row := []string{string(kind)}
		for _, learner := range spec.learners {
			row = append(row, s.Cell(spec.mode, kind, learner).brief())
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (s Score) brief() string { return fmt.Sprintf("%.3f (%.3f)", s.Accuracy, s.MacroF1) }

func (s Study) rivalTable() eval.Table {
	table := eval.Table{Title: "Table 4, other ways to enrich tags, in batch with nb", Header: []string{"technique", "accuracy (macro-F1)"}}
	for _, rival := range s.Rivals {
		table.Rows = append(table.Rows, []string{rival.Technique, rival.brief()})
	}
	return table
}

func (s Study) times() eval.Table {
	table := eval.Table{Title: "Table 7, seconds for features and nb together", Header: []string{"features", "batch", "stream", "combined"}}
	for _, kind := range paperRows {
		row := []string{string(kind)}
		for _, mode := range Modes {
			row = append(row, figure(s.Cell(mode, kind, Bayes).Seconds))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (s Study) plot() eval.Plot {
	plot := eval.Plot{Title: "Macro-F1 of nb with " + s.Labels.describe(), Labels: []string{"batch", "stream", "combined"}, Bars: true}
	for _, kind := range paperRows {
		series := eval.Series{Name: string(kind)}
		for _, mode := range Modes {
			series.Values = append(series.Values, s.Cell(mode, kind, Bayes).MacroF1)
		}
		plot.Series = append(plot.Series, series)
	}
	return plot
}
