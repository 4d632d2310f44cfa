package posttest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"hashlight/shared/text"
)

// Plain is the NB/KNN paper as it is written: a list of posts and hash maps of statistics. Tests hold the
// fast methods to it, and a benchmark times them beside it.
type Plain struct {
	posts     []plainPost
	postsWith map[string][]int
	tagsWith  map[string]map[string]int
	lengths   map[string]int
}

type plainPost struct{ words, tags []string }

// NewPlain returns one that has no posts.
func NewPlain() *Plain {
	return &Plain{postsWith: map[string][]int{}, tagsWith: map[string]map[string]int{}, lengths: map[string]int{}}
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// Learn adds a post.
func (p *Plain) Learn(post string) {
	words, tags := distinct(text.Words(post)), text.Hashtags(post)
	for i, tag := range tags {
		tags[i] = text.Identity(tag)
	}
	tags = distinct(tags)
	for _, word := range words {
		p.postsWith[word] = append(p.postsWith[word], len(p.posts))
		p.lengths[word] += len(words)
		if p.tagsWith[word] == nil {
			p.tagsWith[word] = map[string]int{}
		}
		for _, tag := range tags {
			p.tagsWith[word][tag]++
		}
	}
	p.posts = append(p.posts, plainPost{words, tags})
}

func wordWeight(word string) float64 {
	if word[0] == '@' {
		return 3
	}
	return float64(10+utf8.RuneCountInString(word)) / 10
}

// similar returns the draft's known words, and the posts that have one of the three of highest IDF.
func (p *Plain) similar(draft string) (words []string, posts map[int]bool) {
	words = slices.DeleteFunc(distinct(text.Words(draft)), func(w string) bool { return p.postsWith[w] == nil })
	idf := func(w string) float64 { return math.Log(float64(len(p.posts)) / float64(len(p.postsWith[w]))) }
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(idf(b), idf(a)) })
	posts = map[int]bool{}
	for _, word := range words[:min(3, len(words))] {
		for _, post := range p.postsWith[word] {
			posts[post] = true
		}
	}
	return words, posts
}

// NB is Algorithm 1. Like the others, it returns scores by tag identity.
func (p *Plain) NB(draft string) map[string]float64 {
	words, posts := p.similar(draft)
	scores, allWeights := map[string]float64{}, 0.0
	for post := range posts {
		for _, tag := range p.posts[post].tags {
			scores[tag] = 0
		}
	}
	for _, word := range words {
		allWeights += wordWeight(word)
	}
	for tag := range scores {
		for _, word := range words {
			scores[tag] += float64(p.tagsWith[word][tag]) / float64(len(p.postsWith[word])) * wordWeight(word) / allWeights
		}
	}
	return scores
}

// KNN is Algorithm 2.
func (p *Plain) KNN(draft string) map[string]float64 {
	words, posts := p.similar(draft)
	weights, similarity := map[string]float64{}, map[int]float64{}
	for _, word := range words {
		tcor := (1/(float64(p.lengths[word])/float64(len(p.postsWith[word]))) + 1/float64(len(p.tagsWith[word]))) / 2
		weights[word] = math.Round(tcor * wordWeight(word) * (1 << 20))
	}
	for post := range posts {
		for _, word := range p.posts[post].words {
			similarity[post] += weights[word]
		}
	}
	nearest := slices.SortedFunc(maps.Keys(posts), func(a, b int) int {
		return cmp.Or(cmp.Compare(similarity[b], similarity[a]), b-a)
	})[:min(10, len(posts))]
	scores, allVotes := map[string]float64{}, 0.0
	for _, post := range nearest {
		vote := 1000 + math.Floor(20*similarity[post]/similarity[nearest[0]])
		allVotes += vote
		for _, tag := range p.posts[post].tags {
			scores[tag] += vote
		}
	}
	for tag := range scores {
		scores[tag] /= allVotes
	}
	return scores
}

// Hybrid blends the two.
func (p *Plain) Hybrid(draft string) map[string]float64 {
	scores := map[string]float64{}
	for share, part := range map[float64]map[string]float64{0.4: p.NB(draft), 0.6: p.KNN(draft)} {
		for tag, score := range part {
			scores[tag] += share * score
		}
	}
	return scores
}
