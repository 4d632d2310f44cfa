package publish

import (
	"hashlight/shared/model"
	"hashlight/syncd/internal/learn"
)

type topicFeed struct{}

// addTopics runs once a delta has its rows and words. It may fill the delta's WordTopics, and call SetPart.
func (p *Publisher) addTopics(learn.View, *model.Delta) {}
