package window

import "math"

// Heat is a tag's number of uses, each counted half for every half-life since. The half-lives are
// 16, 128, 1,024, 8,192 and 65,536 rows.
type Heat [5]float64

const longestHalfLife = 65536

// Heat returns how much the tag is in use now.
func (w *Window) Heat(tag *Tag) Heat { return tag.heat.after(w.Next() - tag.heatAt) }

func (h Heat) after(rows uint32) Heat {
	left := math.Exp2(-float64(rows) / longestHalfLife)
	for i := len(h) - 1; i >= 0; i-- {
		h[i] *= left
		// Each half-life is an eighth of the next. The cut keeps slow subnormal numbers out.
		if left < 1e-3 {
			left = 0
		}
		left *= left
		left *= left
		left *= left
	}
	return h
}

func (t *Tag) warm(number uint32) {
	t.heat, t.heatAt = t.heat.after(number-t.heatAt), number
	for i := range t.heat {
		t.heat[i]++
	}
}

func (t *Tag) cool(number uint32) {
	for i, left := range (Heat{1, 1, 1, 1, 1}).after(t.heatAt - number) {
		t.heat[i] = max(t.heat[i]-left, 0)
	}
}
