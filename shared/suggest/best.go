package suggest

// best keeps the largest of the keys that it is offered. A key packs a score above its tie-breaker,
// so that comparing two is one instruction.
type best struct {
	heap  []uint64 // the least kept key is first
	limit int
}

func (b *best) reset(limit int) { b.heap, b.limit = b.heap[:0], limit }

// least is the key that a newcomer must beat.
func (b *best) least() uint64 {
	if len(b.heap) < b.limit {
		return 0
	}
	return b.heap[0]
}

func (b *best) offer(key uint64) {
	if key > b.least() {
		b.insert(key)
	}
}

func (b *best) insert(key uint64) {
	heap, at := b.heap, 0
	if len(heap) < b.limit {
		at, heap = len(heap), append(heap, key)
		for ; at > 0 && heap[(at-1)/2] > key; at = (at - 1) / 2 {
			heap[at] = heap[(at-1)/2]
		}
		heap[at], b.heap = key, heap
		return
	}
	for child := 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) && heap[child+1] < heap[child] {
			child++
		}
		if heap[child] >= key {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at] = key
}
