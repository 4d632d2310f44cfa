package classifier

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"

	"hashlight/syncd/internal/features"
)

// A saved classifier is this line, and then a gzipped gob of a saved and of its learner. The gzip checksum
// finds damage. Any change to the exported fields of an extractor or a learner, or to how terms are hashed, is a new version.
const fileKind, fileVersion = "hashlight classifier ", "1\n"

type saved struct {
	Learner   Learner
	Classes   []string
	Extractor *features.Extractor
}

// Save encodes all that Apply needs.
func (m *Model) Save() ([]byte, error) {
	m.extractor.Settle()
	file := bytes.NewBufferString(fileKind + fileVersion)
	packed, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // The level is valid.
	encoder := gob.NewEncoder(packed)
	err := errors.Join(encoder.Encode(saved{m.name, m.classes.names, m.extractor}), encoder.Encode(m.learner), packed.Close())
	return file.Bytes(), err
}

// Load reads what Save wrote.
func Load(file []byte) (*Model, error) {
	file, isClassifier := bytes.CutPrefix(file, []byte(fileKind))
	if !isClassifier {
		return nil, errors.New("this is not a classifier: make one with syncd classify --save")
	}
	file, isKnown := bytes.CutPrefix(file, []byte(fileVersion))
	if !isKnown {
		return nil, errors.New("the classifier is of a version that this program does not know")
	}
	m, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("the classifier is damaged: %w", err)
	}
	return m, nil
}

func decode(packed []byte) (*Model, error) {
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(unpacker)
	if err != nil {
		return nil, err
	}
	var s saved
	decoder := gob.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&s); err != nil {
		return nil, err
	}
	m := &Model{name: s.Learner, classes: numbering{names: s.Classes}, extractor: s.Extractor, learner: s.Learner.new()}
	return m, decoder.Decode(m.learner)
}
