package classifier

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/source"
)

// threeTopics returns posts in which both the words and the tags give the label away.
func threeTopics(count int) []source.Post {
	random, posts := rand.New(rand.NewPCG(1, 0)), make([]source.Post, count)
	o := ontology.General()
	for i := range posts {
		label := []string{"sports", "food", "politics"}[random.IntN(3)]
		first := slices.IndexFunc(o.Concepts, func(c ontology.Concept) bool { return o.Classes[c.Class] == label })
		concept := func() string { return o.Concepts[first+random.IntN(8)].Tag }
		text := fmt.Sprintf("today %s and %s #%s #day%d", concept(), concept(), concept(), random.IntN(5))
		posts[i] = source.Plain(source.Post{ID: strconv.Itoa(i), Text: text, Label: label})
	}
	return posts
}

// drifting returns posts whose label follows a rule over a few of their words, and from halfway on another rule.
func drifting(count int) []source.Post {
	words := strings.Fields("amber birch cedar delta ember fjord grove heron inlet jasper kelp lotus")
	random, posts := rand.New(rand.NewPCG(2, 0)), make([]source.Post, count)
	for i := range posts {
		bits := random.Uint32()
		has := func(word int) bool { return bits>>word&1 == 1 }
		for j, word := range words {
			if has(j) {
				posts[i].Text += word + " "
			}
		}
		label := has(0) && (has(1) || has(2))
		if i >= count/2 {
			label = !has(0) && has(3) || has(4) && has(5)
		}
		posts[i].Label = strconv.FormatBool(label != (random.IntN(20) == 0))
	}
	return posts
}

func run(tb testing.TB, posts []source.Post, o Options) *Run {
	tb.Helper()
	r, err := Test(tb.Context(), posts, o)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func TestEveryChoiceLearnsAndCanBeSaved(t *testing.T) {
	posts := threeTopics(300)
	for _, mode := range Modes {
		for _, learner := range Learners {
			for _, kind := range features.Kinds {
				o := Options{Mode: mode, Learner: learner, Features: kind}
				if o.Check() != nil {
					continue
				}
				r := run(t, posts, o)
				score := Measure(r.Predictions)
				if tested := map[Mode]int{Batch: 60, Stream: 300, Combined: 240}[mode]; score.Tested != tested || score.Accuracy < 0.8 {
					t.Errorf("%s %s %s: %.2f of %d posts", mode, learner, kind, score.Accuracy, score.Tested)
				}
				if mode != Combined && (kind == features.Rich || kind == features.Hybrid) {
					checkSaved(t, r.Model, posts)
				}
			}
		}
	}
}

func checkSaved(t *testing.T, model *Model, posts []source.Post) {
	t.Helper()
	file, err := model.Save()
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(file)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(apply(t, loaded, posts), apply(t, model, posts)) {
		t.Errorf("a saved %s on %s predicts otherwise", model.name, model.extractor.Kind)
	}
}

func apply(t *testing.T, model *Model, posts []source.Post) (predictions []Prediction) {
	t.Helper()
	if err := model.Apply(t.Context(), postsOf(posts), func(p Prediction) error {
		predictions = append(predictions, p)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return predictions
}

func TestLoadRefuses(t *testing.T) {
	file, err := run(t, threeTopics(50), Options{}).Model.Save()
	if err != nil {
		t.Fatal(err)
	}
	flipped := slices.Clone(file)
	flipped[len(file)/2] ^= 1
	for content, want := range map[string]string{
		"{}": "not a classifier", fileKind + "2\n": "version", string(file[:len(file)-1]): "damaged", string(flipped): "damaged",
	} {
		if _, err := Load([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// With labels that are noise, anything above chance means that a post's label was seen before its test.
func TestNoModeSeesALabelEarly(t *testing.T) {
	random, posts := rand.New(rand.NewPCG(3, 0)), make([]source.Post, 1000)
	for i := range posts {
		posts[i] = source.Post{Text: fmt.Sprintf("only%d", i), Label: strconv.Itoa(random.IntN(2))}
	}
	for _, o := range []Options{{Mode: Batch}, {Folds: 3}, {Mode: Stream}, {Mode: Combined}} {
		if got := Measure(run(t, posts, o).Predictions).Accuracy; got > 0.6 {
			t.Errorf("%+v: %.2f", o, got)
		}
	}
}

func TestFoldsTestEveryPostOnceInOrder(t *testing.T) {
	posts := threeTopics(101)
	predictions := run(t, posts, Options{Folds: 4}).Predictions
	if !slices.EqualFunc(posts, predictions, func(post source.Post, p Prediction) bool { return post.ID == p.ID && p.Label != "" }) {
		t.Errorf("got %v", predictions)
	}
}

func TestCountsPostsOfClassesThatCameAfterTheBatch(t *testing.T) {
	posts := threeTopics(50)
	posts[48].Label, posts[49].Label = "", "late"
	if got := run(t, posts, Options{}).Unseen; got != 1 {
		t.Errorf("got %d", got)
	}
}

func TestWorkersDoNotChangeResults(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	posts := threeTopics(2000)
	for i := 0; i < len(posts); i += 3 {
		posts[i].Label = posts[len(posts)-1-i].Label
	}
	for _, o := range []Options{{}, {Mode: Combined, Features: features.Hybrid}} {
		runtime.GOMAXPROCS(1)
		alone := run(t, posts, o).Predictions
		if runtime.GOMAXPROCS(8); !slices.Equal(run(t, posts, o).Predictions, alone) {
			t.Errorf("%+v differs with 8 workers", o)
		}
	}
}

const driftPosts = 30_000

func TestOnlyTheAdaptiveTreeRecoversFromDrift(t *testing.T) {
	posts, change := drifting(driftPosts), driftPosts/2
	for learner, recovered := range map[Learner]func(float64) bool{
		Tree: func(a float64) bool { return a < 0.5 }, AdaptiveTree: func(a float64) bool { return a > 0.8 },
	} {
		predictions := run(t, posts, Options{Mode: Stream, Learner: learner, Features: features.Words}).Predictions
		before, after := accuracy(predictions[change-2000:change]), accuracy(predictions[change+1000:change+3000])
		if t.Logf("%s: %.3f before the change, %.3f after", learner, before, after); before < 0.9 || !recovered(after) {
			t.Fail()
		}
	}
}

func TestMeasure(t *testing.T) {
	var predictions []Prediction
	for pair := range strings.FieldsSeq("a: a:a a:a a:b b:b b:c :c") {
		truth, label, _ := strings.Cut(pair, ":")
		predictions = append(predictions, Prediction{Truth: truth, Label: label})
	}
	s := Measure(predictions)
	if a := s.Classes[0]; s.Tested != 6 || s.Accuracy != 0.5 || math.Abs(s.MacroF1-(2.0/3+0.5+0)/3) > 1e-12 ||
		a.Precision != 1 || a.Recall != 0.5 || a.Confusion["b"] != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestLabel(t *testing.T) {
	for _, c := range []struct {
		task        Task
		posts, want string // each post is label:text
	}{
		{Task{}, ":#nba,:#pizza,:#xyzzy,:plain", "sports,food,,"},
		{Task{}, "sports:a,news:#nba,:#nba,:#pizza", "sports,news,sports,"},
		{Task{Seeded: true}, "x:#nba,y:#pizza", "sports,food"},
		{Task{Versus: []string{"sports", "food"}}, ":#nba #pizza,:#xyzzy,:plain", "sports/food,other,"},
		{Task{Versus: []string{"x"}, TaggedOnly: true}, "x:#a,y:#b,z:plain", "x,other"},
		{Task{Versus: []string{"q"}}, "x:a,y:b", `there is no class "q": choose from x, y`},
		{Task{}, "x:a,x:b", `every labelled post is "x"`},
		{Task{}, ":plain", "no post has a label"},
	} {
		var posts []source.Post
		for post := range strings.SplitSeq(c.posts, ",") {
			label, text, _ := strings.Cut(post, ":")
			posts = append(posts, source.Plain(source.Post{Label: label, Text: text}))
		}
		labelled, _, err := c.task.Label(posts, ontology.General())
		var labels []string
		for _, post := range labelled {
			labels = append(labels, post.Label)
		}
		if got := strings.Join(labels, ","); got != c.want && (err == nil || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%+v on %s: got %q and %v, want %q", c.task, c.posts, got, err, c.want)
		}
	}
}

func TestCheckRefuses(t *testing.T) {
	for _, o := range []Options{
		{Mode: "online"}, {Learner: "cnn"}, {Features: "all"}, {Mode: Stream, Learner: SVM}, {Folds: 1}, {Folds: 5, Mode: Combined},
		{Folds: 5, Train: 0.5}, {Mode: Stream, Train: 9}, {Train: -1}, {Train: 1.5}, {Train: math.NaN()}, {Train: math.Inf(1)}, {K: MaxK + 1},
	} {
		if o.Check() == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}
