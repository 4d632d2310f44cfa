package supervised

import (
	"context"
	"math"
	"slices"
)

// An alternate subtree is judged once both it and its node have this many examples, at this significance.
const alternateTrial, alternateSignificance = 300, 0.05

// A Tree is the Hoeffding tree of Domingos and Hulten, "Mining High-Speed Data Streams", over the presence of features.
type Tree struct {
	// Adaptive makes it the tree of Bifet and Gavaldà, "Adaptive Learning from Evolving Data Streams": where ADWIN
	// sees a node's errors rise, an alternate grows beside the node, and takes its place if it does better.
	Adaptive bool
	Root     *Node
}

// A Node is a leaf, or else a test for one feature.
type Node struct {
	Leaf          *Leaf
	Feature       uint32
	With, Without *Node

	errors    adwin
	alternate *Node
}

// Fit learns each example.
func (t *Tree) Fit(ctx context.Context, examples []Example) { learnEach(ctx, t, examples) }

// Predict asks the leaf that the vector leads to.
func (t *Tree) Predict(x Vector) int {
	if t.Root == nil {
		return None
	}
	node := t.Root
	for node.Leaf == nil {
		node = node.child(x)
	}
	return node.Leaf.predict(x)
}

// Learn takes an example down the tree.
func (t *Tree) Learn(example Example) {
	if t.Root == nil {
		t.Root = &Node{Leaf: newLeaf(nil)}
	}
	t.Root.learn(example, t.Adaptive, true)
}

func (n *Node) child(x Vector) *Node {
	if slices.ContainsFunc(x, func(feature Feature) bool { return feature.ID == n.Feature }) {
		return n.With
	}
	return n.Without
}

// learn reports whether the subtree would have got the example wrong. An alternate grows no alternates itself.
func (n *Node) learn(example Example, adaptive, mayAlternate bool) (wrong bool) {
	if n.Leaf == nil {
		wrong = n.child(example.Vector).learn(example, adaptive, mayAlternate)
	} else {
		wrong = n.Leaf.learn(example)
		if feature, found := n.Leaf.split(); found {
			n.branch(feature)
		}
	}
	if !adaptive {
		return wrong
	}
	if risen := n.errors.add(wrong); risen && mayAlternate && (n.alternate == nil || n.alternate.errors.seen > alternateTrial) {
		n.alternate = &Node{Leaf: newLeaf(nil)}
	}
	if n.alternate != nil {
		n.alternate.learn(example, true, false)
		n.judgeAlternate()
	}
	return wrong
}

func (n *Node) branch(local int) {
	leaf := n.Leaf
	with, without := make([]int, len(leaf.Bayes.Examples)), slices.Clone(leaf.Bayes.Examples)
	for _, cell := range leaf.Bayes.Table[local] {
		with[cell.Class] = int(cell.Evidence)
		without[cell.Class] -= int(cell.Evidence)
	}
	n.Leaf, n.Feature = nil, leaf.features[local]
	n.With, n.Without = &Node{Leaf: newLeaf(with)}, &Node{Leaf: newLeaf(without)}
}

func (n *Node) judgeAlternate() {
	own, other := &n.errors, &n.alternate.errors
	if min(own.width, other.width) < alternateTrial {
		return
	}
	spread := own.mean() * (1 - own.mean()) * (1/float64(own.width) + 1/float64(other.width))
	bound := math.Sqrt(2 * spread * math.Log(2/alternateSignificance))
	if lead := own.mean() - other.mean(); lead > bound {
		*n = *n.alternate
	} else if -lead > bound {
		n.alternate = nil
	}
}
