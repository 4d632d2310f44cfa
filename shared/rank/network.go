// Package rank is the learned part of suggesting: a network with one hidden layer, which gives each
// candidate tag a merit, and turns the merits of a list into probabilities.
package rank

import "math"

const (
	hiddenUnits = 48
	// lanes is how many hidden units are summed at once, each in a register.
	lanes = 8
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

// Merit is on a logarithmic scale, and means something only beside the merits of the other candidates.
func (n *Network) Merit(signals *Signals) float32 {
	var units hidden
	return n.forward(signals, &units)
}

func (n *Network) forward(signals *Signals, units *hidden) (merit float32) {
	// Half of the signals are 0 for most candidates.
	var present [signalCount]uint8
	count := 0
	for i, signal := range signals {
		present[count] = uint8(i)
		if signal != 0 {
			count++
		}
	}
	for at := 0; at < hiddenUnits; at += lanes {
		bias := (*[lanes]float32)(n.bias[at:])
		s0, s1, s2, s3, s4, s5, s6, s7 := bias[0], bias[1], bias[2], bias[3], bias[4], bias[5], bias[6], bias[7]
		for _, i := range present[:count] {
			x, w := signals[i], (*[lanes]float32)(n.input[i][at:])
			s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
			s4, s5, s6, s7 = s4+x*w[4], s5+x*w[5], s6+x*w[6], s7+x*w[7]
		}
		*(*[lanes]float32)(units[at:]) = [lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7}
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
