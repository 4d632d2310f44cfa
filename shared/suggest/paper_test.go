package suggest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"hashlight/shared/posttest"
	"hashlight/shared/text"
	"hashlight/shared/window"
)

// plain is the paper as it is written: a list of posts and hash maps of statistics.
type plain struct {
	posts     []plainPost
	postsWith map[string][]int
	tagsWith  map[string]map[string]int
	lengths   map[string]int
}

type plainPost struct{ words, tags []string }

func newPlain() *plain {
	return &plain{postsWith: map[string][]int{}, tagsWith: map[string]map[string]int{}, lengths: map[string]int{}}
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

func (p *plain) learn(post string) {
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

// similar returns the draft's known words, and the posts that have one of the three of highest IDF.
func (p *plain) similar(draft string) (words []string, posts map[int]bool) {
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

func (p *plain) nb(draft string) map[string]float64 {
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

func (p *plain) knn(draft string) map[string]float64 {
	words, posts := p.similar(draft)
	weights, similarity := map[string]float64{}, map[int]float64{}
	for _, word := range words {
		tcor := (1/(float64(p.lengths[word])/float64(len(p.postsWith[word]))) + 1/float64(len(p.tagsWith[word]))) / 2
		weights[word] = math.Round(tcor * wordWeight(word) * similarityUnit)
	}
	for post := range posts {
		for _, word := range p.posts[post].words {
			similarity[post] += weights[word]
		}
	}
	nearest := slices.SortedFunc(maps.Keys(posts), func(a, b int) int {
		return cmp.Or(cmp.Compare(similarity[b], similarity[a]), b-a)
	})[:min(knnNeighbors, len(posts))]
	scores := map[string]float64{}
	for _, post := range nearest {
		for _, tag := range p.posts[post].tags {
			scores[tag] += 1 / float64(len(nearest))
		}
	}
	return scores
}

func (p *plain) hybrid(draft string) map[string]float64 {
	scores := map[string]float64{}
	for share, part := range map[float64]map[string]float64{0.4: p.nb(draft), 0.6: p.knn(draft)} {
		best := slices.Max(append(slices.Collect(maps.Values(part)), 0))
		for tag, score := range part {
			scores[tag] += share * score / best
		}
	}
	return scores
}

func learned(posts ...string) *Engine {
	engine := &Engine{Window: window.New(0)}
	for _, post := range posts {
		engine.Window.AddText(text.Words(post), text.Hashtags(post), 0, nil)
	}
	return engine
}

func madeUp(seed uint64, count int) ([]string, *posttest.Stream) {
	stream, posts := posttest.New(seed), make([]string, count)
	for i := range posts {
		posts[i] = stream.Post()
	}
	return posts, stream
}

func TestFastMethodsEqualThePlainOnes(t *testing.T) {
	for seed := range uint64(3) {
		posts, stream := madeUp(seed, 3000)
		engine, reference := learned(posts...), newPlain()
		for _, post := range posts {
			reference.learn(post)
		}
		for range 100 {
			draft := stream.Draft()
			for method, scores := range map[Method]map[string]float64{
				NB: reference.nb(draft), KNN: reference.knn(draft), Hybrid: reference.hybrid(draft),
			} {
				result, err := engine.Suggest(Request{Text: draft, N: 5, Method: method})
				falling := slices.SortedFunc(maps.Values(scores), func(a, b float64) int { return cmp.Compare(b, a) })
				if err != nil || len(result.Suggestions) != min(5, len(scores)) {
					t.Fatalf("%s(%q) = %v, %v", method, draft, result, err)
				}
				for rank, got := range result.Suggestions {
					own := scores[strings.ToLower(got.Tag)]
					if math.Abs(own-float64(got.Score)) > 1e-6 || math.Abs(own-falling[rank]) > 1e-9 {
						t.Fatalf("%s(%q)[%d] = %+v; plainly %v, where that place has %v", method, draft, rank, got, own, falling[rank])
					}
				}
			}
		}
	}
}

func TestWarmScoringAllocatesNothing(t *testing.T) {
	posts, stream := madeUp(1, 2000)
	engine := learned(posts...)
	for _, method := range []Method{Ranked, NB, KNN, Hybrid} {
		q := engine.begin(Request{Text: stream.Draft() + " " + stream.Draft(), N: 3, Method: method})
		allocations := testing.AllocsPerRun(5, func() {
			q.dropCandidates()
			if err := q.score(); err != nil || len(q.candidates) == 0 {
				t.Fatalf("%s: no candidates, %v", method, err)
			}
		})
		if allocations > 0 {
			t.Errorf("%s allocates %v times", method, allocations)
		}
		engine.end(q)
	}
}
