package topics

import "math"

// LogLikelihood returns log p(w, z) per token under LDA with the fit's last α and its β, as MALLET and
// WarpLDA print it. It leaves out ξ and background words, so it compares only fits of one Kind.
func (m *Model) LogLikelihood() float64 {
	alpha, beta := float64(m.alpha), float64(m.beta)
	total, tokens := 0.0, 0
	inPost := make([]float64, m.options.K)
	for i := range m.Len() {
		product, seen := 1.0, 0.0
		for _, k := range m.post(i) {
			if k == none {
				continue
			}
			product *= (inPost[k] + alpha) / (seen + alpha*float64(len(inPost)))
			if product < 1e-200 {
				total, product = total+math.Log(product), 1
			}
			inPost[k]++
			seen++
		}
		for _, k := range m.post(i) {
			if k != none {
				inPost[k] = 0
			}
		}
		total, tokens = total+math.Log(product), tokens+int(seen)
	}
	once := math.Log(beta)
	for _, counts := range m.counts {
		for _, c := range counts {
			if c.tokens == 1 {
				total += once
			} else {
				total += logRising(beta, float64(c.tokens))
			}
		}
	}
	for _, part := range m.parts {
		for _, size := range part.sizes {
			total -= logRising(beta*float64(part.terms), float64(size))
		}
	}
	return total / float64(max(tokens, 1))
}

// logRising returns log Γ(x+n) − log Γ(x).
func logRising(x, n float64) float64 {
	high, _ := math.Lgamma(x + n)
	low, _ := math.Lgamma(x)
	return high - low
}
