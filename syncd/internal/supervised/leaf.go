package supervised

import (
	"math"
	"slices"
)

// These are the defaults of MOA and River.
const (
	gracePeriod     = 200
	splitConfidence = 1e-7
	tieThreshold    = 0.05
	// leastBranch is the share of a leaf's examples that each side of a split must get.
	leastBranch = 0.01
)

// fewFeatures is the most features for which a leaf also weighs those that a vector lacks.
const fewFeatures = 64

// A Leaf predicts by naive Bayes or by the commonest class, whichever has been right more often.
// The counts of its Bayes are also all that a split needs.
type Leaf struct {
	// Local numbers the features that the leaf has seen, so that its table has no gaps.
	Local map[uint32]uint32
	Bayes Bayes
	// Examples counts by class, starting from the leaf's share of its parent's.
	Examples []int
	// BayesLead is how many more examples Bayes got right than the commonest class did.
	BayesLead int

	features      []uint32 // by local id
	seen, splitAt int
	vector        Vector
}

func newLeaf(examples []int) *Leaf {
	return &Leaf{Local: map[uint32]uint32{}, Examples: examples, splitAt: gracePeriod}
}

func (l *Leaf) predict(x Vector) int {
	if l.BayesLead < 0 || len(l.Bayes.Examples) == 0 {
		return commonest(l.Examples)
	}
	l.vector = l.vector[:0]
	for _, feature := range x {
		if id, seen := l.Local[feature.ID]; seen {
			l.vector = append(l.vector, Feature{ID: id})
		}
	}
	return l.byBayes()
}

// byBayes predicts l.vector. Among few features an absence says as much as a presence, so there the
// model is Bernoulli's. Among a vocabulary's many, the multinomial one is both better and faster.
func (l *Leaf) byBayes() int {
	if len(l.Bayes.Table) > fewFeatures {
		return l.Bayes.Predict(l.vector)
	}
	var present [fewFeatures]bool
	for _, feature := range l.vector {
		if int(feature.ID) < len(l.Bayes.Table) {
			present[feature.ID] = true
		}
	}
	found, highest := None, 0.0
	for class, examples := range l.Bayes.Examples {
		likelihood := float64(examples)
		for id, row := range l.Bayes.Table {
			matching := 0.0
			if at := slices.IndexFunc(row, func(cell Cell) bool { return int(cell.Class) == class }); at >= 0 {
				matching = float64(row[at].Evidence)
			}
			if !present[id] {
				matching = float64(examples) - matching
			}
			likelihood *= (matching + smoothing) / (float64(examples) + 2*smoothing)
		}
		if likelihood > highest {
			found, highest = class, likelihood
		}
	}
	return found
}

// learn reports whether the leaf would have got the example wrong.
func (l *Leaf) learn(example Example) (wrong bool) {
	l.vector = l.vector[:0]
	for _, feature := range example.Vector {
		id, seen := l.Local[feature.ID]
		if !seen {
			id = uint32(len(l.features))
			l.Local[feature.ID], l.features = id, append(l.features, feature.ID)
		}
		l.vector = append(l.vector, Feature{ID: id})
	}
	byBayes, byCount := l.byBayes() == example.Class, commonest(l.Examples) == example.Class
	wrong = l.BayesLead < 0 && !byCount || l.BayesLead >= 0 && !byBayes
	if byBayes && !byCount {
		l.BayesLead++
	} else if byCount && !byBayes {
		l.BayesLead--
	}
	l.Bayes.Learn(Example{l.vector, example.Class})
	l.Examples = grown(l.Examples, example.Class)
	l.Examples[example.Class]++
	l.seen++
	return wrong
}

// split returns the local id of a feature whose information gain is, by Hoeffding's bound, the highest.
func (l *Leaf) split() (feature int, found bool) {
	if l.seen < l.splitAt {
		return 0, false
	}
	// A try reads every feature, and those keep coming, so tries get rarer as the leaf grows.
	l.splitAt = l.seen + max(gracePeriod, l.seen/16)
	var first, second float64
	for id, row := range l.Bayes.Table {
		if gain := l.gain(row); gain > first {
			feature, first, second = id, gain, first
		} else {
			second = max(second, gain)
		}
	}
	gainRange := math.Log2(float64(max(len(l.Bayes.Examples), 2)))
	bound := gainRange * math.Sqrt(math.Log(1/splitConfidence)/float64(2*l.seen))
	return feature, first > 0 && (first-second > bound || bound < tieThreshold)
}

// gain is what knowing a feature's presence says about the class, in bits.
func (l *Leaf) gain(row []Cell) float64 {
	all, with := float64(l.seen), 0.0
	for _, cell := range row {
		with += float64(cell.Evidence)
	}
	if min(with, all-with) < leastBranch*all {
		return 0
	}
	// A class that never had the feature adds the same to the entropy before and after.
	gain := xLogX(all) - xLogX(with) - xLogX(all-with)
	for _, cell := range row {
		ofClass, both := float64(l.Bayes.Examples[cell.Class]), float64(cell.Evidence)
		gain -= xLogX(ofClass) - xLogX(both) - xLogX(ofClass-both)
	}
	return gain / all
}

func xLogX(x float64) float64 {
	if x <= 0 {
		return 0
	}
	return x * math.Log2(x)
}
