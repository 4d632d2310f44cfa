package channel

import "hashlight/syncd/internal/publish"

//go:generate go tool msgp -file $GOFILE -unexported -io=false -tests=false
//msgp:tuple update editionUpdate

// An update is one commit of the feed. In a checkpoint, one update stands for all that came before.
type update struct {
	// Log is the last record that the update reflects, and NextRow the learner's row number after it.
	Log     uint64
	NextRow uint32
	// Ledger is JSON, and empty if it has not changed.
	Ledger   []byte
	Editions []editionUpdate
}

type editionUpdate struct {
	Epoch uint64
	// Archive is the whole model; if it is empty, Delta is the change.
	Archive, Delta []byte
	Notes          publish.Notes
}
