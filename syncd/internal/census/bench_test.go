package census

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"log/slog"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"hashlight/shared/classify"
	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/store"
)

func learnAll(posts []source.Post) *learn.Learner {
	learner := learn.New(learn.Config{FixedRanker: true})
	for _, post := range posts {
		learner.Learn(learn.Prepare(post))
	}
	return learner
}

func fitted(b *testing.B, learner *learn.Learner) *classify.Model {
	b.Helper()
	model, err := classify.Decode(Part(learner, ontology.General()))
	if err != nil {
		b.Fatal(err)
	}
	return model
}

func BenchmarkPart(b *testing.B) {
	posts := benchmark.Posts(b, "congress.jsonl.gz")
	learner := learnAll(posts)
	began := time.Now()
	part := Part(learner, ontology.General())
	b.ReportMetric(time.Since(began).Seconds()*1e3, "ms/fit")

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, part)
	packer.Close()
	benchmark.AtMost(b, float64(packed.Len()), 40_000, "gzipped-bytes")

	model, drafts := fitted(b, learner), posts[len(posts)-10_000:]
	began = time.Now()
	for _, post := range drafts {
		model.Topic(post.Text)
	}
	b.ReportMetric(time.Since(began).Seconds()*1e6/float64(len(drafts)), "µs/draft")
}

// BenchmarkDraftTopics checks the classifier that clients get, which sees no label, against people's labels.
// A class that none of their six covers, such as politics, always counts as wrong.
func BenchmarkDraftTopics(b *testing.B) {
	classesOf := map[string][]string{
		"sports_&_gaming": {"sports", "gaming"}, "pop_culture": {"entertainment"}, "arts_&_culture": {"arts"},
		"business_&_entrepreneurs": {"business"}, "science_&_technology": {"science", "technology"},
		"daily_life": {"daily life", "food", "travel"},
	}
	posts := benchmark.Posts(b, "topics.jsonl.gz")
	model, tested := fitted(b, learnAll(posts[:len(posts)*4/5])), posts[len(posts)*4/5:]
	var named, right, claimed float64
	for _, post := range tested {
		if topic, found := model.Topic(post.Text); found {
			named, claimed = named+1, claimed+topic.Probability
			if slices.Contains(classesOf[post.Label], topic.Name) {
				right++
			}
		}
	}
	b.ReportMetric(named/float64(len(tested)), "named")
	b.ReportMetric(right/named, "right")
	b.ReportMetric(claimed/named, "mean-probability")
}

// BenchmarkTopicInRanker measures what hit@3 would gain if the ranker favoured the tags of the draft's topic,
// at whichever strength turns out best. It reads the same posts as `syncd ranker` checks on.
func BenchmarkTopicInRanker(b *testing.B) {
	for _, corpus := range []string{"congress", "everyday"} {
		b.Run(corpus, func(b *testing.B) {
			posts := benchmark.Posts(b, corpus+".jsonl.gz")
			learner, boosts := learnAll(posts[:len(posts)*65/100]), []float64{0, 0.1, 0.25, 0.5, 1}
			model, hits, tested := fitted(b, learner), make([]float64, len(boosts)), 0.0
			for _, post := range posts[len(posts)*65/100:][:10_000] {
				if len(post.Tags) == 0 {
					continue
				}
				draft := text.WithoutHashtags(post.Text)
				result, err := learner.Suggest(suggest.Request{Text: draft, N: 10}, 0)
				if err != nil {
					b.Fatal(err)
				}
				for i, boost := range boosts {
					if hitsWithBoost(model, draft, result.Suggestions, post.Tags, boost) {
						hits[i]++
					}
				}
				tested++
				learner.Learn(learn.Prepare(post))
			}
			b.ReportMetric(hits[0]/tested, "hit@3")
			b.ReportMetric((slices.Max(hits[1:])-hits[0])/tested, "best-gain")
		})
	}
}

func hitsWithBoost(model *classify.Model, draft string, suggestions []suggest.Suggestion, right []string, boost float64) bool {
	topic, _ := model.Topic(draft)
	scores := make([]float64, len(suggestions))
	for i, s := range suggestions {
		scores[i] = float64(s.Score)
		if own, _ := model.Topic("#" + s.Tag); own.Name == topic.Name {
			scores[i] *= math.Exp(boost * topic.Probability * own.Probability)
		}
	}
	for range min(3, len(scores)) {
		best := slices.Index(scores, slices.Max(scores))
		if slices.ContainsFunc(right, func(tag string) bool { return text.Identity(tag) == text.Identity(suggestions[best].Tag) }) {
			return true
		}
		scores[best] = -1
	}
	return false
}

// BenchmarkWorkers classifies a whole window on workers that have a NATS connection each. With 0, it is done in place.
func BenchmarkWorkers(b *testing.B) {
	learner := learnAll(benchmark.Posts(b, "congress.jsonl.gz"))
	connect := startNATS(b)
	var alone Report
	var jobs atomic.Int64
	asker, started := connect(), 0
	for _, workers := range []int{0, 1, 2, 4, 8} {
		for ; started < workers; started++ {
			var worker Worker
			if err := connect().AnswerInTurn(b.Context(), "classify", func(job []byte) []byte {
				jobs.Add(1)
				return worker.Work(job)
			}); err != nil {
				b.Fatal(err)
			}
		}
		c := New(Config{Send: func(ctx context.Context, job []byte) ([]byte, error) { return asker.Ask(ctx, "classify", job) }})
		jobs.Store(0)
		runtime.GC()
		began := time.Now()
		if err := c.Update(b.Context(), learner); err != nil {
			b.Fatal(err)
		}
		if b.ReportMetric(time.Since(began).Seconds(), fmt.Sprintf("s/%d-workers", workers)); workers == 0 {
			alone = c.Report()
		} else if jobs.Load() == 0 || !reflect.DeepEqual(c.Report(), alone) {
			b.Errorf("%d workers did %d jobs, or their report differs", workers, jobs.Load())
		}
	}
	b.ReportMetric(float64(runtime.NumCPU()), "cores")
}

func startNATS(b *testing.B) (connect func() *store.Store) {
	b.Helper()
	nats, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: b.TempDir(), NoSigs: true})
	if err != nil {
		b.Fatal(err)
	}
	nats.Start()
	b.Cleanup(nats.Shutdown)
	if !nats.ReadyForConnections(time.Minute) {
		b.Fatal("NATS did not start")
	}
	return func() *store.Store {
		s, err := store.Open(b.Context(), store.Options{URL: nats.ClientURL(), Log: slog.New(slog.DiscardHandler)})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(s.Close)
		return s
	}
}
