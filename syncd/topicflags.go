package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"hashlight/shared/choice"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/topics"
	"hashlight/syncd/internal/wordnet"
)

var topicModelUsage = choice.List(topics.Kinds)

// bindTopics gives a command that learns the flags for the topics of the methods th and tv.
func bindTopics(cmd *cobra.Command, config *learn.TopicConfig) {
	cmd.Flags().Var(&config.Kind, "model", "the topic model behind th and tv: "+topicModelUsage)
	cmd.Flags().Var((*count)(&config.K), "k", "how many topics (default: one for eight posts, and at most 1000)")
	bindTopicSource(cmd, config, func() bool { return config.Kind == topics.SKLDAW })
}

// bindTopicSource is the part of bindTopics that does not choose the model. It checks the whole before the command runs.
func bindTopicSource(cmd *cobra.Command, config *learn.TopicConfig, needsWordNet func() bool) {
	config.Posts = learn.DefaultTopicPosts
	cmd.Flags().Var((*count)(&config.Posts), "topic-posts", "how many of the newest posts th and tv fit and search")
	loadWordNet := bindWordNet(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if needsWordNet() {
			config.WordNet, err = loadWordNet()
		}
		return cmp.Or(err, topics.Options{K: config.K}.Check())
	}
}

func bindWordNet(cmd *cobra.Command) (load func() (*wordnet.Database, error)) {
	folder := cmd.Flags().String("wordnet", wordnet.DefaultDir, "the `folder` of WordNet's index and data files, for sklda-w")
	return func() (*wordnet.Database, error) { return wordnet.Load(*folder) }
}

// withSweepBar runs a fit, and shows its progress and the time left.
func withSweepBar(cmd *cobra.Command, fit func(progress func(done, total int)) error) error {
	var sweeps *bar
	err := fit(func(_, total int) {
		if sweeps == nil {
			sweeps = new(newBar(cmd, "fitting topics", total))
		}
		sweeps.advance(1)
	})
	if sweeps != nil {
		sweeps.finish()
	}
	return err
}

// fitTopics gives a learner its topics once it has all its posts.
func fitTopics(cmd *cobra.Command, learner *learn.Learner) error {
	return withSweepBar(cmd, func(progress func(done, total int)) error { return learner.FitTopics(cmd.Context(), progress) })
}
