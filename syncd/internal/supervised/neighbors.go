package supervised

import (
	"context"
	"math"
	"slices"
)

const (
	neighborCount = 15
	// newestPostings bounds the examples that one feature is looked up in, and so the time of a prediction.
	newestPostings = 1000
)

// Neighbors is k-NN: the nearest examples by cosine vote, each with its similarity.
type Neighbors struct {
	Postings [][]Posting // by feature
	Classes  []int       // by example
	Examples []int       // by class

	similarities []float32
	met          []uint32
}

// A Posting is a feature's value in one example, scaled to unit length.
type Posting struct {
	Example uint32
	Value   float32
}

// Fit indexes the examples.
func (n *Neighbors) Fit(_ context.Context, examples []Example) {
	for i, example := range examples {
		n.Classes, n.Examples = append(n.Classes, example.Class), grown(n.Examples, example.Class)
		n.Examples[example.Class]++
		var squares float32
		for _, feature := range example.Vector {
			squares += feature.Value * feature.Value
		}
		length := float32(math.Sqrt(float64(squares)))
		for _, feature := range example.Vector {
			n.Postings = grown(n.Postings, int(feature.ID))
			n.Postings[feature.ID] = append(n.Postings[feature.ID], Posting{uint32(i), feature.Value / length})
		}
	}
}

// Predict returns the commonest class for a vector that shares no feature with any example.
func (n *Neighbors) Predict(x Vector) int {
	n.similarities, n.met = grown(n.similarities, len(n.Classes)), n.met[:0]
	for _, feature := range x {
		if int(feature.ID) >= len(n.Postings) {
			continue
		}
		postings := n.Postings[feature.ID]
		for _, posting := range postings[max(0, len(postings)-newestPostings):] {
			if n.similarities[posting.Example] == 0 {
				n.met = append(n.met, posting.Example)
			}
			n.similarities[posting.Example] += posting.Value * feature.Value
		}
	}
	if len(n.met) == 0 {
		return commonest(n.Examples)
	}
	votes := make([]float32, len(n.Examples))
	for _, example := range n.nearest() {
		votes[n.Classes[example]] += n.similarities[example]
	}
	for _, example := range n.met {
		n.similarities[example] = 0
	}
	return best(votes, n.Examples)
}

func (n *Neighbors) nearest() []uint32 {
	nearest := make([]uint32, 0, neighborCount)
	for _, example := range n.met {
		at := len(nearest)
		for at > 0 && n.similarities[nearest[at-1]] < n.similarities[example] {
			at--
		}
		if at < neighborCount {
			nearest = slices.Insert(nearest[:min(len(nearest), neighborCount-1)], at, example)
		}
	}
	return nearest
}

func commonest(examples []int) int {
	if len(examples) == 0 {
		return None
	}
	return slices.Index(examples, slices.Max(examples))
}
