package hybridtags

import (
	"hashlight/shared/window"
	"hashlight/syncd/internal/ontology"
)

// StreamWindow is how many of the newest tagged posts a Stream counts, which bounds its memory.
const StreamWindow = 100_000

// A Stream keeps a Set up to date post by post, in a window of its own.
type Stream struct {
	*Set
	ontology *ontology.Ontology
	span     int
	touched  []*node
}

// NewStream returns a stream over the newest span posts, whose set starts as the terminal concepts.
func NewStream(o *ontology.Ontology, k, span int) *Stream {
	return &Stream{Set: Of(window.New(0), o, k), ontology: o, span: span}
}

// Add counts a post: the concepts among its words, and its tags, both as identities.
func (s *Stream) Add(concepts, tags []string) {
	if len(tags) == 0 {
		return
	}
	s.touched = s.touched[:0]
	s.touch(s.window.AddText(concepts, tags, 0, nil))
	if s.window.Span() > s.span {
		s.touch(s.window.First())
		s.window.Remove(s.window.First())
	}
	for _, n := range s.touched {
		if n.changes > 0 && s.nodes[n.tag] == n && s.isDue(n) {
			s.refresh(n)
		}
	}
}

// Settle makes the set exact: Add lets the top k of a common tag lag by a few posts.
func (s *Stream) Settle() { s.Set = Of(s.window, s.ontology, s.k) }

func (s *Stream) touch(number uint32) {
	mark := func(term string) {
		if n := s.nodes[term]; n != nil {
			n.changes++
			s.touched = append(s.touched, n)
		}
	}
	row := s.window.Row(number)
	for _, id := range row.Words {
		mark(s.window.Word(id).Text)
	}
	for _, id := range row.Tags {
		mark(s.window.Tag(id).Identity)
	}
}

// isDue lets a top k wait until an eighth of its posts have changed. Finding it takes time in proportion to
// those posts, so this keeps the cost of one post constant.
func (s *Stream) isDue(n *node) bool {
	uses := 0
	if id, found := s.window.FindTag(n.tag); found {
		uses = s.window.Tag(id).Uses()
	}
	if id, found := s.window.FindWord(n.tag); found {
		uses += s.window.Word(id).Uses()
	}
	return 8*n.changes >= uses
}
