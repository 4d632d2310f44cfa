package topics

import (
	"context"
	"slices"

	"hashlight/syncd/internal/wordnet"
)

const (
	// neighbors is how many entries a row of ξ keeps.
	neighbors = 50
	// promotion is μ: the pseudo-tokens that a term gets from its neighbours, in all.
	promotion = 3
	// A term promotes its neighbours in its few largest topics, and is promoted in a few more.
	homeTopics, promotedTopics = 4, 8
	// Promotions change slowly, and cost about a sweep to compute.
	sweepsPerPromotion = 4
)

// A link is one entry of the sparse matrix ξ.
type link struct {
	term   uint32
	weight float32
}

type share struct {
	topic  uint16
	weight float32
}

// knowledge turns ξ into a prior on φ, under which a term is expected in its neighbours' topics:
//
//	prior_kw = β + μ·Σ_v ξ(w, v)·p(k | v), with ξ's rows normalised
type knowledge struct {
	links      [][]link  // by term
	homes      [][]share // by term: its largest p(k | v)
	promotions [][]share // by term: its largest prior_kw − β
}

func newKnowledge(links [][]link) *knowledge {
	for _, row := range links {
		sum := float32(0)
		for _, l := range row {
			sum += l.weight
		}
		for i := range row {
			row[i].weight *= promotion / sum
		}
	}
	return &knowledge{links, emptyLists[share](len(links), homeTopics), emptyLists[share](len(links), promotedTopics)}
}

func emptyLists[T any](n, room int) [][]T {
	lists, arena := make([][]T, n), make([]T, n*room)
	for i := range lists {
		lists[i] = arena[i*room:][:0:room]
	}
	return lists
}

// of returns a term's promotions. A nil knowledge has none.
func (x *knowledge) of(term uint32) []share {
	if x == nil {
		return nil
	}
	return x.promotions[term]
}

// update recomputes the promotions from the present counts.
func (x *knowledge) update(s *sampler) {
	promoted := s.parts[0].promoted
	inParallel(len(s.groups), func(group int) {
		for _, term := range s.groups[group] {
			homes := x.homes[term][:0]
			for _, n := range s.counts[term] {
				homes = keepLargest(homes, share{n.topic, float32(n.tokens) / float32(s.frequency[term])}, share.size)
			}
			x.homes[term] = homes
		}
	})
	inParallel(len(s.groups), func(group int) {
		sums := make([]float32, len(promoted))
		var met []uint16
		for _, term := range s.groups[group] {
			met = met[:0]
			for _, l := range x.links[term] {
				for _, home := range x.homes[l.term] {
					if sums[home.topic] == 0 {
						met = append(met, home.topic)
					}
					sums[home.topic] += l.weight * home.weight
				}
			}
			largest := x.promotions[term][:0]
			for _, k := range met {
				largest, sums[k] = keepLargest(largest, share{k, sums[k]}, share.size), 0
			}
			x.promotions[term] = largest
		}
	})
	clear(promoted)
	for _, promotions := range x.promotions {
		for _, p := range promotions {
			promoted[p.topic] += p.weight
		}
	}
}

func (s share) size() float32 { return s.weight }
func (l link) size() float32  { return l.weight }

// keepLargest offers an item to a list that is sorted by falling size, and may not outgrow its capacity.
// Of equal items, the earlier stays.
func keepLargest[T any](list []T, item T, size func(T) float32) []T {
	at, offered := len(list), size(item)
	for at > 0 && size(list[at-1]) < offered {
		at--
	}
	if at == cap(list) {
		return list
	}
	list = list[:min(len(list)+1, cap(list))]
	copy(list[at+1:], list[at:])
	list[at] = item
	return list
}

// cooccurrences returns the largest entries of each row of equation 4: the number of posts that hold both
// terms. The equation's divisor is the same for all, and cancels when the rows are normalised.
func cooccurrences(ctx context.Context, g *grid) [][]link {
	// By slot, the term plus one; zero for padding, and for a term's later uses in a post.
	termAt := make([]uint32, g.slots)
	inParallel(len(g.blocks), func(b int) {
		var terms []uint32
		for post := b; post < g.Len(); post += len(g.blocks) {
			terms = g.terms(terms, post)
			for i, term := range terms {
				if !slices.Contains(terms[:i], term) {
					termAt[int(g.starts[post])+i] = term + 1
				}
			}
		}
	})
	links := make([][]link, g.size())
	inParallel(len(g.groups), func(group int) {
		together := make([]uint32, g.size()+1)
		var met []uint32
		for _, term := range g.groups[group] {
			if ctx.Err() != nil {
				return
			}
			met = met[:0]
			for b := range g.blocks {
				for _, t := range g.blocks[b].of(term) {
					if termAt[t.slot()] == 0 {
						continue
					}
					for _, other := range termAt[t.start:][:t.width] {
						if together[other]++; together[other] == 1 {
							met = append(met, other)
						}
					}
				}
			}
			row := make([]link, 0, min(len(met), neighbors))
			for _, other := range met {
				if other != 0 && other != term+1 {
					// Of neighbours that were met equally often, the rarer says more.
					weight := float32(together[other]) + 1/float32(g.frequency[other-1]+100)
					row = keepLargest(row, link{other - 1, weight}, link.size)
				}
				together[other] = 0
			}
			links[term] = row
		}
	})
	return links
}

// similarities returns ξ by WordNet. Tags have no neighbours there.
func similarities(g *grid, db *wordnet.Database) [][]link {
	spellings := make([]string, g.words)
	for word := range min(g.words, len(g.Spellings)) {
		if g.frequency[word] > 0 {
			spellings[word] = g.Spellings[word]
		}
	}
	links := make([][]link, g.size())
	for word, related := range db.Relate(spellings) {
		links[word] = make([]link, 0, min(len(related), neighbors))
		for _, r := range related {
			links[word] = keepLargest(links[word], link{uint32(r.Word), r.Similarity}, link.size)
		}
	}
	return links
}
