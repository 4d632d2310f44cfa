package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choices are the values that a shell completes, by a flag's type or else its name.
var choices = map[string]string{
	"type model": "sklda-c sklda-w lda tlda tomoha",
	"profile":    "server client",
	"method":     "ranked nb knn hybrid th tv",
	"mode":       "batch stream combined",
	"learner":    "nb svm knn linear ht hat",
	"features":   "rich words words+tags tags hybrid",
	"format":     "json csv tsv text",
	"date-order": "dmy mdy",
	"role":       "worker learner edge",
	"log-level":  "debug info warn error",
	"follow":     "bluesky",
}

func completeChoices(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if values := cmp.Or(choices["type "+flag.Value.Type()], choices[flag.Name]); values != "" {
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(strings.Fields(values), cobra.ShellCompDirectiveNoFileComp)))
		}
	})
}
