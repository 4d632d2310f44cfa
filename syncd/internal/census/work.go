package census

import (
	"encoding/binary"
	"strings"
	"sync"

	"hashlight/shared/classify"
	"hashlight/syncd/internal/learn"
)

// jobBytes is about the most rows that a job holds, which keeps it under the 1 MB of a NATS message.
const jobBytes = 512 << 10

// A job is a version byte, the length of a classifier as a varint, the classifier, and then a line for each row,
// with a space after each of its terms. Its result is a varint for each row's class.
type job struct {
	encoded []byte
	rows    int
}

const jobVersion = 1

func newJob(part string, view learn.View, first uint32) job {
	j := job{encoded: append(binary.AppendUvarint([]byte{jobVersion}, uint64(len(part))), part...)}
	for number := first; number != view.Next() && len(j.encoded) < len(part)+jobBytes; number++ {
		row := view.Row(number)
		for _, id := range row.Words {
			j.encoded = append(append(j.encoded, view.Word(id).Text...), ' ')
		}
		for _, id := range row.Tags {
			j.encoded = append(append(j.encoded, view.Tag(id).Identity...), ' ')
		}
		j.encoded = append(j.encoded, '\n')
		j.rows++
	}
	return j
}

// read reports false unless a result has one of some classes, or none, for each row.
func (j job) read(result []byte, classCount int) (classes []int32, valid bool) {
	classes = make([]int32, j.rows)
	for i := range classes {
		class, size := binary.Varint(result)
		if size <= 0 || class < classify.None || class >= int64(classCount) {
			return classes, false
		}
		classes[i], result = int32(class), result[size:]
	}
	return classes, len(result) == 0
}

// A Worker does jobs for any channel's census. A job brings its classifier along, so all workers give the same
// answer. The zero Worker is ready, and is safe for concurrent use.
type Worker struct {
	mutex sync.Mutex
	part  string
	model *classify.Model
}

// Work returns a job's result, or nil if it cannot read the job.
func (w *Worker) Work(job []byte) (result []byte) {
	if len(job) == 0 || job[0] != jobVersion {
		return nil
	}
	length, size := binary.Uvarint(job[1:])
	if size <= 0 || length > uint64(len(job)-1-size) {
		return nil
	}
	rest := string(job[1+size:])
	model := w.decode(rest[:length])
	if model == nil {
		return nil
	}
	var terms []string
	for row := range strings.Lines(rest[length:]) {
		terms = terms[:0]
		for term, others, found := strings.Cut(row, " "); found; term, others, found = strings.Cut(others, " ") {
			terms = append(terms, term)
		}
		class, _ := model.Classify(terms)
		result = binary.AppendVarint(result, int64(class))
	}
	return result
}

func (w *Worker) decode(part string) *classify.Model {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if part != w.part {
		w.part = strings.Clone(part)
		w.model, _ = classify.Decode(w.part) // nil if it is damaged
	}
	return w.model
}
