// Package supervised holds the learners that tell classes from sparse features. They know nothing of text.
// All are deterministic, and their exported fields are what a saved classifier keeps.
package supervised

import "context"

// None is the prediction of a learner that has seen no example.
const None = -1

// A Vector lists the features of a post, each once. Ids are dense: memory follows the highest one.
type Vector []Feature

// A Feature has a positive value. The learners that count, naive Bayes and the trees, see only its presence.
type Feature struct {
	ID    uint32
	Value float32
}

// An Example is a vector with its class. Classes are numbered from 0, and may appear at any time.
type Example struct {
	Vector Vector
	Class  int
}

// A Learner is for one goroutine.
type Learner interface {
	// Fit learns a batch, on a new learner. It stops early once ctx ends.
	Fit(ctx context.Context, examples []Example)
	Predict(Vector) int
}

// An Online learner goes on learning, one example at a time.
type Online interface {
	Learner
	Learn(Example)
}

func learnEach(ctx context.Context, learner Online, examples []Example) {
	for _, example := range examples {
		if ctx.Err() != nil {
			return
		}
		learner.Learn(example)
	}
}

// grown returns a slice with zeros added until it has the index.
func grown[T any](items []T, index int) []T {
	if index < len(items) {
		return items
	}
	return append(items, make([]T, index+1-len(items))...)
}

// best returns the class with the highest score among those that have examples, the first if they tie.
func best(scores []float32, examples []int) int {
	found := None
	for class, score := range scores {
		if examples[class] > 0 && (found == None || score > scores[found]) {
			found = class
		}
	}
	return found
}
