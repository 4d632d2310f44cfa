package main

import (
	"errors"

	"github.com/spf13/cobra"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/replay"
)

func init() { register(streamCommand) }

func streamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stream",
		Short: "Learn and suggest by JSON Lines on stdin and stdout",
		Long: `Learn and suggest by JSON Lines on stdin and stdout.

{"op":"learn","text":…} gets no answer; it may have "id", "time" and "author".
{"op":"suggest","text":…} gets one line; it may have "n", and an "author" whose
learned posts stand for the history on that writer's device.`,
		Example: `  printf '%s\n' '{"op":"learn","text":"fresh espresso #Coffee"}' '{"op":"suggest","text":"espresso"}' | syncd stream`,
		Args:    cobra.NoArgs,
	}
	config, stream, flags := replay.Config{Profile: replay.Server}, replay.Stream{}, cmd.Flags()
	bindLearning(cmd, &config.Learn)
	bindTopics(cmd, &config.Learn.Topics)
	flags.Var(&stream.Method, "method", methodUsage)
	flags.Var(&config.Profile, "profile", profileUsage)
	flags.BoolVar(&stream.Open, "open", false, "apply the rules for open streams, as for --follow")
	path := flags.String("save", "", "at the end, write the client model to this `file`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config.Learn.FixedRanker = stream.Method != suggest.Ranked && *path == ""
		config.Learn.Topics.Inline = stream.Method.NeedsTopics()
		stream.Model, stream.Problems = replay.New(config), cmd.ErrOrStderr()
		if *path == "" {
			return stream.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		}
		output, err := createOutput(*path)
		if err != nil {
			return err
		}
		defer output.discard()
		err = stream.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		if cmd.Context().Err() != nil {
			return err // a part of the input must not replace a whole model
		}
		return errors.Join(err, output.write(stream.Model.File()))
	}
	return cmd
}
