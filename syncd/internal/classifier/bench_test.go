package classifier

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/source"
)

// The paper's corpus has this many posts, of which this many are the batch.
const paperPosts, paperBatch = 155_382, 8000

var paperTask = Task{Seeded: true, TaggedOnly: true, Versus: []string{"sports", "entertainment"}}

func labelled(b *testing.B, corpus string, task Task) []source.Post {
	b.Helper()
	posts, _, err := task.Label(benchmark.Posts(b, corpus+".jsonl.gz"), ontology.General())
	if err != nil {
		b.Fatal(err)
	}
	return posts
}

func BenchmarkDefaults(b *testing.B) {
	for _, c := range []struct {
		corpus string
		mode   Mode
		target float64
	}{{"topics", Batch, 0.80}, {"topics", Stream, 0.76}} {
		b.Run(c.corpus+"/"+string(c.mode), func(b *testing.B) {
			posts := labelled(b, c.corpus, Task{})
			r := run(b, posts, Options{Mode: c.mode})
			benchmark.AtLeast(b, accuracy(r.Predictions), c.target, "accuracy")
			b.ReportMetric(float64(len(posts))/r.Seconds, "posts/s")
		})
	}
}

func BenchmarkHybridBeatsTags(b *testing.B) {
	given := Task{TaggedOnly: true, Versus: []string{"sports_&_gaming", "pop_culture"}}
	for labels, task := range map[Labelling]Task{Seeded: paperTask, Given: given} {
		b.Run(string(labels), func(b *testing.B) {
			posts := labelled(b, "topics", task)
			for _, learner := range []Learner{Bayes, SVM, Neighbors} {
				with := func(kind features.Kind) float64 {
					return accuracy(run(b, posts, Options{Learner: learner, Features: kind, Train: 0.1}).Predictions)
				}
				benchmark.AtLeast(b, with(features.Hybrid)-with(features.Tags), 0.001, string(learner)+"-lead")
			}
		})
	}
}

func paperOptions(mode Mode, kind features.Kind) Options {
	o := Options{Mode: mode, Learner: Bayes, Features: kind}
	if mode == Combined {
		o.Train = paperBatch
	}
	return o
}

// BenchmarkLargeCorpus runs the defaults on a corpus that has no labels but its seed tags.
func BenchmarkLargeCorpus(b *testing.B) {
	posts := labelled(b, "congress", Task{})
	for _, mode := range []Mode{Batch, Stream} {
		b.Run(string(mode), func(b *testing.B) {
			for _, size := range []int{10_000, 100_000} {
				runtime.GC()
				b.ReportMetric(float64(size)/run(b, posts[len(posts)-size:], Options{Mode: mode}).Seconds, fmt.Sprintf("posts/s-of-%d", size))
			}
		})
	}
}

// BenchmarkDataSize is the paper's Table 8.
func BenchmarkDataSize(b *testing.B) {
	posts := labelled(b, "congress", paperTask)[:paperPosts]
	for _, mode := range []Mode{Stream, Combined} {
		b.Run(string(mode), func(b *testing.B) {
			var seconds []float64
			for fifths := 1; fifths <= 5; fifths++ {
				some := posts[:paperPosts*fifths/5]
				runtime.GC()
				seconds = append(seconds, run(b, some, paperOptions(mode, features.Hybrid)).Seconds)
				b.ReportMetric(seconds[fifths-1], fmt.Sprintf("s/%06d-posts", len(some)))
			}
			benchmark.AtMost(b, seconds[4]/seconds[0]/5, 2, "growth-over-linear")
			b.ReportMetric(float64(runtime.NumCPU()), "cores")
		})
	}
}

// BenchmarkWorkers is the paper's Tables 9 and 10. A worker is a thread that may run at the same time as the others.
func BenchmarkWorkers(b *testing.B) {
	posts := labelled(b, "congress", paperTask)[:paperPosts]
	for _, mode := range []Mode{Stream, Combined} {
		for _, kind := range features.PaperKinds {
			b.Run(string(mode)+"/"+string(kind), func(b *testing.B) {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
				var alone []Prediction
				for _, workers := range []int{1, 2, 4, 8} {
					runtime.GOMAXPROCS(workers)
					runtime.GC()
					r := run(b, posts, paperOptions(mode, kind))
					if b.ReportMetric(r.Seconds, fmt.Sprintf("s/%d-workers", workers)); workers == 1 {
						alone = r.Predictions
					} else if !slices.Equal(r.Predictions, alone) {
						b.Errorf("%d workers predict otherwise than one", workers)
					}
				}
				b.ReportMetric(float64(runtime.NumCPU()), "cores")
			})
		}
	}
}
