// Package rank is the learned part of suggesting: a network with one hidden layer, which gives each
// candidate tag a merit, and turns the merits of a list into probabilities.
package rank

import "math"

const (
	hiddenUnits = 48
	// lanes is how many hidden units are summed at once, each in a register.
	lanes = 12
)

type hidden = [hiddenUnits]float32

// A Network may be read by many goroutines, or trained by one.
type Network struct {
	input  [signalCount]hidden
	bias   hidden
	output hidden
	// calibration holds the weights of odds, and last the merit that stands for "none of these".
	calibration [4]float32
}

const noneOfThese = 3

// AppendMerits scores the candidates for one draft. A merit is on a logarithmic scale, and means something
// only beside those of the other candidates.
func (n *Network) AppendMerits(merits []float32, candidates []Signals) []float32 {
	var units hidden
	start := n.start(candidates)
	for i := range candidates {
		merits = append(merits, n.forward(&start, &candidates[i], &units))
	}
	return merits
}

// start sums what is the same for all candidates.
func (n *Network) start(candidates []Signals) hidden {
	sums := n.bias
	if len(candidates) == 0 {
		return sums
	}
	for i, signal := range candidates[0][:sharedSignals] {
		for unit, weight := range &n.input[i] {
			sums[unit] += signal * weight
		}
	}
	return sums
}

func (n *Network) forward(start *hidden, signals *Signals, units *hidden) (merit float32) {
	// Half of the signals are 0 for most candidates.
	var present [signalCount]struct {
		value   float32
		weights *hidden
	}
	count := 0
	for i := sharedSignals; i < signalCount; i++ {
		present[count].value, present[count].weights = signals[i], &n.input[i]
		if math.Float32bits(signals[i]) != 0 {
			count++
		}
	}
	for at := 0; at <= hiddenUnits-lanes; at += lanes {
		s := (*[lanes]float32)(start[at:])
		s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7], s[8], s[9], s[10], s[11]
		for _, signal := range present[:count] {
			x, w := signal.value, (*[lanes]float32)(signal.weights[at:])
			s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
			s4, s5, s6, s7 = s4+x*w[4], s5+x*w[5], s6+x*w[6], s7+x*w[7]
			s8, s9, s10, s11 = s8+x*w[8], s9+x*w[9], s10+x*w[10], s11+x*w[11]
		}
		*(*[lanes]float32)(units[at:]) = [lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11}
	}
	for i, sum := range units {
		units[i] = (sum + math.Float32frombits(math.Float32bits(sum)&^(1<<31))) / 2 // ReLU, with no branch
		merit += units[i] * n.output[i]
	}
	return merit
}

// Probabilities replaces the merits of a whole list by the chance that the post gets each tag.
// A post may get several, so they can add up to more than 1.
func (n *Network) Probabilities(merits []float32) {
	total := n.logTotal(merits)
	for i, merit := range merits {
		merits[i] = n.probability(n.odds(merit, total))
	}
}

// logTotal is the logarithm of the softmax's denominator.
func (n *Network) logTotal(merits []float32) float32 {
	highest := n.calibration[noneOfThese]
	for _, merit := range merits {
		highest = max(highest, merit)
	}
	sum := exp(n.calibration[noneOfThese] - highest)
	for _, merit := range merits {
		sum += exp(merit - highest)
	}
	return highest + float32(math.Log(float64(sum)))
}

// odds returns what a probability is made from: the log odds of the tag's softmax share, the log odds
// that any candidate is right, and 1.
func (n *Network) odds(merit, logTotal float32) [3]float32 {
	const surest = 0.999
	share := merit - logTotal
	return [3]float32{share - float32(math.Log1p(-surest*float64(exp(share)))), min(logTotal-n.calibration[noneOfThese], 8) / 4, 1}
}

func (n *Network) probability(odds [3]float32) float32 {
	return 1 / (1 + exp(-odds[0]*n.calibration[0]-odds[1]*n.calibration[1]-n.calibration[2]))
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }
