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
		engine, reference := learned(posts...), posttest.NewPlain()
		for _, post := range posts {
			reference.Learn(post)
		}
		for range 100 {
			draft := stream.Draft()
			for method, scores := range map[Method]map[string]float64{
				NB: reference.NB(draft), KNN: reference.KNN(draft), Hybrid: reference.Hybrid(draft),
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
