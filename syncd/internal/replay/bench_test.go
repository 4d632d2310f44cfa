package replay

import (
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"hashlight/shared/posttest"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/publish"
)

func congress(b *testing.B) (entries []learn.Entry) {
	for _, post := range benchmark.Posts(b, "congress.jsonl.gz") {
		if entry := learn.Prepare(post); len(entry.Tags) > 0 {
			entries = append(entries, entry)
		}
	}
	return entries
}

func microsecondsEach[T any](items []T, do func(T)) float64 {
	began := time.Now()
	for _, item := range items {
		do(item)
	}
	return time.Since(began).Seconds() * 1e6 / float64(len(items))
}

// BenchmarkQuery asks about the last posts on one core, from the draft's text to the finished answer.
func BenchmarkQuery(b *testing.B) {
	const asked = 5000
	entries, model, plain := congress(b), New(Config{}), posttest.NewPlain()
	var drafts []string
	for i, entry := range entries {
		if i < len(entries)-asked {
			model.Learn(entry)
			plain.Learn(entry.Text)
		} else {
			drafts = append(drafts, learn.PlainLesson(&entry).Request.Text)
		}
	}
	if err := model.Learner.FitTopics(b.Context(), nil); err != nil {
		b.Fatal(err)
	}
	runtime.GC()
	times := map[suggest.Method]float64{}
	for method := range suggest.TV + 1 {
		times[method] = microsecondsEach(drafts, func(draft string) {
			if _, err := model.Suggest(suggest.Request{Text: draft, Method: method}, 0); err != nil {
				b.Fatal(err)
			}
		})
		b.ReportMetric(times[method], "µs/"+method.String())
	}
	slow := microsecondsEach(drafts, func(draft string) { plain.Hybrid(draft) })
	b.ReportMetric(slow, "µs/plain")
	benchmark.AtLeast(b, slow/times[suggest.Hybrid], 10, "plain/hybrid")
}

func BenchmarkSizes(b *testing.B) {
	const measured = 10_000
	module, err := os.ReadFile("../../../bin/hashlight.wasm")
	if err != nil {
		b.Fatal("run make build first: ", err)
	}
	benchmark.AtMost(b, float64(len(publish.Compress(module))), 1_300_000, "B/module")
	entries, model := congress(b), New(Config{})
	for _, entry := range entries[:len(entries)-measured] {
		model.Learn(entry)
	}
	if err := model.Learner.FitTopics(b.Context(), nil); err != nil {
		b.Fatal(err)
	}
	benchmark.AtMost(b, float64(len(model.File())), publish.DefaultMaxBytes, "B/model")
	state := model.publisher.State()
	b.ReportMetric(float64(state.NextRow()-state.FirstRow()), "rows")
	sent := 0
	for batch := range slices.Chunk(entries[len(entries)-measured:], postsPerDelta) {
		for _, entry := range batch {
			model.Learn(entry)
		}
		sent += len(publish.Compress(model.publisher.Flush()))
	}
	benchmark.AtMost(b, float64(sent)/measured, 40, "B/post")
}

// BenchmarkCatchUp brings back a client that missed the last week of the corpus, and one that missed all that it could hold.
func BenchmarkCatchUp(b *testing.B) {
	entries := congress(b)
	for _, days := range []uint32{7, 365} {
		b.Run(strconv.Itoa(int(days))+"-days", func(b *testing.B) {
			away := slices.IndexFunc(entries, func(e learn.Entry) bool { return e.Hour+24*days > entries[len(entries)-1].Hour })
			model, device := New(Config{Learn: learn.Config{FixedRanker: true}}), replica.New()
			catchUp := func(missed []learn.Entry) {
				for _, entry := range missed {
					model.Learn(entry)
				}
				model.flush()
				began := time.Now()
				frame, follows := model.publisher.State().Since(device.State().Position())
				if !follows {
					frame = model.publisher.State().Snapshot()
				}
				if err := device.Receive(frame); err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(time.Since(began).Seconds()*1e3, "ms")
				b.ReportMetric(float64(len(publish.Compress(frame)))/1e3, "kB")
				b.ReportMetric(float64(len(missed)), "posts")
			}
			catchUp(entries[:away])
			catchUp(entries[away:])
		})
	}
}

// renamed gives one in eight names a suffix, which changes with each lap.
func renamed(names []string, lap int) []string {
	names = slices.Clone(names)
	for i, name := range names {
		if learn.Key(name)>>8%8 == 0 {
			names[i] += strconv.Itoa(lap)
		}
	}
	return names
}

func liveMegabytes() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / 1e6
}

// BenchmarkTenMillionPosts is synthetic: the corpus comes round and round, with new ids, words and tags.
func BenchmarkTenMillionPosts(b *testing.B) {
	const posts = 10_000_000
	entries := congress(b)
	before, learner, began := liveMegabytes(), learn.New(learn.Config{}), time.Now()
	var sizes []float64
	for i := range posts {
		entry, lap := entries[i%len(entries)], i/len(entries)
		entry.ID, entry.Words, entry.Tags = uint64(i+1), renamed(entry.Words, lap), renamed(entry.Tags, lap)
		if learner.Learn(entry); (i+1)%learn.DefaultWindow == 0 {
			sizes = append(sizes, liveMegabytes()-before)
		}
	}
	b.ReportMetric(posts/time.Since(began).Seconds(), "posts/s")
	b.Logf("MB after each million: %.0f, with %d posts in the window", sizes, learner.Len())
	runtime.KeepAlive(entries)
	benchmark.AtMost(b, slices.Max(sizes), 400, "MB")
	benchmark.AtMost(b, sizes[9]/sizes[2], 1.05, "at-10M/at-3M")
}
