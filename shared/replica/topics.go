package replica

import (
	"hashlight/shared/model"
	"hashlight/shared/suggest"
)

// topics keeps the engine's Topics equal to the model's.
type topics struct{}

// followTopics runs once the state and the window have a change.
func (r *Replica) followTopics(model.Change) {}

// prepareTopics runs before each request.
func (r *Replica) prepareTopics(*suggest.Request) {}
