package model

import "encoding/binary"

// Encode returns the delta as a frame. Like values are packed together, which is what gzip needs.
func (d *Delta) Encode() []byte {
	packed := body{
		Epoch: d.To.Epoch, Seq: d.To.Seq, Steps: d.To.Seq - d.From, Updated: d.Updated,
		FirstRow: d.FirstRow, RowsFrom: d.RowsFrom - d.FirstRow,
	}
	next := d.FirstRow
	for _, number := range d.Removed {
		packed.Removed, next = binary.AppendUvarint(packed.Removed, number-next), number+1
	}
	words := 0
	for i := range d.Rows {
		words += len(d.Rows[i].Words)
	}
	// Growing this by steps would leave a browser several times the model in garbage.
	packed.RowWords = make([]byte, 0, words*7/4)
	var hour uint32
	for _, row := range d.Rows {
		packed.RowShapes = appendShape(packed.RowShapes, row, hour)
		packed.RowWords = appendAscending(packed.RowWords, row.Words)
		packed.RowTags = appendAscending(packed.RowTags, row.Tags)
		hour = row.Hour
	}
	for table, field := range packed.tables() {
		*field = packEntries(d.Entries[table])
	}
	encoded, _ := packed.MarshalMsg(nil) // appending to a slice cannot fail
	return modelFormat.Seal(encoded)
}

// A row's shape is its number of words, then its number of tags times two, plus one if a change of hour follows.
func appendShape(dst []byte, row Row, hourBefore uint32) []byte {
	dst = append(dst, byte(len(row.Words)), byte(len(row.Tags)<<1))
	if row.Hour == hourBefore {
		return dst
	}
	dst[len(dst)-1] |= 1
	return binary.AppendVarint(dst, int64(row.Hour)-int64(hourBefore))
}

func appendAscending(dst []byte, ids []uint32) []byte {
	var next uint32
	for _, id := range ids {
		dst, next = binary.AppendUvarint(dst, uint64(id-next)), id+1
	}
	return dst
}

// Entries are packed as their count, their ids, their lengths and then their values.
func packEntries(entries []Entry) []byte {
	if len(entries) == 0 {
		return nil
	}
	ids := make([]uint32, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
	}
	packed := appendAscending(binary.AppendUvarint(nil, uint64(len(entries))), ids)
	for _, entry := range entries {
		packed = binary.AppendUvarint(packed, uint64(len(entry.Value)))
	}
	for _, entry := range entries {
		packed = append(packed, entry.Value...)
	}
	return packed
}

// Size is about how many bytes the row takes in a frame.
func (r Row) Size() int { return 2 + gapsSize(r.Words) + gapsSize(r.Tags) }

// gapsSize counts a second byte for a gap from 1<<7 on, and a third from 1<<14 on, by their sign bits.
func gapsSize(ids []uint32) int {
	size, next := uint32(len(ids)), uint32(0)
	for _, id := range ids {
		gap := id - next
		size += (1<<7-1-gap)>>31 + (1<<14-1-gap)>>31
		next = id + 1
	}
	return int(size)
}

// EntrySize is about how many bytes a value takes in a frame.
func EntrySize(value string) int {
	if value == "" {
		return 0
	}
	return len(value) + 2
}
