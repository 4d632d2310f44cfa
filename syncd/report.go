package main

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"hashlight/syncd/internal/eval"
)

// reportFlags say in which forms a command gives its measurements.
type reportFlags struct {
	asJSON bool
	path   string
}

func bindReport(cmd *cobra.Command) *reportFlags {
	r := new(reportFlags)
	cmd.Flags().BoolVar(&r.asJSON, "json", false, "print JSON instead of tables")
	cmd.Flags().StringVar(&r.path, "report", "", "also write an HTML `file` with plots")
	return r
}

// run prints what measure returns: its figures as JSON, or else its page's tables.
func (r *reportFlags) run(cmd *cobra.Command, measure func() (figures any, page eval.Page, err error)) (err error) {
	var output *outputFile
	if r.path != "" {
		if output, err = createOutput(r.path); err != nil {
			return err
		}
		defer output.discard()
	}
	figures, page, err := measure()
	if err != nil {
		return err
	}
	// The file comes first, as a closed pipe ends the process.
	if output != nil {
		html, err := page.HTML()
		if err == nil {
			err = output.write(html)
		}
		if err != nil {
			return err
		}
	}
	return r.print(cmd, figures, page.Tables)
}

func (r *reportFlags) print(cmd *cobra.Command, figures any, tables []eval.Table) error {
	out := cmd.OutOrStdout()
	if r.asJSON {
		defer fmt.Fprintln(out)
		return json.MarshalWrite(out, figures)
	}
	for i, table := range tables {
		if i > 0 {
			fmt.Fprintln(out)
		}
		if err := table.Print(out); err != nil {
			return err
		}
	}
	return nil
}
