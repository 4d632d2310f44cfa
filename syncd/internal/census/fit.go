package census

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"hashlight/shared/classify"
	"hashlight/syncd/internal/hybridtags"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/ontology"
)

// maxBytes is the most that the encoded classifier takes. It gzips to little over half.
const maxBytes = 64_000

const (
	// conceptWeight is what the ontology's word for it makes a terminal concept worth, in nats.
	conceptWeight = 4
	// priorPosts is added to a term's posts in a class, both as seen and as expected, so that chance says little.
	priorPosts = 2
	// A post's words are far from independent, so each counts for this much of its evidence.
	discount    = 0.7
	leastWeight = 0.3
	// A Hybrid Hashtag speaks for its class if its tie to the ontology is this strong, and it is this common.
	leastStrength = 0.2
	leastUses     = 5
)

// Part fits a classifier to a learner's window, and returns it as the value of model.ClassifierPart.
func Part(learner *learn.Learner, o *ontology.Ontology) (part string) {
	learner.Read(func(view learn.View) { part = classify.Encode(o.Classes, fit(view, o)) })
	return part
}

// A candidate is a term that may go into the classifier.
type candidate struct {
	classify.Term
	// worth is the evidence that it gives over the whole window.
	worth float64
}

// fit is naive Bayes of each class against the whole window, on the rows that their tags label. It keeps only
// the evidence for a class, which makes the table small. As it starts from the window every time, a deleted
// post leaves nothing behind.
func fit(view learn.View, o *ontology.Ontology) []classify.Term {
	candidates := map[string]*candidate{}
	offer := func(term string, class int, weight, worth float64) {
		c := candidates[term]
		if c == nil {
			c = &candidate{Term: classify.Term{Text: term}}
			candidates[term] = c
		}
		c.worth += worth
		steps := uint8(min(weight*classify.Steps, math.MaxUint8))
		if at := slices.IndexFunc(c.Weights, func(w classify.Weight) bool { return w.Class == class }); at >= 0 {
			c.Weights[at].Steps = max(c.Weights[at].Steps, steps)
		} else {
			c.Weights = append(c.Weights, classify.Weight{Class: class, Steps: steps})
		}
	}
	for class, rows := range labelRows(view, o) {
		weigh := func(term string, inClass, uses int) {
			expected := float64(len(rows)) * float64(uses) / float64(view.Len())
			if weight := discount * math.Log((float64(inClass)+priorPosts)/(expected+priorPosts)); weight >= leastWeight {
				offer(term, class, weight, weight*float64(inClass))
			}
		}
		for id, inClass := range countIDs(rows, view.RowWords, view.WordIDs()) {
			if inClass > 1 {
				weigh(view.Word(uint32(id)).Text, inClass, view.Word(uint32(id)).Uses())
			}
		}
		for id, inClass := range countIDs(rows, view.RowTags, view.TagIDs()) {
			if inClass > 1 {
				weigh(view.Tag(uint32(id)).Identity, inClass, view.Tag(uint32(id)).Uses())
			}
		}
	}
	for _, concept := range o.Concepts {
		offer(concept.Tag, concept.Class, conceptWeight, math.Inf(1))
	}
	return choose(view, slices.Collect(maps.Values(candidates)))
}

// labelRows returns the rows of each class: by their seed tags or, if they have none, by their Hybrid Hashtags.
func labelRows(view learn.View, o *ontology.Ontology) [][]uint32 {
	// Both hold a class plus one, by tag id.
	seeds, hybrids := make([]int, view.TagIDs()), make([]int, view.TagIDs())
	for tag, member := range hybridtags.Of(view.Window, o, hybridtags.DefaultK).Members() {
		id, found := view.FindTag(tag)
		if _, isSeed := o.Seeds[tag]; found && isSeed {
			seeds[id] = member.Class + 1
		} else if found && isTelling(member, view.Tag(id).Uses()) {
			hybrids[id] = member.Class + 1
		}
	}
	rows := make([][]uint32, len(o.Classes))
	var votes []int
	for number := view.First(); number != view.Next(); number++ {
		votes = votes[:0]
		for _, classes := range [...][]int{seeds, hybrids} {
			if len(votes) > 0 {
				break
			}
			for _, tag := range view.RowTags(number) {
				if classes[tag] > 0 {
					votes = append(votes, classes[tag]-1)
				}
			}
		}
		if class, found := ontology.Majority(votes); found {
			rows[class] = append(rows[class], number)
		}
	}
	return rows
}

// isTelling leaves out the tags that only chance, or the want of better ones, brought into a top k.
func isTelling(member hybridtags.Member, uses int) bool {
	return member.Origin == hybridtags.Concept || member.Strength >= leastStrength && uses >= leastUses
}

func countIDs(rows []uint32, idsOf func(row uint32) []uint32, ids int) []int {
	counts := make([]int, ids)
	for _, row := range rows {
		for _, id := range idsOf(row) {
			counts[id]++
		}
	}
	return counts
}

// choose returns the worthiest terms that fit and may be published, in sorted order.
func choose(view learn.View, candidates []*candidate) (terms []classify.Term) {
	slices.SortFunc(candidates, func(a, b *candidate) int { return cmp.Or(cmp.Compare(b.worth, a.worth), cmp.Compare(a.Text, b.Text)) })
	// A term that a deletion or two could make private would force a new classifier on every client.
	margin := view.Len() / 20_000
	room := maxBytes
	for _, c := range candidates {
		size := len(c.Text) + 2 + 2*len(c.Weights)
		if size <= room && publicUses(view, c.Text) > margin {
			terms, room = append(terms, c.Term), room-size
		}
	}
	slices.SortFunc(terms, func(a, b classify.Term) int { return cmp.Compare(a.Text, b.Text) })
	return terms
}

// publicUses counts a term's rows as a word and as a tag, each only if the client model may publish it as that.
func publicUses(view learn.View, term string) (uses int) {
	if id, found := view.FindWord(term); found && view.MayPublishWord(id) {
		uses += view.Word(id).Uses()
	}
	if id, found := view.FindTag(term); found && view.MayPublishTag(id) {
		uses += view.Tag(id).Uses()
	}
	return uses
}
