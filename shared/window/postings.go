package window

import "sort"

// Postings list the rows that hold a word or a tag.
type Postings struct{ rows Queue[uint32] }

// Rows returns the row numbers, oldest first. The slice is valid until the window changes.
func (p *Postings) Rows() []uint32 { return p.rows.Items() }

// Uses is the number of rows.
func (p *Postings) Uses() int { return p.rows.Len() }

// UsesSince counts the rows from a row number on.
func (p *Postings) UsesSince(number uint32) int { return p.Uses() - p.search(number) }

func (p *Postings) search(number uint32) int {
	rows := p.Rows()
	if len(rows) == 0 || rows[0] == number {
		return 0
	}
	return sort.Search(len(rows), func(i int) bool { return !Before(rows[i], number) })
}

func (p *Postings) remove(number uint32) { p.rows.Remove(p.search(number)) }

// Before compares row numbers, which wrap around after four billion posts.
func Before(a, b uint32) bool { return int32(a-b) < 0 }
