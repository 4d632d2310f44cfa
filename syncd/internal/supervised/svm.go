package supervised

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
)

const (
	svmCost = 0.4
	// A fit ends when no example's projected gradient is above svmTolerance, or after svmPasses.
	svmTolerance, svmPasses = 0.1, 50
)

// SVM is a linear support vector machine for each class against the rest, with the squared hinge loss. It is fitted
// as in Hsieh and others, "A Dual Coordinate Descent Method for Large-scale Linear SVM".
type SVM struct {
	Hyperplanes
}

// Fit fits the classes side by side, a few at a time, as each needs a dense vector meanwhile.
func (s *SVM) Fit(ctx context.Context, examples []Example) {
	var posts []float64 // by feature
	for _, example := range examples {
		s.count(example.Class)
		for _, feature := range example.Vector {
			posts = grown(posts, int(feature.ID))
			posts[feature.ID]++
		}
	}
	s.Table = make(Table, len(posts))
	for first, atOnce := 0, runtime.GOMAXPROCS(0); first < len(s.Examples) && ctx.Err() == nil; first += atOnce {
		planes := make([][]float32, min(atOnce, len(s.Examples)-first))
		var fits sync.WaitGroup
		for i := range planes {
			fits.Go(func() {
				planes[i], s.Biases[first+i] = separate(ctx, examples, first+i, freedoms(examples, first+i, posts))
			})
		}
		fits.Wait()
		for i, plane := range planes {
			for feature, weight := range plane {
				if weight != 0 {
					s.Table[feature] = append(s.Table[feature], Cell{Class: int32(first + i), Weight: weight})
				}
			}
		}
	}
}

// freedoms says how little each feature's weight is held towards 0: the root of its log-count ratio for the class.
// It is a mild form of the NBSVM of Wang and Manning, "Baselines and Bigrams".
func freedoms(examples []Example, class int, posts []float64) []float32 {
	inside, free := make([]float64, len(posts)), make([]float32, len(posts))
	for _, example := range examples {
		if example.Class == class {
			for _, feature := range example.Vector {
				inside[feature.ID]++
			}
		}
	}
	var allInside, allOutside float64
	for feature := range posts {
		allInside, allOutside = allInside+inside[feature]+1, allOutside+posts[feature]-inside[feature]+1
	}
	for feature := range posts {
		ratio := (inside[feature] + 1) / (posts[feature] - inside[feature] + 1) * allOutside / allInside
		free[feature] = float32(math.Sqrt(math.Abs(math.Log(ratio))))
	}
	return free
}

// separate returns the weights that tell one class from the rest.
func separate(ctx context.Context, examples []Example, class int, free []float32) (weights []float32, bias float32) {
	weights = make([]float32, len(free))
	random := rand.New(rand.NewPCG(uint64(class), 0))
	duals, all := make([]float32, len(examples)), random.Perm(len(examples))
	active := len(all)
	for pass := 0; pass < svmPasses && ctx.Err() == nil; pass++ {
		random.Shuffle(active, func(i, j int) { all[i], all[j] = all[j], all[i] })
		worst, sawAll := float32(0), active == len(all)
		for at := 0; at < active; at++ {
			i := all[at]
			x, sign, score := examples[i].Vector, float32(-1), bias
			if examples[i].Class == class {
				sign = 1
			}
			for _, feature := range x {
				score += weights[feature.ID] * feature.Value
			}
			gradient := sign*score - 1 + duals[i]/(2*svmCost)
			if duals[i] == 0 && gradient >= 0 {
				// It is beyond the margin, and is set aside until the others have settled.
				active--
				all[at], all[active] = all[active], i
				at--
				continue
			}
			worst = max(worst, gradient, -gradient)
			curvature := float32(1 + 1/(2*svmCost)) // the bias is a feature that is always 1
			for _, feature := range x {
				curvature += feature.Value * feature.Value * free[feature.ID]
			}
			change := max(-gradient/curvature, -duals[i])
			duals[i] += change
			bias += sign * change
			for _, feature := range x {
				weights[feature.ID] += sign * change * feature.Value * free[feature.ID]
			}
		}
		if worst < svmTolerance && sawAll {
			break
		}
		if worst < svmTolerance || pass%8 == 1 {
			active = len(all)
		}
	}
	return weights, bias
}
