package model

import (
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// maxRowNumber leaves room to add counts to a row number without overflow.
const maxRowNumber = 1 << 60

// Decode reads a frame. What it allocates is bounded by the frame's real size, never by a length in it.
func Decode(frame []byte) (*Delta, error) {
	if len(frame) > MaxFrameBytes {
		return nil, malformed("it is over 64 MiB")
	}
	encoded, err := modelFormat.Open(frame)
	if err != nil {
		return nil, err
	}
	var packed body
	if _, err := packed.UnmarshalMsg(encoded); err != nil {
		return nil, malformed(err.Error())
	}
	if packed.Seq == 0 || packed.Steps > packed.Seq || packed.FirstRow > maxRowNumber || packed.RowsFrom > maxRowNumber {
		return nil, malformed("its position is out of range")
	}
	d := &Delta{
		From: packed.Seq - packed.Steps, To: Position{packed.Epoch, packed.Seq}, Updated: packed.Updated,
		FirstRow: packed.FirstRow, RowsFrom: packed.FirstRow + packed.RowsFrom,
	}
	if !d.unpackRemoved(packed.Removed) || !d.unpackRows(&packed) {
		return nil, malformed("its rows do not decode")
	}
	for table, field := range packed.tables() {
		if !d.unpackEntries(Table(table), *field) {
			return nil, malformed("a table does not decode")
		}
	}
	return d, nil
}

// A reader gives zeros once it has failed, so that callers check once, at the end.
type reader struct {
	rest   []byte
	failed bool
}

// below reads a varint that must be less than a limit.
func (r *reader) below(limit uint64) uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || value >= limit {
		r.rest, r.failed = nil, true
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

// ascending appends count ids, and returns them as a slice of their own too.
func (r *reader) ascending(dst []uint32, count int, limit uint64) (all, ids []uint32) {
	start, next := len(dst), uint64(0)
	for ; count > 0 && !r.failed; count-- {
		id := next + r.below(limit-next)
		dst, next = append(dst, uint32(id)), id+1
	}
	return dst, dst[start:len(dst):len(dst)]
}

func (r *reader) finished() bool { return !r.failed && len(r.rest) == 0 }

func (d *Delta) unpackRemoved(packed []byte) bool {
	gaps := reader{rest: packed}
	for next := d.FirstRow; len(gaps.rest) > 0; {
		number := next + gaps.below(d.RowsFrom-next)
		d.Removed, next = append(d.Removed, number), number+1
	}
	return gaps.finished()
}

func (d *Delta) unpackRows(packed *body) bool {
	shapes, words, tags := packed.RowShapes, reader{rest: packed.RowWords}, reader{rest: packed.RowTags}
	ids := make([]uint32, 0, countVarints(words.rest)+countVarints(tags.rest))
	d.Rows = make([]Row, 0, len(shapes)/2)
	var hour int64
	for len(shapes) >= 2 && !words.failed && !tags.failed {
		wordCount, tagCount, newHour := int(shapes[0]), int(shapes[1]>>1), shapes[1]&1 == 1
		shapes = shapes[2:]
		if newHour {
			change, size := binary.Varint(shapes)
			if hour += change; size <= 0 || hour < 0 || hour > math.MaxUint32 {
				return false
			}
			shapes = shapes[size:]
		}
		if tagCount == 0 && wordCount > 0 {
			return false
		}
		row := Row{Hour: uint32(hour)}
		ids, row.Words = words.ascending(ids, wordCount, MaxIDs)
		ids, row.Tags = tags.ascending(ids, tagCount, 2*MaxIDs)
		d.Rows = append(d.Rows, row)
	}
	return len(shapes) == 0 && words.finished() && tags.finished()
}

func countVarints(packed []byte) (count int) {
	for _, b := range packed {
		count += int(^b >> 7)
	}
	return count
}

func (d *Delta) unpackEntries(table Table, packed []byte) bool {
	if len(packed) == 0 {
		return true
	}
	r := reader{rest: packed}
	_, ids := r.ascending(nil, int(r.below(uint64(len(packed)))), MaxIDs)
	lengths := make([]int, len(ids))
	for i := range lengths {
		lengths[i] = int(r.below(uint64(len(packed))))
	}
	values, entries := r.rest, make([]Entry, len(ids))
	for i, length := range lengths {
		if length > len(values) || table <= Tags && (length == 0 || !utf8.Valid(values[:length])) {
			return false
		}
		entries[i], values = Entry{ids[i], string(values[:length])}, values[length:]
	}
	d.Entries[table] = entries
	return !r.failed && len(values) == 0
}
