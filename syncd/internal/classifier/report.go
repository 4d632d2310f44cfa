package classifier

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"hashlight/syncd/internal/eval"
)

// widestMatrix is the most classes whose confusion matrix is drawn. The JSON has it for any number.
const widestMatrix = 40

// A Report is a run with its score.
type Report struct {
	*Run
	Labels Labelling `json:"labels"`
	Posts  int       `json:"posts"`
	Score
}

// Report scores a run over some posts.
func (r *Run) Report(posts int, labels Labelling) Report {
	return Report{r, labels, posts, Measure(r.Predictions)}
}

func (l Labelling) describe() string {
	if l == Seeded {
		return "labels from seed tags, which features with tags can see"
	}
	return "the posts' own labels"
}

func (r Report) protocol() string {
	switch {
	case r.Folds > 0:
		return fmt.Sprintf("%d-fold cross-validation on %d posts", r.Folds, r.Posts)
	case r.Mode == Batch:
		return fmt.Sprintf("Batch: the first %d of %d posts train, and the rest test", r.Batch, r.Posts)
	case r.Mode == Stream:
		return fmt.Sprintf("Stream: test-then-train on %d posts", r.Posts)
	case r.Mode == Combined:
		return fmt.Sprintf("Combined: the first %d of %d posts train, then test-then-train", r.Batch, r.Posts)
	}
	return fmt.Sprintf("A saved classifier on %d posts", r.Posts)
}

// Page draws the report.
func (r Report) Page(corpus string) eval.Page {
	summary := eval.Table{
		Title:  r.protocol() + "; " + r.Labels.describe(),
		Header: []string{"learner", "features", "tested", "accuracy", "macro-F1", "seconds"},
		Rows: [][]string{{
			string(r.Learner), string(r.Features), strconv.Itoa(r.Tested), figure(r.Accuracy), figure(r.MacroF1), figure(r.Seconds),
		}},
	}
	classes := eval.Table{Title: "By class", Header: []string{"class", "posts", "precision", "recall", "F1"}}
	for _, c := range r.Classes {
		classes.Rows = append(classes.Rows, []string{c.shown(), strconv.Itoa(c.Posts), figure(c.Precision), figure(c.Recall), figure(c.F1)})
	}
	curve := eval.Plot{Title: "Accuracy along the test, by posts tested", Series: []eval.Series{{Name: string(r.Learner), Values: r.Curve}}}
	for i := range r.Curve {
		curve.Labels = append(curve.Labels, strconv.Itoa(r.Tested*(i+1)/len(r.Curve)))
	}
	return eval.Page{
		Title: "Topic classification of " + corpus, Plots: []eval.Plot{curve},
		Tables: append([]eval.Table{summary, classes}, r.matrix("Confusion matrix")...),
	}
}

// matrix returns one table, or none if it would be too wide.
func (s Score) matrix(title string) []eval.Table {
	if len(s.Classes) > widestMatrix {
		return nil
	}
	table := eval.Table{Title: title + ": a row for each true class, a column for each predicted one", Header: []string{"class"}}
	for i, class := range s.Classes {
		table.Header = append(table.Header, strconv.Itoa(i+1))
		row := []string{fmt.Sprintf("%d %s", i+1, class.shown())}
		for _, predicted := range s.Classes {
			row = append(row, strconv.Itoa(class.Confusion[predicted.Name]))
		}
		table.Rows = append(table.Rows, row)
	}
	return []eval.Table{table}
}

// shown quotes a label that would break a table, or steer a terminal.
func (c ClassScore) shown() string {
	if strings.ContainsFunc(c.Name, unicode.IsControl) {
		return strconv.Quote(c.Name)
	}
	return c.Name
}

func figure(x float64) string { return fmt.Sprintf("%.3f", x) }
