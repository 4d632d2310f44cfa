package window

// The most that a row holds. Longer posts are cut to it.
const (
	MaxRowWords = 255
	MaxRowTags  = 63
)

// A Use is one spelling of a tag, with the Adopted bit.
type Use = uint32

// Adopted is set in a Use whose author was not among the tag's latest users.
const Adopted Use = 1

// A Row is one post. A removed row has no tags. The slices are read-only, and stay valid.
type Row struct {
	Words []uint32 // distinct, ascending
	Tags  []uint32 // distinct
	Uses  []Use    // how each of Tags was written
	Hour  uint32   // since 1970; 0 if unknown
}

const chunkBits = 16

// rowStore packs rows into chunks, so that a large window grows and slides without ever being copied.
type rowStore struct {
	first      uint32
	headers    Queue[rowHeader]
	firstChunk uint16
	chunks     Queue[[]uint32]
}

type rowHeader struct {
	chunk, offset uint16
	hour          uint32
	words, tags   uint8
}

func (s *rowStore) header(number uint32) *rowHeader {
	return &s.headers.array[s.headers.head+int(number-s.first)]
}

func (s *rowStore) ids(header *rowHeader) []uint32 {
	return s.chunks.array[s.chunks.head+int(header.chunk-s.firstChunk)][header.offset:]
}

func (s *rowStore) push(row *Row) {
	size := 2*len(row.Tags) + len(row.Words)
	if chunks := s.chunks.Items(); len(chunks) == 0 || len(chunks[len(chunks)-1])+size >= 1<<chunkBits {
		s.chunks.Push(make([]uint32, 0, 1<<chunkBits))
	}
	last := s.chunks.Len() - 1
	chunk := &s.chunks.Items()[last]
	s.headers.Push(rowHeader{
		chunk: s.firstChunk + uint16(last), offset: uint16(len(*chunk)),
		hour: row.Hour, words: uint8(len(row.Words)), tags: uint8(len(row.Tags)),
	})
	*chunk = append(append(append(*chunk, row.Tags...), row.Uses...), row.Words...)
}

// trim drops the removed rows at the old end, and the chunks that only they used.
func (s *rowStore) trim() {
	for s.headers.Len() > 0 && s.header(s.first).tags == 0 {
		s.headers.Remove(0)
		s.first++
	}
	for s.headers.Len() > 0 && s.header(s.first).chunk != s.firstChunk {
		s.chunks.Remove(0)
		s.firstChunk++
	}
}

// First is the number of the oldest row.
func (w *Window) First() uint32 { return w.rows.first }

// Next is the number that the next row will get. Next minus a row's number is its age.
func (w *Window) Next() uint32 { return w.rows.first + uint32(w.Span()) }

// Span is the number of rows from First to Next, removed ones included.
func (w *Window) Span() int { return w.rows.headers.Len() }

// Has reports whether a row is in the window.
func (w *Window) Has(number uint32) bool {
	return number-w.rows.first < uint32(w.Span()) && w.rows.header(number).tags > 0
}

// Row returns a row from First up to Next.
func (w *Window) Row(number uint32) Row {
	header := w.rows.header(number)
	ids, tags := w.rows.ids(header), int(header.tags)
	return Row{Tags: ids[:tags], Uses: ids[tags : 2*tags], Words: ids[2*tags:][:header.words], Hour: header.hour}
}

// RowTags is Row(number).Tags, for inner loops.
func (w *Window) RowTags(number uint32) []uint32 {
	header := w.rows.header(number)
	return w.rows.ids(header)[:header.tags]
}

// RowWords is Row(number).Words, for inner loops.
func (w *Window) RowWords(number uint32) []uint32 {
	header := w.rows.header(number)
	return w.rows.ids(header)[2*int(header.tags):][:header.words]
}

// Skip sets the number of the next row of an empty window.
func (w *Window) Skip(next uint32) {
	if w.Span() == 0 {
		w.rows.first = next
	}
}
