package suggest

import (
	"math/bits"
	"slices"
)

// rowSums adds up weights by row. It is a hash table sized to the query rather than an array sized to the
// window, so that it stays in the nearest cache.
type rowSums struct {
	// A slot is a sum above the complement of the row's age, which makes it a key for best.
	slots []uint64
	used  []uint32 // slots, in the order of first use
	shift int
}

func (s *rowSums) reset(rows int) {
	for _, at := range s.used {
		s.slots[at] = 0
	}
	size := bits.Len(uint(rows*2 + 1))
	s.slots, s.used, s.shift = atLeast(s.slots, 1<<size), s.used[:0], 32-size
}

// add goes from the newest row to the oldest, so that best soon has a high bar.
func (s *rowSums) add(rows []uint32, now, weight uint32) {
	const goldenRatio = 0x9E3779B1
	slots, mask := s.slots, ^uint32(0)>>s.shift
	for _, row := range slices.Backward(rows) {
		key := ^(now - row)
		at := key * goldenRatio >> s.shift
		for slots[at] != 0 && uint32(slots[at]) != key {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			slots[at], s.used = uint64(key), append(s.used, at)
		}
		slots[at] += uint64(weight) << 32
	}
}

func (s *rowSums) offerTo(b *best) {
	for _, at := range s.used {
		b.offer(s.slots[at])
	}
}
