package supervised

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// noisyExamples have two features of their class's own four, and three of twenty that all classes share.
func noisyExamples(seed uint64, count, classes int) []Example {
	random, examples := rand.New(rand.NewPCG(seed, 0)), make([]Example, count)
	for i := range examples {
		e := &examples[i]
		e.Class = random.IntN(classes)
		for _, id := range random.Perm(20)[:3] {
			e.Vector = append(e.Vector, Feature{uint32(id), 0.3})
		}
		for _, id := range random.Perm(4)[:2] {
			e.Vector = append(e.Vector, Feature{uint32(20 + 4*e.Class + id), 0.6})
		}
	}
	return examples
}

func TestEveryLearnerTellsManyClasses(t *testing.T) {
	const classes = 300
	for name, learner := range map[string]Learner{
		"Bayes": new(Bayes), "SVM": new(SVM), "Neighbors": new(Neighbors), "AROW": new(AROW),
		"Tree": new(Tree), "adaptive Tree": &Tree{Adaptive: true},
	} {
		if got := learner.Predict(Vector{{7, 1}}); got != None {
			t.Errorf("%s predicts %d before any example", name, got)
		}
		learner.Fit(t.Context(), noisyExamples(1, 15*classes, classes))
		right := 0
		for _, example := range noisyExamples(2, 200, classes) {
			if learner.Predict(append(example.Vector, Feature{1 << 20, 0.3})) == example.Class {
				right++
			}
		}
		if right < 180 {
			t.Errorf("%s is right for %d of 200", name, right)
		}
	}
}

func TestBayesAgreesWithItsFormula(t *testing.T) {
	const classes, vocabulary = 5, 40
	examples := noisyExamples(3, 200, classes)
	var bayes Bayes
	bayes.Fit(t.Context(), examples)
	for _, tested := range noisyExamples(4, 20, classes) {
		bayes.Predict(tested.Vector)
		for class := range classes {
			counts, prior, total := map[uint32]float64{}, 0.0, 0.0
			for _, example := range examples {
				if example.Class == class {
					prior++
					for _, feature := range example.Vector {
						counts[feature.ID]++
						total++
					}
				}
			}
			want := math.Log(prior)
			for _, feature := range tested.Vector {
				want += math.Log((counts[feature.ID] + smoothing) / (total + smoothing*vocabulary))
			}
			if got := float64(bayes.scores[class]); math.Abs(got-want) > 1e-4 {
				t.Fatalf("class %d scores %v, want %v", class, got, want)
			}
		}
	}
}

// For the points 1 and −1 of two classes, minimising w²/2 + 2C(1 − w)² gives w = 4C/(1 + 4C).
func TestSVMFindsTheKnownOptimum(t *testing.T) {
	weights, _ := separate(t.Context(), []Example{{Vector{{0, 1}}, 0}, {Vector{{0, -1}}, 1}}, 0, []float32{1})
	if got, want := float64(weights[0]), 4*svmCost/(1+4*svmCost); math.Abs(got-want) > 0.01 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGainAgreesWithEntropies(t *testing.T) {
	leaf, examples := newLeaf(nil), noisyExamples(5, 150, 3)
	for _, example := range examples {
		leaf.learn(example)
	}
	bits := func(keep func(Example) bool) (sum float64) {
		counts, all := map[int]float64{}, 0.0
		for _, example := range examples {
			if keep(example) {
				counts[example.Class]++
				all++
			}
		}
		for _, count := range counts {
			sum -= count * math.Log2(count/all)
		}
		return sum / float64(len(examples))
	}
	for id, local := range leaf.Local {
		has := func(e Example) bool { return slices.ContainsFunc(e.Vector, func(f Feature) bool { return f.ID == id }) }
		want := bits(func(Example) bool { return true }) - bits(has) - bits(func(e Example) bool { return !has(e) })
		if got := leaf.gain(leaf.Bayes.Table[local]); math.Abs(got-want) > 1e-9 {
			t.Errorf("feature %d gains %v, want %v", id, got, want)
		}
	}
}

func TestAdwinCutsOnlyAtAChange(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	var window adwin
	for range 20_000 {
		window.add(random.Float64() < 0.1)
	}
	if window.width != 20_000 || len(window.levels) > 15 {
		t.Fatalf("a steady stream leaves %d bits in %d levels", window.width, len(window.levels))
	}
	delay := -1
	for i := range 1000 {
		if window.add(random.Float64() < 0.5) && delay < 0 {
			delay = i
		}
	}
	if delay < 0 || delay > 100 || math.Abs(window.mean()-0.5) > 0.06 {
		t.Errorf("the change was seen after %d bits, and the mean is %.2f", delay, window.mean())
	}
}
