package classify

import (
	"encoding/binary"
	"errors"
)

// An encoded model is this byte, the class names, and then to its end each term with its weights.
// Counts, lengths and class numbers are varints.
const version = 1

var (
	errVersion = errors.New("the classifier is of a version that this program does not know")
	errDamaged = errors.New("the classifier is damaged")
)

// A Term is one row of a model.
type Term struct {
	Text    string
	Weights []Weight
}

// Encode writes a model for Decode. Terms in sorted order compress best.
func Encode(classes []string, terms []Term) string {
	out := binary.AppendUvarint([]byte{version}, uint64(len(classes)))
	for _, name := range classes {
		out = appendText(out, name)
	}
	for _, term := range terms {
		out = binary.AppendUvarint(appendText(out, term.Text), uint64(len(term.Weights)))
		for _, weight := range term.Weights {
			out = append(binary.AppendUvarint(out, uint64(weight.Class)), weight.Steps)
		}
	}
	return string(out)
}

func appendText(out []byte, s string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(s))), s...)
}

// Decode reads a model. The empty string, which a client model with no classifier has, gives nil.
func Decode(encoded string) (*Model, error) {
	if encoded == "" {
		return nil, nil
	}
	if encoded[0] != version {
		return nil, errVersion
	}
	const usualTermBytes = 12
	in, terms := reader{rest: encoded[1:]}, len(encoded)/usualTermBytes
	m := &Model{terms: make(map[string]uint32, terms), starts: make([]uint32, 1, 1+terms), weights: make([]Weight, 0, 2*terms)}
	m.classes = make([]string, in.count())
	for i := range m.classes {
		m.classes[i] = in.take(in.count())
	}
	for in.rest != "" {
		m.terms[in.take(in.count())] = uint32(len(m.starts) - 1)
		for range in.count() {
			class := in.below(len(m.classes))
			if steps := in.take(1); steps != "" {
				m.weights = append(m.weights, Weight{class, steps[0]})
			}
		}
		m.starts = append(m.starts, uint32(len(m.weights)))
	}
	if in.failed {
		return nil, errDamaged
	}
	return m, nil
}

// A reader that has failed is empty, and returns zeros.
type reader struct {
	rest   string
	failed bool
}

func (r *reader) take(length int) (taken string) {
	if length > len(r.rest) {
		*r = reader{failed: true}
		return ""
	}
	taken, r.rest = r.rest[:length], r.rest[length:]
	return taken
}

func (r *reader) below(limit int) int {
	number, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	if size <= 0 || number >= uint64(limit) {
		*r = reader{failed: true}
		return 0
	}
	r.rest = r.rest[size:]
	return int(number)
}

// count reads a number of items, each of which takes at least a byte of what is left.
func (r *reader) count() int { return r.below(len(r.rest)) }
