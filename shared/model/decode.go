package model

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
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

// ascending fills ids, which must all be less than a limit. A snapshot has a million of them, so their varints
// are read in place: none takes more than three bytes.
func (r *reader) ascending(ids []uint32, limit uint32) {
	rest, at, next := r.rest, 0, uint32(0)
	for i := range ids {
		if at >= len(rest) {
			*r = reader{failed: true}
			return
		}
		gap := uint32(rest[at])
		if at++; gap >= 1<<7 && at < len(rest) {
			gap = gap&(1<<7-1) | uint32(rest[at])<<7
			if at++; gap >= 1<<14 && at < len(rest) {
				gap = gap&(1<<14-1) | uint32(rest[at])<<14
				at++
			}
		}
		if ids[i] = next + gap; ids[i] >= limit || rest[at-1] >= 1<<7 {
			*r = reader{failed: true}
			return
		}
		next += gap + 1
	}
	r.rest = rest[at:]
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
	ids := make([]uint32, countVarints(words.rest)+countVarints(tags.rest))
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
		end := wordCount + tagCount
		if tagCount == 0 && wordCount > 0 || end > len(ids) {
			return false
		}
		row := Row{Words: ids[:wordCount:wordCount], Tags: ids[wordCount:end:end], Hour: uint32(hour)}
		words.ascending(row.Words, MaxIDs)
		tags.ascending(row.Tags, 2*MaxIDs)
		d.Rows, ids = append(d.Rows, row), ids[end:]
	}
	return len(shapes) == 0 && words.finished() && tags.finished()
}

func countVarints(packed []byte) (count int) {
	for ; len(packed) >= 8; packed = packed[8:] {
		count += bits.OnesCount64(^binary.LittleEndian.Uint64(packed) & 0x8080808080808080)
	}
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
	ids := make([]uint32, r.below(uint64(len(packed))))
	r.ascending(ids, MaxIDs)
	lengths := make([]int, len(ids))
	for i := range lengths {
		lengths[i] = int(r.below(uint64(len(packed))))
	}
	values, entries := string(r.rest), make([]Entry, len(ids))
	for i, length := range lengths {
		if length > len(values) || table <= Tags && (length == 0 || !utf8.ValidString(values[:length])) {
			return false
		}
		entries[i], values = Entry{ids[i], values[:length]}, values[length:]
		// A snapshot's values may share one string. Deltas never end, and one value would keep each in memory.
		if !d.IsSnapshot() {
			entries[i].Value = strings.Clone(entries[i].Value)
		}
	}
	d.Entries[table] = entries
	return !r.failed && len(values) == 0
}
