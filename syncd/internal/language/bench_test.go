package language

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/abadojack/whatlanggo"

	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/source"
)

// labelCodes leaves out the corpus's Hindi, which is written in Latin letters.
var labelCodes = map[string]string{
	"arabic": "ar", "english": "en", "french": "fr", "german": "de", "italian": "it", "portuguese": "pt", "spanish": "es",
}

// sortedCorpus has one language after another. Each post has a tag, and its language's code for a label.
func sortedCorpus(tb testing.TB) []source.Post {
	posts := benchmark.Posts(tb, "languages.jsonl.gz")
	for i := range posts {
		posts[i].Label, posts[i].Tags = labelCodes[posts[i].Label], []string{"tag"}
	}
	return slices.DeleteFunc(posts, func(post source.Post) bool { return post.Label == "" })
}

func mixedCorpus(tb testing.TB) []source.Post {
	posts := sortedCorpus(tb)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(posts), func(i, j int) { posts[i], posts[j] = posts[j], posts[i] })
	return posts
}

func shareRight(posts []source.Post, route func(source.Post) string) float64 {
	right := 0
	for _, post := range posts {
		if route(post) == post.Label {
			right++
		}
	}
	return float64(right) / float64(len(posts))
}

func TestRoutingOfRealPosts(t *testing.T) {
	const target = 0.9
	corpora := map[string][]source.Post{"sorted": sortedCorpus(t), "mixed": mixedCorpus(t)}
	for name, lang := range map[string]string{"topics": "en", "japanese": "ja"} {
		for _, post := range benchmark.Posts(t, name+".jsonl.gz") {
			corpora[name] = append(corpora[name], source.Post{Text: post.Text, Tags: []string{"tag"}, Label: lang})
		}
	}
	for name, posts := range corpora {
		router := NewRouter(16, nil)
		share := shareRight(posts, router.Route)
		if t.Logf("%s: %.3f of %d posts (target %.3f), %d channels", name, share, len(posts), target, len(router.channels)); share < target {
			t.Fail()
		}
	}
}

// BenchmarkRoute runs the router and the library alone on the same posts, on one core.
func BenchmarkRoute(b *testing.B) {
	posts := mixedCorpus(b)
	measure := func(posts []source.Post, route func(source.Post) string) (percent, micros float64) {
		started := time.Now()
		share := shareRight(posts, route)
		return 100 * share, time.Since(started).Seconds() * 1e6 / float64(len(posts))
	}
	for b.Loop() {
		percent, micros := measure(posts, NewRouter(16, nil).Route)
		libraryPercent, libraryMicros := measure(posts[:len(posts)/5], func(post source.Post) string {
			return code(whatlanggo.DetectLang(post.Text).Iso6393())
		})
		benchmark.AtLeast(b, percent, 90, "%right")
		benchmark.AtMost(b, micros, libraryMicros/2, "µs/post")
		b.ReportMetric(libraryPercent, "library-%right")
		b.ReportMetric(libraryMicros, "library-µs/post")
	}
}
