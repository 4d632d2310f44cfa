package model

import "encoding/binary"

var archiveFormat = Format{Name: "model archive", Magic: "HLA", Version: 1}

// Archive encodes the model and when each piece of it arrived. Unlike a State made from a snapshot,
// one restored from this still gives small deltas from earlier positions.
func (s *State) Archive() []byte {
	snapshot := s.Snapshot()
	body := append(binary.AppendUvarint(nil, uint64(len(snapshot))), snapshot...)
	var added uint64
	for _, row := range s.rows.Items() {
		body = binary.AppendUvarint(binary.AppendUvarint(body, row.added-added), row.removed)
		added = row.added
	}
	for _, table := range s.tables {
		body = binary.AppendUvarint(body, uint64(len(table.cells)))
		for _, cell := range table.cells {
			body = binary.AppendUvarint(body, cell.seq)
		}
	}
	return archiveFormat.Seal(body)
}

// Unarchive undoes Archive.
func Unarchive(archive []byte) (*State, error) {
	body, err := archiveFormat.Open(archive)
	if err != nil {
		return nil, err
	}
	in, s := reader{rest: body}, new(State)
	length := min(in.below(MaxFrameBytes), uint64(len(in.rest)))
	if _, err := s.Apply(in.rest[:length]); err != nil {
		return nil, err
	}
	in.rest = in.rest[length:]
	future := s.position.Seq + 1
	var added uint64
	for i := range s.rows.Items() {
		added += in.below(future - added)
		row := &s.rows.Items()[i]
		row.added, row.removed = added, in.below(future)
		in.failed = in.failed || added == 0
	}
	for i := range s.tables {
		table := &s.tables[i]
		for id := range uint32(in.below(MaxIDs + 1)) {
			value, seq := table.value(id), in.below(future)
			table.set(id, value, seq)
			in.failed = in.failed || value != "" && seq == 0
		}
	}
	if !in.finished() {
		return nil, malformed("its archive lacks sequence numbers")
	}
	return s, nil
}
