package model

import (
	"encoding/binary"
	"slices"
	"testing"
)

func TestAscendingIDsOfEveryWidth(t *testing.T) {
	var packed []byte
	var want []uint32
	next := uint32(0)
	for _, gap := range []uint32{0, 1<<7 - 1, 1 << 7, 1<<14 - 1, 1 << 14, 1 << 18, 5} {
		packed, want = binary.AppendUvarint(packed, uint64(gap)), append(want, next+gap)
		next += gap + 1
	}
	read := func(packed []byte, limit uint32) ([]uint32, bool) {
		r, ids := reader{rest: packed}, make([]uint32, len(want))
		r.ascending(ids, limit)
		return ids, r.finished()
	}

	if got, ok := read(packed, next); !ok || !slices.Equal(got, want) {
		t.Errorf("read %v, %v; want %v", got, ok, want)
	}
	if gapsSize(want) != len(packed) || countVarints(packed) != len(want) {
		t.Errorf("%d ids in %d bytes count as %d in %d", len(want), len(packed), countVarints(packed), gapsSize(want))
	}
	if _, ok := read(packed, next-1); ok {
		t.Error("an id at the limit was taken")
	}
	if _, ok := read(append([]byte{0x80, 0x80, 0x80}, packed[1:]...), MaxIDs); ok {
		t.Error("a varint of over three bytes was taken")
	}
	for cut := range packed {
		if _, ok := read(packed[:cut], next); ok {
			t.Errorf("the first %d bytes were taken for all", cut)
		}
	}
}
