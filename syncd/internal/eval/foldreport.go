package eval

import (
	"fmt"
	"slices"
	"strings"

	"hashlight/shared/suggest"
)

// Page lays the report out as the SKLDA paper's Tables 1 and 2, and draws their F-scores as its Figure 4 does.
func (r FoldReport) Page(corpus string) Page {
	page := Page{Title: "Cross-validation on " + corpus}
	scope := fmt.Sprintf("%d folds of %d posts", r.Folds, r.Posts)
	others := Table{Title: "Methods without topics, on " + scope, Header: []string{"method", "hit@3", "precision", "recall", "F"}}
	for _, m := range r.Results {
		if m.K == 0 {
			others.Rows = append(others.Rows, strings.Fields(fmt.Sprintf("%s %.3f %.3f %.3f %.3f", m.Method, m.Hit3, m.Precision, m.Recall, m.F)))
		}
	}
	if len(others.Rows) > 0 {
		page.Tables = append(page.Tables, others)
	}
	r.addGrid(&page, suggest.TH, "Top Hashtags", scope)
	r.addGrid(&page, suggest.TV, "Topic Vector", scope)
	return page
}

// addGrid adds a method's results, by K and by model. They come in that order.
func (r FoldReport) addGrid(page *Page, method suggest.Method, name, scope string) {
	table := Table{Title: name + ": precision, recall and F on " + scope, Header: []string{"K"}}
	plot := Plot{Title: name + ": F by the number of topics"}
	for _, m := range r.Results {
		if m.Method != method.String() {
			continue
		}
		if k := fmt.Sprint(m.K); !slices.Contains(plot.Labels, k) {
			plot.Labels, table.Rows = append(plot.Labels, k), append(table.Rows, []string{k})
		}
		if len(table.Rows) == 1 {
			table.Header, plot.Series = append(table.Header, m.Model), append(plot.Series, Series{Name: m.Model})
		}
		row := &table.Rows[len(table.Rows)-1]
		series := &plot.Series[len(*row)-1]
		*row = append(*row, fmt.Sprintf("%.3f %.3f %.3f", m.Precision, m.Recall, m.F))
		series.Values = append(series.Values, m.F)
	}
	if len(table.Rows) > 0 {
		page.Tables, page.Plots = append(page.Tables, table), append(page.Plots, plot)
	}
}
