package pretrain

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"hashlight/shared/rank"
)

// Fit trains a network from nothing, with a group of signals set to 0 if one is given.
func Fit(ctx context.Context, examples []rank.Example, epochs int, without *rank.Group, progress func()) (*rank.Network, error) {
	const firstRate = 0.004
	trainer, random := rank.Trainer{Network: rank.NewNetwork(1)}, rand.New(rand.NewPCG(2, 2))
	var masked []rank.Signals
	for epoch := range epochs {
		for step, at := range random.Perm(len(examples)) {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			done := (float64(epoch) + float64(step)/float64(len(examples))) / float64(epochs)
			trainer.Rate = float32(firstRate * (1 - done))
			masked = mask(masked, examples[at].Candidates, without)
			trainer.Train(rank.Example{Candidates: masked, Right: examples[at].Right})
		}
		progress()
	}
	return trainer.Network, nil
}

func mask(dst, candidates []rank.Signals, without *rank.Group) []rank.Signals {
	dst = append(dst[:0], candidates...)
	for i := 0; without != nil && i < len(dst); i++ {
		clear(dst[i][without.First : without.Last+1])
	}
	return dst
}

// A Score is how a network does on a Set, in shares of its examples.
type Score struct {
	// Reach is how often a right tag is among the candidates at all.
	Reach, Hit1, Hit3 float64
	// Calibration is the expected calibration error of the first suggestion, over ten bins.
	Calibration float64
}

// Check scores a network, with the same group left out as when it was fitted.
func Check(network *rank.Network, set Set, without *rank.Group) Score {
	var score Score
	var overconfidence [10]float64
	var masked []rank.Signals
	each := 1 / float64(len(set.Examples))
	for _, example := range set.Examples {
		masked = mask(masked, example.Candidates, without)
		chances := network.AppendMerits(nil, masked)
		network.Probabilities(chances)
		if slices.Contains(example.Right, true) {
			score.Reach += each
		}
		for place := range min(3, len(chances)) {
			chance := slices.Max(chances)
			at := slices.Index(chances, chance)
			if place == 0 {
				overconfidence[min(int(chance*10), 9)] += float64(chance) * each
			}
			if chances[at] = -1; !example.Right[at] {
				continue
			}
			if score.Hit3 += each; place == 0 {
				score.Hit1 += each
				overconfidence[min(int(chance*10), 9)] -= each
			}
			break
		}
	}
	for _, gap := range overconfidence {
		score.Calibration += math.Abs(gap)
	}
	return score
}
