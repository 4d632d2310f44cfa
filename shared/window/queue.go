package window

import "slices"

// A Queue is a FIFO in one flat array, whose memory follows its length both ways.
type Queue[T any] struct {
	array []T
	head  int
}

// Items returns the queue, oldest first. The slice is valid until the queue changes.
func (q *Queue[T]) Items() []T { return q.array[q.head:] }

// Len is the number of items.
func (q *Queue[T]) Len() int { return len(q.array) - q.head }

// Push adds the newest item.
func (q *Queue[T]) Push(item T) {
	if len(q.array) == cap(q.array) {
		q.refit()
	}
	q.array = append(q.array, item)
}

// Remove takes out the item at an index of Items. It is free for the oldest.
func (q *Queue[T]) Remove(index int) {
	if index == 0 {
		clear(q.array[q.head : q.head+1])
		q.head++
	} else {
		q.array = slices.Delete(q.array, q.head+index, q.head+index+1)
	}
	if roomFor(q.Len()) < cap(q.array)/2 {
		q.refit()
	}
}

func (q *Queue[T]) refit() {
	items, room := q.Items(), roomFor(q.Len())
	// A queue of steady length slides back in place, and makes no garbage.
	if q.head <= len(items)/16 || room < cap(q.array)/2 {
		q.array = make([]T, 0, room)
	}
	q.array, q.head = append(q.array[:0], items...), 0
	clear(q.array[len(q.array):cap(q.array)])
}

// roomFor doubles small arrays, where allocations cost most, and adds an eighth to large ones, where slack does.
func roomFor(length int) int { return length + min(length, 64) + length/8 + 2 }

// Grow makes room for more items in one step.
func (q *Queue[T]) Grow(more int) {
	if more > q.Len() {
		q.array, q.head = slices.Grow(slices.Clone(q.Items()), more), 0
	}
}
