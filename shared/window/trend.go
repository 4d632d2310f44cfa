package window

import "sort"

// Trending reports whether a tag's share of the last day's posts is at least three times its share before.
// A young window has no day behind it, and compares its newest quarter with the rest.
func (w *Window) Trending(tag *Tag) bool {
	const hoursADay, leastUses, leastRise, daysBefore = 24, 3, 3, 7
	if tag.Uses() < leastUses {
		return false
	}
	recentRows := min(w.rowsOfLast(hoursADay), w.Span()/4)
	earlierRows := min(recentRows*daysBefore, w.Span()-recentRows)
	recent := tag.UsesSince(w.Next() - uint32(recentRows))
	earlier := tag.UsesSince(w.Next()-uint32(recentRows+earlierRows)) - recent
	return recent >= leastUses && recent*earlierRows >= leastRise*(earlier+1)*recentRows
}

// Trend fills spans with a tag's uses in equal stretches of time, a day at most, oldest first.
// Where the window covers less than an hour for each, the stretches are equal numbers of posts.
func (w *Window) Trend(tag *Tag, spans []int) {
	if w.Span() == 0 {
		return
	}
	hours := min(24, (int(w.hour(w.Next()-1))-int(w.hour(w.First())))/len(spans))
	later := 0
	for back := 1; back <= len(spans); back++ {
		rows := w.Span() * back / len(spans)
		if hours > 0 {
			rows = w.rowsOfLast(uint32(hours * back))
		}
		uses := max(tag.UsesSince(w.Next()-uint32(rows)), later)
		spans[len(spans)-back], later = uses-later, uses
	}
}

// rowsOfLast counts the rows of the hours up to the newest row, taking rows to be in time order.
func (w *Window) rowsOfLast(hours uint32) int {
	now := w.hour(w.Next() - 1)
	return sort.Search(w.Span(), func(age int) bool { return w.hour(w.Next()-1-uint32(age))+hours <= now })
}

func (w *Window) hour(number uint32) uint32 { return w.rows.header(number).hour }
