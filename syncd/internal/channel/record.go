package channel

import (
	"github.com/tinylib/msgp/msgp"

	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
)

// A Step is one change to a channel's posts. For a deletion or a closed account, only the entry's ID or
// Author is set. An edit is a deletion and a new post.
type Step struct {
	Change source.Change
	Entry  learn.Entry
}

// A Record is one message of the log: a flag, and then steps to its end.
type Record []byte

// NewRecord starts a record. A bulk one is part of a file, and is not worth publishing by itself.
func NewRecord(bulk bool) Record { return msgp.AppendBool(nil, bulk) }

// Add appends a step.
func (r Record) Add(step *Step) Record {
	encoded, _ := step.Entry.MarshalMsg(msgp.AppendUint8(r, uint8(step.Change))) // Appending cannot fail.
	return encoded
}

// A batch is a decoded record.
type batch struct {
	seq   uint64
	bytes int
	bulk  bool
	steps []Step
}

func decodeRecord(seq uint64, record []byte) (b batch, err error) {
	b.seq, b.bytes = seq, len(record)
	b.bulk, record, err = msgp.ReadBoolBytes(record)
	for err == nil && len(record) > 0 {
		var step Step
		var change uint8
		if change, record, err = msgp.ReadUint8Bytes(record); err == nil {
			step.Change = source.Change(change)
			record, err = step.Entry.UnmarshalMsg(record)
		}
		b.steps = append(b.steps, step)
	}
	return b, err
}
