package classifier

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
	"time"

	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/supervised"
)

type riverTask struct {
	Learner Learner    `json:"learner"`
	Labels  []int      `json:"labels"`
	Texts   []string   `json:"texts,omitempty"`
	Vectors [][]uint32 `json:"vectors,omitempty"`
}

type outcome struct{ Accuracy, Seconds float64 }

func runRiver(b *testing.B, task riverTask) (o outcome) {
	b.Helper()
	python := cmp.Or(os.Getenv("HASHLIGHT_RIVER"), "python3")
	if exec.Command(python, "-c", "import river").Run() != nil {
		b.Skip("no River: run `micromamba create -y -p DIR -c conda-forge river`, and set HASHLIGHT_RIVER=DIR/bin/python")
	}
	input, err := json.Marshal(task)
	if err != nil {
		b.Fatal(err)
	}
	peer := exec.CommandContext(b.Context(), python, "testdata/river_peer.py")
	peer.Stdin, peer.Stderr = bytes.NewReader(input), os.Stderr
	output, err := peer.Output()
	if err := cmp.Or(err, json.Unmarshal(output, &o)); err != nil {
		b.Fatal(err)
	}
	return o
}

// onSameFeatures times the learners alone, ours and River's, on the vectors that our stream makes.
func onSameFeatures(b *testing.B, posts []source.Post, learner Learner, kind features.Kind) (ours, river outcome) {
	b.Helper()
	m, task := newModel(Options{Learner: learner, Features: kind}.withDefaults()), riverTask{Learner: learner}
	examples := make([]supervised.Example, len(posts))
	for i, post := range posts {
		terms := m.extractor.Reader().Read(post.Text, post.Tags)
		x := m.extractor.Vector(terms)
		examples[i] = supervised.Example{Vector: slices.Clone(x), Class: m.classes.of(post.Label)}
		ids := make([]uint32, len(x))
		for j := range x {
			ids[j] = x[j].ID
		}
		task.Labels, task.Vectors = append(task.Labels, examples[i].Class), append(task.Vectors, ids)
		m.extractor.Observe(terms, x)
	}
	river = runRiver(b, task)
	online, right, began := m.learner.(supervised.Online), 0, time.Now()
	for _, example := range examples {
		if online.Predict(example.Vector) == example.Class {
			right++
		}
		online.Learn(example)
	}
	return outcome{share(right, len(posts)), time.Since(began).Seconds()}, river
}

func fromText(b *testing.B, posts []source.Post, learner Learner) (ours, river outcome) {
	b.Helper()
	var classes numbering
	task := riverTask{Learner: learner}
	for _, post := range posts {
		task.Labels, task.Texts = append(task.Labels, classes.of(post.Label)), append(task.Texts, post.Text)
	}
	river = runRiver(b, task)
	r := run(b, posts, Options{Mode: Stream, Learner: learner, Features: features.WordsAndTags})
	return outcome{accuracy(r.Predictions), r.Seconds}, river
}

// BenchmarkRiver gives both sides one core.
func BenchmarkRiver(b *testing.B) {
	compare := func(name string, posts func(*testing.B) []source.Post, race func(*testing.B, []source.Post) (ours, river outcome)) {
		b.Run(name, func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			all := posts(b)
			ours, river := race(b, all)
			b.ReportMetric(float64(len(all))/ours.Seconds, "posts/s")
			b.ReportMetric(float64(len(all))/river.Seconds, "River-posts/s")
			b.ReportMetric(river.Accuracy, "River-accuracy")
			benchmark.AtLeast(b, river.Seconds/ours.Seconds, 20, "times-River")
			benchmark.AtLeast(b, ours.Accuracy, river.Accuracy, "accuracy")
		})
	}
	topics := func(b *testing.B) []source.Post { return benchmark.Posts(b, "topics.jsonl.gz") }
	drift := func(*testing.B) []source.Post { return drifting(driftPosts) }
	// This one comes first, while no stem is remembered.
	compare("nb/text", topics, func(b *testing.B, posts []source.Post) (outcome, outcome) { return fromText(b, posts, Bayes) })
	for _, learner := range []Learner{Bayes, Tree, AdaptiveTree} {
		on := func(kind features.Kind) func(*testing.B, []source.Post) (outcome, outcome) {
			return func(b *testing.B, posts []source.Post) (outcome, outcome) {
				return onSameFeatures(b, posts, learner, kind)
			}
		}
		compare(string(learner)+"/words+tags", topics, on(features.WordsAndTags))
		if learner != Bayes {
			compare(string(learner)+"/hybrid", topics, on(features.Hybrid))
			compare(string(learner)+"/drift", drift, on(features.Words))
		}
	}
}
