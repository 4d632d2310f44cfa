package eval

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"text/tabwriter"
)

// A Table is rows of text under a header.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
}

// Print writes the table with its columns aligned.
func (t Table) Print(out io.Writer) error {
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(columns, "%s\n\n%s\n", t.Title, strings.Join(t.Header, "\t"))
	for _, row := range t.Rows {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	return columns.Flush()
}

// A Page is a report as one HTML file, which needs no script and no network.
type Page struct {
	Title  string
	Tables []Table
	Plots  []Plot
}

//go:embed page.html
var pageTemplate string

// HTML renders the page.
func (p Page) HTML() ([]byte, error) {
	var page bytes.Buffer
	err := template.Must(template.New("page").Parse(pageTemplate)).Execute(&page, p)
	return page.Bytes(), err
}

// Table lists each method's figures.
func (r Report) Table() Table {
	table := Table{
		Title:  fmt.Sprintf("Test-then-train on the last %d of %d posts", r.Tested, r.Posts),
		Header: []string{"method", "hit@1", "hit@3", "precision", "recall", "F", "posts/s"},
	}
	for _, m := range r.Results {
		table.Rows = append(table.Rows, strings.Fields(fmt.Sprintf("%s %.3f %.3f %.3f %.3f %.3f %.0f",
			m.Method, m.Hit1, m.Hit3, m.Precision, m.Recall, m.F, m.PostsPerSecond)))
	}
	return table
}

// Page draws the report.
func (r Report) Page(corpus string) Page {
	measures := Plot{Title: "Each method's measures", Bars: true, Labels: []string{"hit@1", "hit@3", "precision", "recall", "F"}}
	curve := Plot{Title: "hit@3 along the test, by posts tested"}
	for _, m := range r.Results {
		measures.Series = append(measures.Series, Series{m.Method, []float64{m.Hit1, m.Hit3, m.Precision, m.Recall, m.F}})
		curve.Series = append(curve.Series, Series{m.Method, m.Curve})
	}
	for i, points := 1, len(r.Results[0].Curve); i <= points; i++ {
		curve.Labels = append(curve.Labels, fmt.Sprint(r.Tested*i/points))
	}
	return Page{Title: "Hashtag suggestions on " + corpus, Tables: []Table{r.Table()}, Plots: []Plot{measures, curve}}
}
