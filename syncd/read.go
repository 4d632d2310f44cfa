package main

import (
	"bufio"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"hashlight/syncd/internal/source"
)

func init() { register(readCommand) }

func readCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "read FILE...",
		Short: "Print the posts that would be learned from files, one JSON line each",
		Long: `Print the posts that would be learned from files, one JSON line each.

A FILE is JSON Lines, JSON, CSV, TSV or one post a line, plain or in gzip or zstd;
an X or Mastodon archive; a saved API response or Jetstream capture; a folder or
zip of those; or - for standard input. What is skipped, and why, goes to stderr.`,
		Example: `  syncd read twitter-archive.zip
  syncd read export.csv --text-column Message --date-order dmy`,
		Args: cobra.MinimumNArgs(1),
	}
	files := bindFiles(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if isTerminal(cmd.OutOrStdout()) {
			files.options.Progress = func(int64, int64) {} // a bar would be torn by the posts
		}
		out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
		lines := jsontext.NewEncoder(out)
		err := files.read(cmd, paths, func(post source.Post) error { return json.MarshalEncode(lines, &post) })
		return errors.Join(err, out.Flush())
	}
	return cmd
}
