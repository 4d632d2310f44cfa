package window

import "strings"

// A dictionary gives small ids to strings for as long as something holds them, and reuses the ids.
type dictionary[T any] struct {
	ids     map[string]uint32
	entries []T
	holds   []uint32
	free    []uint32
}

// hold returns the id of a string. If it is new, the caller fills its entry, keeping the returned copy.
func (d *dictionary[T]) hold(s string) (id uint32, kept string, isNew bool) {
	id, found := d.ids[s]
	if found {
		d.holds[id]++
		return id, "", false
	}
	if last := len(d.free) - 1; last >= 0 {
		id, d.free = d.free[last], d.free[:last]
	} else {
		id = uint32(len(d.entries))
		d.entries, d.holds = append(d.entries, *new(T)), append(d.holds, 0)
	}
	if d.ids == nil {
		d.ids = make(map[string]uint32)
	}
	// Without the copy, a word would keep its whole post in memory.
	kept = strings.Clone(s)
	d.ids[kept], d.holds[id] = id, 1
	return id, kept, true
}

// release reports whether that was the last hold, in which case the caller must drop the entry.
func (d *dictionary[T]) release(id uint32) bool {
	d.holds[id]--
	return d.holds[id] == 0
}

func (d *dictionary[T]) drop(id uint32, s string) {
	delete(d.ids, s)
	d.entries[id] = *new(T)
	d.free = append(d.free, id)
}
