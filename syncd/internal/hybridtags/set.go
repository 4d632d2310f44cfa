package hybridtags

import (
	"slices"

	"hashlight/shared/window"
	"hashlight/syncd/internal/ontology"
)

// DefaultK is how many tags each concept, and then each of those tags, brings in. The paper's example has 4.
const DefaultK = 4

// leastTogether keeps chance out of the set: two rare tags that met once correlate perfectly.
const leastTogether = 3

// An Origin says how a tag came into the set.
type Origin string

// The origins.
const (
	Concept        Origin = "concept"  // it spells a terminal concept
	OntologyDriven Origin = "ontology" // it is among the top k of a terminal concept
	TweetBased     Origin = "posts"    // it is among the top k of an ontology-driven tag
)

// A Member is a tag's strongest tie to the ontology.
type Member struct {
	Class  int    `json:"-"`
	Origin Origin `json:"origin"`
	// Via is the terminal concept that it leads to.
	Via string `json:"via"`
	// Strength is the product of the correlations on the way.
	Strength float64 `json:"strength"`
}

// A Set is the Hybrid Hashtags of a window. It holds at most 1 + k + k² tags for each terminal concept.
type Set struct {
	search
	nodes map[string]*node // by identity
}

// A node is a tag in the set. It may play all three parts at once.
type node struct {
	tag     string
	concept *ontology.Concept
	// drives is a concept's top k, and attracts is an ontology-driven tag's.
	drives, attracts []Related
	// drivenBy and attractedBy are the same ties, seen from their other end.
	drivenBy, attractedBy []tie
	// changes counts the posts with the tag that came or went since its top k was found.
	changes int
}

type tie struct {
	from        *node
	correlation float64
}

// Of returns the set for a window as it is now.
func Of(w *window.Window, o *ontology.Ontology, k int) *Set {
	s := &Set{search: search{w, k, leastTogether}, nodes: make(map[string]*node, len(o.Concepts))}
	for i, concept := range o.Concepts {
		s.nodes[concept.Tag] = &node{tag: concept.Tag, concept: &o.Concepts[i]}
	}
	for _, concept := range o.Concepts {
		s.refresh(s.nodes[concept.Tag])
	}
	return s
}

// Member looks a tag up by its identity.
func (s *Set) Member(tag string) (best Member, found bool) {
	n := s.nodes[tag]
	if n == nil {
		return best, false
	}
	if n.concept != nil {
		return Member{n.concept.Class, Concept, n.concept.Name, 1}, true
	}
	follow := func(ties []tie, origin Origin, onward float64) {
		for _, t := range ties {
			concept, strength := t.from.concept, t.correlation*onward
			if strength > best.Strength || strength == best.Strength && concept.Name < best.Via {
				best = Member{concept.Class, origin, concept.Name, strength}
			}
		}
	}
	follow(n.drivenBy, OntologyDriven, 1)
	if len(n.drivenBy) == 0 {
		for _, t := range n.attractedBy {
			follow(t.from.drivenBy, TweetBased, t.correlation)
		}
	}
	return best, true
}

// Members returns the whole set, by identity.
func (s *Set) Members() map[string]Member {
	members := make(map[string]Member, len(s.nodes))
	for tag := range s.nodes {
		members[tag], _ = s.Member(tag)
	}
	return members
}

// refresh finds a node's top k again, for each part that it plays.
func (s *Set) refresh(n *node) {
	n.changes = 0
	s.attract(n)
	if n.concept == nil {
		return
	}
	// Few concepts are common as tags, so a post that has one as a word speaks for it too.
	top := s.topOfTag(n.tag)
	if id, found := s.window.FindWord(n.tag); found {
		word := s.window.Word(id)
		top = s.add(top, n.tag, word.Uses(), &word.Tags)
	}
	old := n.drives
	n.drives = top
	s.retie(n, old, top, func(to *node) *[]tie { return &to.drivenBy })
	for _, r := range slices.Concat(old, top) {
		if to := s.nodes[r.Tag]; to != nil && (len(to.drivenBy) == 0 || len(to.attracts) == 0) {
			s.attract(to)
		}
	}
}

// attract finds the tweet-based tags of a node, which has none unless it is ontology-driven.
func (s *Set) attract(n *node) {
	old := n.attracts
	if n.attracts = nil; len(n.drivenBy) > 0 {
		n.attracts = s.topOfTag(n.tag)
	}
	s.retie(n, old, n.attracts, func(to *node) *[]tie { return &to.attractedBy })
	s.dropIfLoose(n)
}

func (s *Set) topOfTag(identity string) []Related {
	id, found := s.window.FindTag(identity)
	if !found {
		return nil
	}
	tag := s.window.Tag(id)
	return s.add(nil, identity, tag.Uses(), &tag.Tags)
}

// retie moves a node's ties from its old top k to its new one.
func (s *Set) retie(from *node, old, top []Related, ties func(to *node) *[]tie) {
	for _, r := range old {
		list := ties(s.nodes[r.Tag])
		*list = slices.DeleteFunc(*list, func(t tie) bool { return t.from == from })
	}
	for _, r := range top {
		if s.nodes[r.Tag] == nil {
			s.nodes[r.Tag] = &node{tag: r.Tag}
		}
		list := ties(s.nodes[r.Tag])
		*list = append(*list, tie{from, r.Correlation})
	}
	for _, r := range old {
		s.dropIfLoose(s.nodes[r.Tag])
	}
}

func (s *Set) dropIfLoose(n *node) {
	if n.concept == nil && len(n.drivenBy)+len(n.attractedBy)+len(n.attracts) == 0 {
		delete(s.nodes, n.tag)
	}
}
