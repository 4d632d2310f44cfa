package starter

import (
	"context"
	"sync"

	"hashlight/shared/model"
	"hashlight/syncd/internal/census"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/publish"
	"hashlight/syncd/internal/source"
)

// Snapshot returns the starter model, labelled as such.
var Snapshot = sync.OnceValue(func() []byte {
	// Every post here has a tag that fits, so a ranker that practised on them would be sure of any draft.
	learner := learn.New(learn.Config{FixedRanker: true, Topics: learn.TopicConfig{Sweeps: 10}})
	for _, text := range Texts() {
		learner.Learn(learn.Prepare(source.Plain(source.Post{Text: text})))
	}
	_ = learner.FitTopics(context.Background(), nil) // only its context can stop it
	publisher := publish.New(learner, publish.Config{Starter: true})
	publisher.SetPart(model.ClassifierPart, census.Part(learner, ontology.General()))
	publisher.Flush()
	return publisher.State().Snapshot()
})
