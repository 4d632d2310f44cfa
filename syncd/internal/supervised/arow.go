package supervised

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// arowDamping is the paper's r: the higher, the less one example moves the weights.
	arowDamping = 2
	// biasVariance never shrinks, so that the biases follow a drifting stream.
	biasVariance = 0.01
	// arowRivals is how many wrong classes one example may push down, which keeps the table sparse.
	arowRivals = 3
	// arowPasses is how often a batch is gone through.
	arowPasses = 3
)

// AROW is the online linear learner of Crammer, Kulesza and Dredze, "Adaptive Regularization of Weight Vectors",
// with a diagonal covariance, for each class against the rest.
// Rare features move fast and common ones slowly, which suits text.
// A cell's Evidence is 1/variance − 1.
type AROW struct {
	Hyperplanes
	cells []*Cell
}

// Fit goes through a batch several times: shuffled, and last in its own order, so that it ends on the newest.
func (a *AROW) Fit(ctx context.Context, examples []Example) {
	shuffled, random := slices.Clone(examples), rand.New(rand.NewPCG(1, 0))
	for range arowPasses - 1 {
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		learnEach(ctx, a, shuffled)
	}
	learnEach(ctx, a, examples)
}

// Learn moves the example's class towards a score of at least 1, and its best rivals towards at most −1.
func (a *AROW) Learn(example Example) {
	a.count(example.Class)
	scores, done := a.score(example.Vector), float32(math.Inf(-1))
	if own := scores[example.Class]; own < 1 {
		a.move(example.Vector, example.Class, 1-own)
	}
	scores[example.Class] = done
	for range arowRivals {
		rival := best(scores, a.Examples)
		if scores[rival] <= -1 {
			return
		}
		a.move(example.Vector, rival, -1-scores[rival])
		scores[rival] = done
	}
}

// move closes part of the gap in a class's score: the larger part, the less sure its weights are.
func (a *AROW) move(x Vector, class int, gap float32) {
	variance := float32(biasVariance)
	a.cells = a.cells[:0]
	for _, feature := range x {
		cell := a.Table.cell(feature.ID, class)
		a.cells = append(a.cells, cell)
		variance += feature.Value * feature.Value / (1 + cell.Evidence)
	}
	step := gap / (variance + arowDamping)
	a.Biases[class] += step * biasVariance
	for i, cell := range a.cells {
		cell.Weight += step * x[i].Value / (1 + cell.Evidence)
		cell.Evidence += x[i].Value * x[i].Value / arowDamping
	}
}
