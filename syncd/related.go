package main

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hashlight/shared/text"
	"hashlight/syncd/internal/eval"
	"hashlight/syncd/internal/hybridtags"
	"hashlight/syncd/internal/learn"
)

func init() { register(relatedCommand) }

func relatedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "related TAG [FILE...]",
		Short: "Show the tags that correlate with a tag",
		Long: `Show the tags that correlate with a tag, by Pearson's r over the tagged posts.

The posts are those of the files, or of a model, or else of the running server.`,
		Example: `  syncd related golang posts.jsonl
  syncd related '#NBA' -n 20 --server http://127.0.0.1:8787`,
		Args: cobra.MinimumNArgs(1),
	}
	files, server, outputs, number := bindFiles(cmd), bindChannelAdmin(cmd), bindReport(cmd), count(10)
	cmd.Flags().VarP(&number, "number", "n", "how many tags to show")
	path := cmd.Flags().String("model", "", "a model `file`, as train writes it")
	cmd.MarkFlagsMutuallyExclusive("model", "server")
	find := func(tag string, paths []string) (relatives hybridtags.Relatives, err error) {
		switch {
		case len(paths) > 0 && (*path != "" || cmd.Flags().Changed("server")):
			err = errors.New("give files, --model or --server, but only one of them")
		case len(paths) > 0:
			relatives, err = relativesInFiles(cmd, files, paths, tag, int(number))
		case *path != "":
			device, err := loadModel(*path)
			if err != nil {
				return relatives, err
			}
			relatives = hybridtags.RelativesOf(device.Window(), tag, int(number))
		default:
			err = server.get("related", url.Values{"tag": {tag}, "n": {number.String()}}, &relatives)
		}
		return relatives, err
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		tag := strings.TrimLeft(args[0], "#＃")
		if !text.IsHashtag(tag) {
			return fmt.Errorf("%q is not a hashtag: the tag comes first, and then the files", tag)
		}
		return outputs.run(cmd, func() (any, eval.Page, error) {
			relatives, err := find(text.Identity(tag), args[1:])
			if err == nil && relatives.Uses == 0 {
				err = fmt.Errorf("no post has #%s", tag)
			}
			return relatives, relativesPage(relatives), err
		})
	}
	return cmd
}

func relativesInFiles(cmd *cobra.Command, files *files, paths []string, tag string, k int) (relatives hybridtags.Relatives, err error) {
	learner := learn.New(learn.Config{FixedRanker: true})
	err = files.prepare(cmd, paths, func(entry learn.Entry) error {
		entry.Words = nil // Only tags count, and words are most of the work.
		learner.Learn(entry)
		return nil
	})
	learner.Read(func(view learn.View) { relatives = hybridtags.RelativesOf(view.Window, tag, k) })
	return relatives, err
}

func relativesPage(relatives hybridtags.Relatives) eval.Page {
	table := eval.Table{
		Title:  fmt.Sprintf("#%s is in %d posts", relatives.Tag, relatives.Uses),
		Header: []string{"tag", "correlation", "together", "posts"},
	}
	for _, r := range relatives.Related {
		table.Rows = append(table.Rows, []string{"#" + r.Tag, fmt.Sprintf("%.3f", r.Correlation), strconv.Itoa(r.Together), strconv.Itoa(r.Uses)})
	}
	return eval.Page{Title: "Tags related to #" + relatives.Tag, Tables: []eval.Table{table}}
}
