package rank

import (
	"math"
	"math/rand/v2"
)

// An Example is the candidates for one post's draft, and which of them the post got.
type Example struct {
	Candidates []Signals
	Right      []bool
}

// A Trainer improves a network one example at a time, by Adam on the softmax loss.
type Trainer struct {
	Network *Network
	// Rate is the step size.
	Rate float32

	gradient, mean, variance Network
	examples                 int
	merits                   []float32
	units                    []hidden
}

// batchSize examples share a step, which costs as much as the backward pass of one.
const batchSize = 8

// NewNetwork returns untrained weights.
func NewNetwork(seed uint64) *Network {
	random, n := rand.New(rand.NewPCG(seed, 0)), &Network{calibration: [4]float32{1}}
	for unit := range hiddenUnits {
		for signal := range n.input {
			n.input[signal][unit] = float32(random.NormFloat64()) * 0.2
		}
		n.output[unit] = float32(random.NormFloat64()) * 0.2
	}
	return n
}

// Train learns from one example.
func (t *Trainer) Train(example Example) {
	n := t.Network
	t.merits, t.units = t.merits[:0], t.units[:0]
	rights := 0
	start := n.start(example.Candidates)
	for i := range example.Candidates {
		t.units = append(t.units, hidden{})
		t.merits = append(t.merits, n.forward(&start, &example.Candidates[i], &t.units[i]))
		if example.Right[i] {
			rights++
		}
	}
	total := n.logTotal(t.merits)
	t.gradient.calibration[noneOfThese] += exp(n.calibration[noneOfThese] - total)
	if rights == 0 {
		t.gradient.calibration[noneOfThese]--
	}
	for i, merit := range t.merits {
		share := exp(merit - total)
		slope := share
		if example.Right[i] {
			slope -= 1 / float32(rights)
		}
		t.backward(&example.Candidates[i], &t.units[i], slope, i)
		// Only candidates that could be shown need a true probability.
		if share > 0.03 {
			t.calibrate(n.odds(merit, total), example.Right[i])
		}
	}
	if t.examples++; t.examples%batchSize == 0 {
		t.step()
	}
}

func (t *Trainer) backward(signals *Signals, units *hidden, slope float32, index int) {
	// Most candidates are far behind. One in eight of those stands in for the others.
	const faint, thinning = 0.01, 8
	if 0 <= slope && slope < faint {
		if (index+t.examples)%thinning != 0 {
			return
		}
		slope *= thinning
	}
	var slopes hidden
	for unit, activity := range units {
		if activity > 0 {
			slopes[unit] = slope * t.Network.output[unit]
			t.gradient.output[unit] += slope * activity
			t.gradient.bias[unit] += slopes[unit]
		}
	}
	for i, signal := range signals {
		if signal != 0 {
			gradient := &t.gradient.input[i]
			for unit := range gradient {
				gradient[unit] += signal * slopes[unit]
			}
		}
	}
}

func (t *Trainer) calibrate(odds [3]float32, right bool) {
	slope := t.Network.probability(odds)
	if right {
		slope--
	}
	for i, value := range odds {
		t.gradient.calibration[i] += slope * value
	}
}

func (t *Trainer) step() {
	const meanDecay, varianceDecay = 0.9, 0.999
	steps := float64(t.examples / batchSize)
	rate := t.Rate * float32(math.Sqrt(1-math.Pow(varianceDecay, steps))/(1-math.Pow(meanDecay, steps)))
	gradients, means, variances := t.gradient.rows(), t.mean.rows(), t.variance.rows()
	for row, weights := range t.Network.rows() {
		for i, gradient := range gradients[row] {
			// A signal that was absent keeps its weight, and its averages never become subnormal.
			if gradient == 0 {
				continue
			}
			mean, variance := &means[row][i], &variances[row][i]
			*mean += (gradient - *mean) * (1 - meanDecay)
			*variance += (gradient*gradient - *variance) * (1 - varianceDecay)
			weights[i] -= rate * *mean / (float32(math.Sqrt(float64(*variance))) + 1e-4)
		}
	}
	t.gradient = Network{}
}
