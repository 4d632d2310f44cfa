package supervised

import (
	"math"
	"slices"
)

const (
	adwinConfidence = 0.002
	// adwinBuckets is the paper's M, the most buckets of one size.
	adwinBuckets = 5
	// The window is tested after every adwinPeriod bits, at the cuts that leave adwinLeast on each side.
	adwinPeriod, adwinLeast = 32, 5
)

// adwin is the adaptive window of Bifet and Gavaldà, "Learning from Time-Changing Data with Adaptive Windowing".
// It keeps the longest run of recent bits in which the mean seems not to have changed, in logarithmic memory.
type adwin struct {
	// levels[i] holds the sums of buckets of 2^i bits, oldest first. Higher levels are older.
	levels           [][]int
	width, sum, seen int
}

func (a *adwin) mean() float64 { return float64(a.sum) / float64(max(a.width, 1)) }

// add reports whether the window was cut because its mean has risen.
func (a *adwin) add(bit bool) (risen bool) {
	carry := 0
	if bit {
		carry = 1
	}
	a.width, a.sum, a.seen = a.width+1, a.sum+carry, a.seen+1
	for level := 0; ; level++ {
		a.levels = grown(a.levels, level)
		a.levels[level] = append(a.levels[level], carry)
		buckets := a.levels[level]
		if len(buckets) <= adwinBuckets {
			break
		}
		carry = buckets[0] + buckets[1]
		a.levels[level] = slices.Delete(buckets, 0, 2)
	}
	before := a.mean()
	for a.seen%adwinPeriod == 0 && a.hasCut() {
		a.dropOldest()
	}
	return a.mean() > before
}

// hasCut is the test of the paper's equation 3.1.
func (a *adwin) hasCut() bool {
	variance := a.mean() * (1 - a.mean())
	surprise := math.Log(2 * math.Log(float64(a.width)) / adwinConfidence)
	oldWidth, oldSum := 0, 0
	for level, buckets := range slices.Backward(a.levels) {
		for _, sum := range buckets {
			oldWidth, oldSum = oldWidth+1<<level, oldSum+sum
			if oldWidth < adwinLeast || a.width-oldWidth < adwinLeast {
				continue
			}
			older, newer := float64(oldWidth), float64(a.width-oldWidth)
			harmonic := 1/older + 1/newer
			gap := math.Abs(float64(oldSum)/older - float64(a.sum-oldSum)/newer)
			if gap > math.Sqrt(2*harmonic*variance*surprise)+2*harmonic*surprise/3 {
				return true
			}
		}
	}
	return false
}

func (a *adwin) dropOldest() {
	top := len(a.levels) - 1
	a.width, a.sum = a.width-1<<top, a.sum-a.levels[top][0]
	if a.levels[top] = a.levels[top][1:]; len(a.levels[top]) == 0 {
		a.levels = a.levels[:top]
	}
}
