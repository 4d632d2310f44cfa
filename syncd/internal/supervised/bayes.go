package supervised

import (
	"context"
	"math"
)

// smoothing is the α of Lidstone's rule. Laplace's 1 drowns the few words of a small class.
const smoothing = 0.3

// Bayes is multinomial naive Bayes. A cell's Evidence is its count n, and its Weight is log(1 + n/α),
// which is 0 for the pairs that have no cell.
type Bayes struct {
	Table Table
	// Examples and Features are counts by class, and Vocabulary is the number of distinct features.
	Examples, Features []int
	Vocabulary         int
	scores             []float32
}

// Fit learns each example.
func (b *Bayes) Fit(ctx context.Context, examples []Example) { learnEach(ctx, b, examples) }

// Learn counts an example.
func (b *Bayes) Learn(example Example) {
	class := example.Class
	b.Examples, b.Features = grown(b.Examples, class), grown(b.Features, class)
	b.Examples[class]++
	b.Features[class] += len(example.Vector)
	for _, feature := range example.Vector {
		if len(b.Table.row(feature.ID)) == 0 {
			b.Vocabulary++
		}
		cell := b.Table.cell(feature.ID, class)
		cell.Evidence++
		cell.Weight = countWeight(cell.Evidence)
	}
}

// Predict passes over the features that no example had.
func (b *Bayes) Predict(x Vector) int {
	b.scores = append(b.scores[:0], make([]float32, len(b.Examples))...)
	scores, known := b.scores, 0.0
	for _, feature := range x {
		row := b.Table.row(feature.ID)
		if len(row) > 0 {
			known++
		}
		for _, cell := range row {
			scores[cell.Class] += cell.Weight
		}
	}
	for class, examples := range b.Examples {
		total := float64(b.Features[class])/smoothing + float64(max(b.Vocabulary, 1))
		scores[class] += float32(math.Log(float64(examples)) - known*math.Log(total))
	}
	return best(scores, b.Examples)
}

var smallCountWeights = func() (weights [1024]float32) {
	for count := range weights {
		weights[count] = float32(math.Log1p(float64(count) / smoothing))
	}
	return weights
}()

func countWeight(count float32) float32 {
	if int(count) < len(smallCountWeights) {
		return smallCountWeights[int(count)]
	}
	return float32(math.Log1p(float64(count) / smoothing))
}
