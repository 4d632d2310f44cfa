package rank

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"math"
	"sync"
)

const (
	weightsVersion = 1
	// Weights travel as 16-bit multiples of this.
	weightUnit = 1.0 / 1024
)

// builtInWeights are written by `make ranker`.
//
//go:embed builtin.weights
var builtInWeights string

// BuiltIn returns the weights that every model starts from. They are shared: copy them to train.
var BuiltIn = sync.OnceValue(func() *Network {
	network, err := Decode(builtInWeights)
	if err != nil {
		panic(err)
	}
	return network
})

// ErrWeights means that weights are for another list of signals, or are damaged.
var ErrWeights = errors.New("the ranker's weights are not of this release")

// rows returns all weights, in their stored order.
func (n *Network) rows() (rows [signalCount + 3][]float32) {
	for i := range n.input {
		rows[i] = n.input[i][:]
	}
	rows[signalCount], rows[signalCount+1], rows[signalCount+2] = n.bias[:], n.output[:], n.calibration[:]
	return rows
}

// Encode returns the quantized weights, after a version byte.
func (n *Network) Encode() string {
	encoded := []byte{weightsVersion}
	for _, row := range n.rows() {
		for _, weight := range row {
			units := min(max(math.Round(float64(weight)/weightUnit), math.MinInt16), math.MaxInt16)
			encoded = binary.LittleEndian.AppendUint16(encoded, uint16(int16(units)))
		}
	}
	return string(encoded)
}

// Decode reads what Encode wrote.
func Decode(encoded string) (*Network, error) {
	n := new(Network)
	if len(encoded) != 1+2*((signalCount+2)*hiddenUnits+len(n.calibration)) || encoded[0] != weightsVersion {
		return nil, ErrWeights
	}
	rest := []byte(encoded[1:])
	for _, row := range n.rows() {
		for i := range row {
			row[i], rest = float32(int16(binary.LittleEndian.Uint16(rest)))*weightUnit, rest[2:]
		}
	}
	return n, nil
}
