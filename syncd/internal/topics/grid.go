package topics

import (
	"cmp"
	"slices"
	"sync"
)

// lanes is how many tokens the inner loops take at once. Each post is padded
// to a multiple of it with slots that hold no topic.
const lanes = 4

// A grid lays the tokens out for sampling one term at a time on many threads.
// Posts are dealt into n blocks and terms into n groups. In each of a sweep's n
// phases a thread owns one block and one group, so no two share a post or a term.
type grid struct {
	vocabulary
	frequency []uint32   // by term
	groups    [][]uint32 // terms, commonest first
	blocks    []block
	starts    []uint32 // by post: its first slot
	slots     int
}

// A block indexes the tokens of every n-th post by term.
type block struct {
	tokens []token  // by group, then term, then slot
	ends   []uint32 // by term: where its tokens end
	counts []uint32 // by term
}

// A token locates one use of a term among the slots.
type token struct {
	start  uint32 // its post's first slot
	offset uint16 // its own slot, from there
	width  uint16 // its post's slots, padding included
}

func (t token) slot() uint32 { return t.start + uint32(t.offset) }
func (t token) last() uint32 { return t.start + uint32(t.width) - 1 }

// width leaves the last slot spare. As a candidate, it holds the post's present topic.
func (g *grid) width(post int) int { return (g.length(post) + lanes) / lanes * lanes }

func newGrid(v vocabulary, threads int) *grid {
	g := &grid{
		vocabulary: v,
		frequency:  make([]uint32, v.size()),
		blocks:     make([]block, threads),
		starts:     make([]uint32, v.Len()),
	}
	orders := make([][]uint32, threads)
	inParallel(threads, func(b int) { orders[b] = g.survey(b) })
	for b, order := range orders {
		for _, post := range order {
			g.starts[post] = uint32(g.slots)
			g.slots += g.width(int(post))
		}
		for term, count := range g.blocks[b].counts {
			g.frequency[term] += count
		}
	}
	g.dealTerms(threads)
	inParallel(threads, func(b int) { g.index(&g.blocks[b], orders[b]) })
	return g
}

// survey counts a block's terms and returns its posts, narrowest first. In that
// order the processor predicts the length of the loop over a post.
func (g *grid) survey(b int) []uint32 {
	counts := make([]uint32, g.size())
	byWidth := make([][]uint32, 2*MaxPostTerms/lanes+2)
	var terms []uint32
	for post := b; post < g.Len(); post += len(g.blocks) {
		terms = g.terms(terms, post)
		for _, term := range terms {
			counts[term]++
		}
		class := g.width(post) / lanes
		byWidth[class] = append(byWidth[class], uint32(post))
	}
	g.blocks[b].counts = counts
	return slices.Concat(byWidth...)
}

// dealTerms gives each term, commonest first, to the group with the fewest tokens.
func (g *grid) dealTerms(groups int) {
	var used []uint32
	for term, count := range g.frequency {
		if count > 0 {
			used = append(used, uint32(term))
		}
	}
	slices.SortStableFunc(used, func(a, b uint32) int { return cmp.Compare(g.frequency[b], g.frequency[a]) })
	g.groups = make([][]uint32, groups)
	loads := make([]int, groups)
	for _, term := range used {
		lightest := slices.Index(loads, slices.Min(loads))
		g.groups[lightest] = append(g.groups[lightest], term)
		loads[lightest] += int(g.frequency[term])
	}
}

func (g *grid) index(b *block, order []uint32) {
	b.ends = make([]uint32, g.size())
	total := uint32(0)
	for _, group := range g.groups {
		for _, term := range group {
			b.ends[term] = total
			total += b.counts[term]
		}
	}
	b.tokens = make([]token, total)
	var terms []uint32
	for _, post := range order {
		terms = g.terms(terms, int(post))
		start, width := g.starts[post], uint16(g.width(int(post)))
		for offset, term := range terms {
			b.tokens[b.ends[term]] = token{start, uint16(offset), width}
			b.ends[term]++
		}
	}
}

// of returns the block's tokens of a term. Later terms' tokens follow in the capacity.
func (b *block) of(term uint32) []token {
	return b.tokens[b.ends[term]-b.counts[term] : b.ends[term]]
}

// inParallel runs job(0) to job(n-1) at once, and waits for them.
func inParallel(n int, job func(i int)) {
	var running sync.WaitGroup
	for i := 1; i < n; i++ {
		running.Go(func() { job(i) })
	}
	job(0)
	running.Wait()
}
