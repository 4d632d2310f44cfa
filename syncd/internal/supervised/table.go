package supervised

// A Table holds weights by feature. A row lists only the classes that its feature has a weight for,
// so time and memory hardly grow with the number of classes.
type Table [][]Cell

// A Cell is one feature's weight for one class.
type Cell struct {
	Class  int32
	Weight float32
	// Evidence is what an online learner has seen of the pair, in its own measure.
	Evidence float32
}

func (t Table) row(feature uint32) []Cell {
	if int(feature) >= len(t) {
		return nil
	}
	return t[feature]
}

// cell adds the cell if need be. The pointer is valid until the feature gets another class.
func (t *Table) cell(feature uint32, class int) *Cell {
	*t = grown(*t, int(feature))
	row := (*t)[feature]
	for i := range row {
		if int(row[i].Class) == class {
			return &row[i]
		}
	}
	(*t)[feature] = append(row, Cell{Class: int32(class)})
	return &(*t)[feature][len(row)]
}

// A Hyperplanes model scores each class by a weighted sum.
type Hyperplanes struct {
	Table    Table
	Biases   []float32
	Examples []int // by class
	scores   []float32
}

// Predict returns the class with the highest score.
func (h *Hyperplanes) Predict(x Vector) int { return best(h.score(x), h.Examples) }

func (h *Hyperplanes) score(x Vector) []float32 {
	h.scores = append(h.scores[:0], h.Biases...)
	scores := h.scores
	for _, feature := range x {
		for _, cell := range h.Table.row(feature.ID) {
			scores[cell.Class] += cell.Weight * feature.Value
		}
	}
	return scores
}

func (h *Hyperplanes) count(class int) {
	h.Biases, h.Examples = grown(h.Biases, class), grown(h.Examples, class)
	h.Examples[class]++
}
