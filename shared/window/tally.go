package window

import "iter"

// A Tally counts tags by id. It is a linear-probing table of 8 bytes a slot: a window holds millions
// of these counts, which a Go map for each word would double in size.
type Tally struct {
	slots []tallySlot
	used  uint32
}

type tallySlot struct{ tag, count uint32 } // a count of 0 marks a free slot

// Len is the number of distinct tags.
func (t *Tally) Len() int { return int(t.used) }

// Count returns how often the tag was counted.
func (t *Tally) Count(tag uint32) uint32 {
	if t.used == 0 {
		return 0
	}
	return t.slots[t.find(tag)].count
}

// All yields each tag with its count, in no particular order.
func (t *Tally) All() iter.Seq2[uint32, uint32] {
	return func(yield func(tag, count uint32) bool) {
		for _, slot := range t.slots {
			if slot.count != 0 && !yield(slot.tag, slot.count) {
				return
			}
		}
	}
}

func (t *Tally) home(tag uint32) int {
	const goldenRatio = 0x9E3779B1
	return int(uint64(tag*goldenRatio) * uint64(len(t.slots)) >> 32)
}

func (t *Tally) next(at int) int {
	if at++; at == len(t.slots) {
		return 0
	}
	return at
}

// find returns the tag's slot, or the free slot where it belongs.
func (t *Tally) find(tag uint32) int {
	at := t.home(tag)
	for t.slots[at].tag != tag && t.slots[at].count != 0 {
		at = t.next(at)
	}
	return at
}

// add returns the count before.
func (t *Tally) add(tag uint32) uint32 {
	if int(t.used+1)*5 > len(t.slots)*4 {
		t.resize()
	}
	slot := &t.slots[t.find(tag)]
	if slot.count == 0 {
		slot.tag = tag
		t.used++
	}
	slot.count++
	return slot.count - 1
}

// remove returns the count after.
func (t *Tally) remove(tag uint32) uint32 {
	hole := t.find(tag)
	if t.slots[hole].count--; t.slots[hole].count > 0 {
		return t.slots[hole].count
	}
	t.used--
	// Later entries of the cluster are placed again, so that no probe stops early at the hole.
	for at := t.next(hole); t.slots[at].count != 0; at = t.next(at) {
		moved := t.slots[at]
		t.slots[at].count = 0
		t.slots[t.find(moved.tag)] = moved
	}
	if slotsFor(t.used)*3 < len(t.slots)*2 {
		t.resize()
	}
	return 0
}

func (t *Tally) resize() {
	old := t.slots
	t.slots = make([]tallySlot, slotsFor(t.used))
	for _, slot := range old {
		if slot.count != 0 {
			t.slots[t.find(slot.tag)] = slot
		}
	}
}

func slotsFor(used uint32) int { return int(used+used*3/4+min(used, 32)) + 4 }
