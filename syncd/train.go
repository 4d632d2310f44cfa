package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/replay"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/starter"
)

func init() { register(trainCommand) }

func trainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "train FILE... -o MODEL",
		Short:   "Write the client model for some posts, as a browser would download it",
		Example: "  syncd train posts.jsonl -o posts.model",
	}
	var config replay.Config
	files := bindFiles(cmd)
	bindLearning(cmd, &config.Learn)
	bindTopics(cmd, &config.Learn.Topics)
	path := cmd.Flags().StringP("output", "o", "", "the model `file` to write")
	cmd.Flags().BoolVar(&config.Publish.Starter, "starter", false, "learn the built-in, model-written starter corpus instead of files")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if config.Publish.Starter == (len(paths) > 0) {
			return errors.New("name the files to learn from, or else give --starter")
		}
		output, err := createOutput(*path)
		if err != nil {
			return err
		}
		defer output.discard()
		model := replay.New(config)
		if config.Publish.Starter {
			learnStarter(model.Learner)
		} else if err := files.prepare(cmd, paths, func(entry learn.Entry) error {
			model.Learn(entry)
			return nil
		}); err != nil {
			return err
		}
		if model.Learner.Len() == 0 {
			return errors.New("no post has a hashtag, so there is nothing to learn")
		}
		if err := fitTopics(cmd, model.Learner); err != nil {
			return err
		}
		file := model.File()
		if err := output.write(file); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "learned %d posts; wrote %s, %d bytes\n", model.Learner.Len(), *path, len(file))
		return nil
	}
	return cmd
}

func learnStarter(learner *learn.Learner) {
	for _, text := range starter.Texts() {
		learner.Learn(learn.Prepare(source.Plain(source.Post{Text: text})))
	}
}
