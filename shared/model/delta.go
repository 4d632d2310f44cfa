// Package model is the client model and its wire format. A snapshot is a delta from nothing, so one
// encoding serves downloads, model files, browser storage and live updates. See docs/formats.md.
package model

// Limits that a decoder holds every frame to.
const (
	// MaxIDs bounds each dictionary, and with it what an id in a frame can make a replica allocate.
	MaxIDs = 1 << 19
	// MaxFrameBytes is several times the largest model that a server may be set to publish.
	MaxFrameBytes = 64 << 20
)

// A Position names one state of a channel. Positions of different epochs are unrelated.
// The zero Position is that of no model; sequence numbers start at 1.
type Position struct{ Epoch, Seq uint64 }

// A Row is one post, as ids of the model's dictionaries. A removed row has no tags.
type Row struct {
	Words []uint32 // ascending
	Tags  []uint32 // ascending; an id times two, plus window.Adopted
	Hour  uint32
}

// An Entry sets one value of a table. An empty value clears it.
type Entry struct {
	ID    uint32
	Value string
}

// A Table names one of the model's id→value tables.
type Table int

// The tables. An entry of the first three leaves with the last row that uses its word or tag.
const (
	Words      Table = iota
	Tags             // as spelled
	WordTopics       // by word id; the values belong to package topicvec
	Parts            // by the ids below
	tableCount
)

// The ids of the Parts table.
const (
	StarterPart    uint32 = iota // not empty in the starter model
	RankerPart                   // the ranker's weights
	TopicsPart                   // what inference needs beside WordTopics
	BlockedPart                  // blocked and merged tags, as a suggest.Moderation
	ClassifierPart               // names a draft's topic
)

// A Delta takes a model from any sequence number from From on to the position To.
type Delta struct {
	From    uint64 // 0 in a snapshot
	To      Position
	Updated int64 // Unix seconds

	FirstRow uint64   // the rows before this one have left
	Removed  []uint64 // rows that left early, ascending
	RowsFrom uint64   // the number of Rows[0]
	Rows     []Row

	Entries [tableCount][]Entry // ascending by id
}

// IsSnapshot reports whether the delta is a whole model.
func (d *Delta) IsSnapshot() bool { return d.From == 0 }
