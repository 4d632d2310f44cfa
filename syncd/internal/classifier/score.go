package classifier

import (
	"maps"
	"slices"
)

// curvePoints is how many stretches of the test a Score follows.
const curvePoints = 20

// A Score measures the predictions whose posts have a label.
type Score struct {
	Tested   int     `json:"tested"`
	Accuracy float64 `json:"accuracy"`
	// MacroF1 is the mean F1 of the Classes, which are those that any tested post has or was given.
	MacroF1 float64      `json:"macroF1"`
	Classes []ClassScore `json:"classes"`
	// Curve is the accuracy of equal stretches of the test.
	Curve []float64 `json:"curve"`
}

// A ClassScore measures one class.
type ClassScore struct {
	Name      string  `json:"name"`
	Posts     int     `json:"posts"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	// Confusion counts the labels that its posts were given. A stream's first post is given "".
	Confusion map[string]int `json:"confusion"`
}

// Measure scores predictions.
func Measure(predictions []Prediction) (s Score) {
	predictions = slices.DeleteFunc(slices.Clone(predictions), func(p Prediction) bool { return p.Truth == "" })
	s.Tested, s.Accuracy = len(predictions), accuracy(predictions)
	for i, points := 0, min(curvePoints, s.Tested); i < points; i++ {
		s.Curve = append(s.Curve, accuracy(predictions[s.Tested*i/points:s.Tested*(i+1)/points]))
	}
	confusion, posts, given := map[string]map[string]int{}, map[string]int{}, map[string]int{}
	for _, p := range predictions {
		for _, name := range [...]string{p.Truth, p.Label} {
			if name != "" && confusion[name] == nil {
				confusion[name] = map[string]int{}
			}
		}
		confusion[p.Truth][p.Label]++
		posts[p.Truth]++
		given[p.Label]++
	}
	for _, name := range slices.Sorted(maps.Keys(confusion)) {
		right := confusion[name][name]
		f1 := share(2*right, posts[name]+given[name])
		s.Classes = append(s.Classes, ClassScore{name, posts[name], share(right, given[name]), share(right, posts[name]), f1, confusion[name]})
		s.MacroF1 += f1 / float64(len(confusion))
	}
	return s
}

func accuracy(predictions []Prediction) float64 {
	right := 0
	for _, p := range predictions {
		if p.Label == p.Truth {
			right++
		}
	}
	return share(right, len(predictions))
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
