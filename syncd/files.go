package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"hashlight/shared/choice"
	"hashlight/syncd/internal/source"
)

// files reads the FILE arguments of a command.
type files struct {
	options source.Options
}

// bindFiles gives a command the flags that say how to read files.
func bindFiles(cmd *cobra.Command) *files {
	f := &files{}
	flags, columns := cmd.Flags(), &f.options.Columns
	flags.StringVar((*string)(&f.options.Format), "format", "", "read files as "+choice.List(source.Formats)+" (default: by their content)")
	flags.StringVar(&f.options.Encoding, "encoding", "", "encoding of files with no byte-order mark, such as windows-1252 (default utf-8)")
	flags.StringVar((*string)(&f.options.DateOrder), "date-order", "", "read 01/02/2024 as "+choice.List(source.DateOrders))
	flags.StringVar(&columns.Text, "text-column", "", "`name` of the column or JSON member with the text; its number if there is no header")
	for part, column := range map[string]*string{
		"id": &columns.ID, "time": &columns.Time, "author": &columns.Author,
		"lang": &columns.Lang, "label": &columns.Label, "tags": &columns.Tags,
	} {
		flags.StringVar(column, part+"-column", "", fmt.Sprintf("`name` of the %s column, or %q", part, source.NoColumn))
	}
	return f
}

// read calls yield with each post of the paths. Progress, bad lines and what was skipped go to stderr.
func (f *files) read(cmd *cobra.Command, paths []string, yield func(source.Post) error) error {
	options, stderr := f.options, cmd.ErrOrStderr()
	options.Stdin = cmd.InOrStdin()
	clearBar := func() {}
	if isTerminal(stderr) && options.Progress == nil {
		options.Progress, clearBar = readingBar(stderr)
	}
	summary, err := source.Read(cmd.Context(), paths, options, yield)
	clearBar()
	for _, problem := range summary.Problems {
		fmt.Fprintln(stderr, problem)
	}
	if len(summary.Skipped) > 0 && (summary.Posts > 0 || err == nil) {
		fmt.Fprintln(stderr, "read", summary)
	}
	return err
}

// readingBar appears only once the reading has taken long enough to wonder about.
func readingBar(terminal io.Writer) (show func(done, total int64), hide func()) {
	const delay = 200 * time.Millisecond
	var bar *progressbar.ProgressBar
	started := time.Now()
	show = func(done, total int64) {
		if bar == nil && time.Since(started) > delay {
			bar = progressbar.NewOptions64(cmp.Or(total, -1), progressbar.OptionSetWriter(terminal),
				progressbar.OptionSetDescription("reading"), progressbar.OptionShowBytes(true),
				progressbar.OptionThrottle(delay/2), progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			_ = bar.Set64(done) // a bar that cannot be drawn is no reason to stop
		}
	}
	return show, func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
}

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
