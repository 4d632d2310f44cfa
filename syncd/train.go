package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/publish"
	"hashlight/syncd/internal/replay"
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
	isStarter := cmd.Flags().Bool("starter", false, "write the starter model, of a built-in, model-written corpus")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *isStarter == (len(paths) > 0) {
			return errors.New("name the files to learn from, or else give --starter")
		}
		output, err := createOutput(*path)
		if err != nil {
			return err
		}
		defer output.discard()
		var file []byte
		if *isStarter {
			file = publish.Compress(starter.Snapshot())
		} else if file, err = train(cmd, files, paths, config); err != nil {
			return err
		}
		if err := output.write(file); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s, %d bytes\n", *path, len(file))
		return nil
	}
	return cmd
}

func train(cmd *cobra.Command, files *files, paths []string, config replay.Config) ([]byte, error) {
	model := replay.New(config)
	err := files.prepare(cmd, paths, func(entry learn.Entry) error {
		model.Learn(entry)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if model.Learner.Len() == 0 {
		return nil, errors.New("no post has a hashtag, so there is nothing to learn")
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "learned %d posts\n", model.Learner.Len())
	if err := fitTopics(cmd, model.Learner); err != nil {
		return nil, err
	}
	return model.File(), nil
}
