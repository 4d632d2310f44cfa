package topicvec

import (
	"slices"

	"hashlight/shared/window"
)

// An Index lists, for each topic, the rows whose vectors hold it. It does not hear of removed rows, which
// its callers skip. It may be read by many goroutines, or changed by one.
type Index struct {
	// Table gives the vectors of new rows and of drafts.
	Table Table

	first, next uint32
	topics      []topicRows
	inferrer    Inferrer
}

type topicRows struct {
	postings []posting
	members  []uint32 // the rows whose first topic this is
}

type posting struct {
	offset uint32 // from the first row
	weight uint32
}

// NewIndex returns an empty index whose first row will have the given number.
func NewIndex(table Table, first uint32) *Index {
	return &Index{Table: table, first: first, next: first}
}

// First is the number of the oldest row.
func (x *Index) First() uint32 { return x.first }

// Next is the number that the next row will get.
func (x *Index) Next() uint32 { return x.next }

// Add appends a row.
func (x *Index) Add(words []uint32) {
	for place, w := range x.inferrer.Infer(x.Table, words) {
		if missing := int(w.Topic) + 1 - len(x.topics); missing > 0 {
			x.topics = append(x.topics, make([]topicRows, missing)...)
		}
		rows := &x.topics[w.Topic]
		rows.postings = append(rows.postings, posting{x.next - x.first, uint32(w.Weight)})
		if place == 0 {
			rows.members = append(rows.members, x.next)
		}
	}
	x.next++
}

// Follow adds the rows that are new in a window. Once most of its rows have left, it starts afresh.
func (x *Index) Follow(w *window.Window) {
	if window.Before(x.first, w.First()) && w.First()-x.first > (x.next-x.first)/2 {
		x.first, x.next, x.topics = w.First(), w.First(), nil
	}
	for x.next != w.Next() {
		x.Add(w.RowWords(x.next))
	}
}

// Members returns the rows whose likeliest topic is the given one, oldest first.
func (x *Index) Members(topic uint16) []uint32 {
	if int(topic) >= len(x.topics) {
		return nil
	}
	return x.topics[topic].members
}

// A Search is the working memory of Cosines. The zero value is ready.
type Search struct {
	sums []uint32 // by offset; all zeros between calls
	met  []uint32
}

// Cosines visits the rows that share a topic with a post's vector, and gives equation 7, with One×One for 1.
// visit returns the least cosine that it still cares for.
func (s *Search) Cosines(x *Index, vector Vector, visit func(row, cosine uint32) (least uint32)) {
	if rows := int(x.next - x.first); len(s.sums) < rows {
		s.sums, s.met = make([]uint32, rows+rows/4), make([]uint32, rows+rows/4+1)
	}
	sums, met, count := s.sums, s.met, 0
	for _, w := range vector {
		if int(w.Topic) >= len(x.topics) {
			continue
		}
		// The newest rows of the heaviest topic come first, and soon raise the least cosine.
		for _, p := range slices.Backward(x.topics[w.Topic].postings) {
			sum := sums[p.offset]
			// Writing every row and counting the new ones spares a branch that no processor can predict.
			met[count], sums[p.offset] = p.offset, sum+p.weight*uint32(w.Weight)
			count += int((uint64(sum) - 1) >> 63)
		}
	}
	var least uint32
	for _, offset := range met[:count] {
		if sums[offset] >= least {
			least = visit(x.first+offset, sums[offset])
		}
		sums[offset] = 0
	}
}
