package topics

// none marks a slot without a topic: padding, a background word, or a token not yet sampled.
const none = 1<<16 - 1

// A count is how many of a term's tokens lie in a topic.
type count struct {
	topic  uint16
	tokens uint32
}

// A column is one thread's dense view of φ for the term in hand. Loading and unloading a term touch only
// the topics that it has, so neither depends on K. Arrays of 1<<16 need no bounds checks, and only their
// first K entries reach the cache.
type column struct {
	// phi[k] is (n_kw + prior_kw) / (n_k + Σ_w prior_kw), and phi[none] is zero.
	phi    [1 << 16]float32
	topics [1 << 16]topicState
	// Sums of phi over 16 topics, over 256, and over all: a tree to draw from.
	by16  [1 << 12]float64
	by256 [1 << 8]float64
	total float64

	k         int
	beta      float32
	isTouched [1 << 16]bool
	touched   []uint16
}

type topicState struct {
	count     int32   // n_kw
	size      int32   // n_k
	prior     float32 // β, and what ξ adds to it for this term
	priorMass float32 // Σ_w prior_kw
}

// phi leaves some of the term's tokens out.
func (t *topicState) phi(without int32) float32 {
	return (float32(t.count-without) + t.prior) / (float32(t.size-without) + t.priorMass)
}

// reset starts a phase with no term in hand. It also clears the tree's rounding errors.
func (c *column) reset(p *part, beta float32) {
	c.k, c.beta, c.total = len(p.sizes), beta, 0
	clear(c.phi[:c.k])
	clear(c.by16[:c.k/16+1])
	clear(c.by256[:c.k/256+1])
	for k, size := range p.sizes {
		c.topics[k] = topicState{size: size, prior: beta, priorMass: beta*float32(p.terms) + p.promoted[k]}
		c.refresh(uint16(k))
	}
}

// refresh brings phi[k] and the tree in line with the topic's counts.
func (c *column) refresh(k uint16) {
	phi := c.topics[k].phi(0)
	change := float64(phi) - float64(c.phi[k])
	c.phi[k] = phi
	c.by16[k>>4] += change
	c.by256[k>>8] += change
	c.total += change
}

func (c *column) touch(k uint16) *topicState {
	if !c.isTouched[k] {
		c.isTouched[k] = true
		c.touched = append(c.touched, k)
	}
	return &c.topics[k]
}

// add moves tokens of the term into a topic, or out of it. It ignores none.
func (c *column) add(k uint16, tokens int32) {
	if k == none {
		return
	}
	t := c.touch(k)
	t.count += tokens
	t.size += tokens
	c.refresh(k)
}

// load takes a term in hand.
func (c *column) load(counts []count, promotions []share) {
	for _, n := range counts {
		c.touch(n.topic).count = int32(n.tokens)
	}
	for _, p := range promotions {
		c.touch(p.topic).prior += p.weight
	}
	for _, k := range c.touched {
		c.refresh(k)
	}
}

// unload returns the term's counts in the buffer, and leaves no term in hand.
func (c *column) unload(buffer []count) []count {
	buffer = buffer[:0]
	for _, k := range c.touched {
		t := &c.topics[k]
		if t.count > 0 {
			buffer = append(buffer, count{k, uint32(t.count)})
		}
		t.count, t.prior, c.isTouched[k] = 0, c.beta, false
		c.refresh(k)
	}
	c.touched = c.touched[:0]
	return buffer
}

// draw returns the topic at which the running sum of phi passes u.
func (c *column) draw(u float64) uint16 {
	k, last := 0, c.k-1
	for ; k+256 <= last && u >= c.by256[uint8(k>>8)]; k += 256 {
		u -= c.by256[uint8(k>>8)]
	}
	for ; k+16 <= last && u >= c.by16[uint16(k)>>4]; k += 16 {
		u -= c.by16[uint16(k)>>4]
	}
	for ; k < last && u >= float64(c.phi[uint16(k)]); k++ {
		u -= float64(c.phi[uint16(k)])
	}
	return uint16(k)
}
