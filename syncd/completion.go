package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hashlight/shared/choice"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/classifier"
	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/node"
	"hashlight/syncd/internal/replay"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/topics"
)

// choices are the values that a shell completes, by a flag's name.
var choices = map[string][]string{
	"model":      choice.Names(topics.Kinds),
	"profile":    choice.Names(replay.Profiles),
	"method":     choice.Names(suggest.Methods),
	"mode":       choice.Names(classifier.Modes),
	"learner":    choice.Names(classifier.Learners),
	"features":   choice.Names(features.Kinds),
	"format":     choice.Names(source.Formats),
	"date-order": choice.Names(source.DateOrders),
	"role":       choice.Names(node.Roles),
	"log-level":  {"debug", "info", "warn", "error"},
	"follow":     {"bluesky"},
}

func completeChoices(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		// Some commands' --model is a file.
		if placeholder, _ := pflag.UnquoteUsage(flag); choices[flag.Name] != nil && placeholder != "file" {
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(choices[flag.Name], cobra.ShellCompDirectiveNoFileComp)))
		}
	})
}
