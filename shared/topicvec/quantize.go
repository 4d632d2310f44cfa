package topicvec

import "encoding/binary"

// Format is the value of a model's TopicsPart if its word vectors are encoded as here.
const Format = "1"

const (
	// maxWordTopics and leastWeight prune a word's vector. The rest says little, and would be most of the table.
	maxWordTopics = 5
	leastWeight   = One / 32
	levelBits     = 4
)

// levels are the weights that can be written: 1, 1/√2, 1/2 and so on.
var levels = [1 << levelBits]uint16{32768, 23170, 16384, 11585, 8192, 5793, 4096, 2896, 2048, 1448, 1024, 724, 512, 362, 256, 181}

// Encode prunes and quantizes a word's vector. Each topic is a varint of its id above four bits of weight,
// which makes two bytes up to K = 1024.
func Encode(vector Vector) string {
	var encoded []byte
	for _, w := range vector[:min(len(vector), maxWordTopics)] {
		level := 0
		for level+1 < len(levels) && uint32(w.Weight)*uint32(w.Weight) < uint32(levels[level])*uint32(levels[level+1]) {
			level++
		}
		// Pruning comes after rounding, so that encoding a decoded vector changes nothing.
		if levels[level] < leastWeight {
			break
		}
		encoded = binary.AppendUvarint(encoded, uint64(w.Topic)<<levelBits|uint64(level))
	}
	return string(encoded)
}

// Decode undoes Encode. Of any other string it returns a vector that is no longer than Encode's.
func Decode(encoded string) Vector {
	vector := make(Vector, 0, min(len(encoded), maxWordTopics))
	for rest := []byte(encoded); len(vector) < cap(vector); {
		packed, size := binary.Uvarint(rest)
		if size <= 0 {
			break
		}
		vector, rest = append(vector, Weight{uint16(packed >> levelBits), levels[packed%(1<<levelBits)]}), rest[size:]
	}
	return vector
}
