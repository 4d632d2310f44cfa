// Package eval measures methods side by side on a corpus.
package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"hashlight/shared/suggest"
	"hashlight/shared/window"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/replay"
)

// DefaultTested is how many of the last posts are tested, unless that is more than a fifth of the corpus.
const DefaultTested = 10_000

// stretches is how many points the curve of hit@3 over the test has.
const stretches = 20

// Options say what to measure.
type Options struct {
	Model   replay.Config
	Methods []suggest.Method
	// Tested is 0 for the default.
	Tested int
	// Personal gives each question its author's history.
	Personal bool
	Variation
}

// question is the request that tests a post, and the author whose history it may use.
func (o Options) question(entry learn.Entry, method suggest.Method) (request suggest.Request, author uint64) {
	if o.Personal {
		author = entry.Author
	}
	return suggest.Request{Text: o.draft(entry.Text), N: offered, Method: method}, author
}

// A Report is the outcome of a test.
type Report struct {
	Posts   int      `json:"posts"`
	Tested  int      `json:"tested"`
	Results []Result `json:"results"`
}

// A Result is one method's part of a Report.
type Result struct {
	Method string `json:"method"`
	Metrics
	// PostsPerSecond is for suggesting, on one core.
	PostsPerSecond float64 `json:"postsPerSecond"`
	// Curve is hit@3 in equal stretches of the test.
	Curve []float64 `json:"-"`
}

// A TestThenTrain learns a corpus as it is read, holding back only the posts that may turn out to be the last.
type TestThenTrain struct {
	options Options
	model   *replay.Model
	held    window.Queue[learn.Entry]
	posts   int
}

// NewTestThenTrain starts a measurement.
func NewTestThenTrain(options Options) *TestThenTrain {
	options.Model.Learn.Topics.Inline = slices.ContainsFunc(options.Methods, suggest.Method.NeedsTopics)
	return &TestThenTrain{options: options, model: replay.New(options.Model)}
}

// Add takes the corpus's next post.
func (t *TestThenTrain) Add(entry learn.Entry) error {
	t.posts++
	t.held.Push(entry)
	if t.held.Len() > t.Tested() {
		t.model.Learn(t.options.apply(t.held.Items()[0]))
		t.held.Remove(0)
	}
	return nil
}

// Tested is how many posts Finish would test.
func (t *TestThenTrain) Tested() int {
	if t.options.Tested > 0 {
		return t.options.Tested
	}
	return min(DefaultTested, t.posts/5)
}

// Finish asks each method about each of the last posts, and only then learns it.
func (t *TestThenTrain) Finish(ctx context.Context, progress func(posts int)) (Report, error) {
	tested := t.held.Items()
	if len(tested) == 0 || len(tested) == t.posts {
		return Report{}, fmt.Errorf("there are %d distinct posts with a hashtag, too few to learn some and test %d", t.posts, max(t.Tested(), 1))
	}
	trials := make([]trial, len(t.options.Methods))
	for i, entry := range tested {
		for m, method := range t.options.Methods {
			request, author := t.options.question(entry, method)
			started := time.Now()
			result, err := t.model.Suggest(request, author)
			trials[m].spent += time.Since(started)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return Report{}, err
			}
			trials[m].all.Add(result.Suggestions, entry.Tags)
			trials[m].stretches[i*min(stretches, len(tested))/len(tested)].Add(result.Suggestions, entry.Tags)
		}
		t.model.Learn(t.options.apply(entry))
		progress(1)
	}
	report := Report{Posts: t.posts, Tested: len(tested)}
	for m, method := range t.options.Methods {
		report.Results = append(report.Results, trials[m].result(method))
	}
	return report, nil
}

type trial struct {
	all       Tally
	stretches [stretches]Tally
	spent     time.Duration
}

func (t *trial) result(method suggest.Method) Result {
	result := Result{Method: method.String(), Metrics: t.all.Metrics(), PostsPerSecond: float64(t.all.posts) / max(t.spent.Seconds(), 1e-9)}
	for _, stretch := range t.stretches[:min(stretches, t.all.posts)] {
		result.Curve = append(result.Curve, stretch.Metrics().Hit3)
	}
	return result
}
