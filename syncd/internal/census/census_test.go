package census

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hashlight/shared/classify"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
)

// A channel is a learner with its census, on a clock that stands still.
type channel struct {
	*Census
	t       *testing.T
	learner *learn.Learner
	now     time.Time
	posts   int
}

func newChannel(t *testing.T, window int) *channel {
	c := &channel{t: t, learner: learn.New(learn.Config{Window: window, FixedRanker: true}), now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	c.Census = New(Config{Now: func() time.Time { return c.now }})
	return c
}

// post learns a text some times. Ids count from 1.
func (c *channel) post(times int, text string) {
	for range times {
		c.posts++
		c.learner.Learn(learn.Prepare(source.Plain(source.Post{ID: strconv.Itoa(c.posts), Text: text, Time: c.now})))
	}
}

func (c *channel) update() {
	c.t.Helper()
	if err := c.Update(c.t.Context(), c.learner); err != nil {
		c.t.Fatal(err)
	}
}

func (c *channel) topicOf(draft string) string {
	c.t.Helper()
	model, err := classify.Decode(c.Part())
	if err != nil {
		c.t.Fatal(err)
	}
	topic, _ := model.Topic(draft)
	return topic.Name
}

func classOf(report Report, name string) Class {
	for _, class := range report.Classes {
		if class.Name == name {
			return class
		}
	}
	return Class{}
}

func TestLearnsWordsAndTagsThatTheOntologyLacks(t *testing.T) {
	c := newChannel(t, 0)
	c.post(40, "buzzer beater downtown #NBA #BallIsLife")
	c.now = c.now.Add(time.Hour)
	c.post(40, "crispy crust downtown #pizza")
	c.post(400, "nothing much downtown #whatever")
	c.update()
	for draft, want := range map[string]string{"a buzzer beater": "sports", "crispy crust": "food", "nothing much downtown": ""} {
		if got := c.topicOf(draft); got != want {
			t.Errorf("%q is %q, want %q", draft, got, want)
		}
	}
	report := c.Report()
	sports, last := classOf(report, "sports"), len(report.Periods)-1
	if report.Posts != 480 || sports.Share != 40.0/480 || sports.Shares[0] != 1 || sports.Shares[last] != 0 {
		t.Errorf("%d posts, and sports is %+v", report.Posts, sports)
	}
	if tag := sports.Tags[0]; tag.Tag != "BallIsLife" || tag.Via != "nba" || tag.Uses != 40 {
		t.Errorf("the first tag of sports is %+v", tag)
	}
	if got := report.Periods[last].From.Sub(report.Periods[0].From); got != time.Hour {
		t.Errorf("the periods span %v", got)
	}
}

func TestHoldsOnlyWhatMayBePublished(t *testing.T) {
	c := newChannel(t, 0)
	c.post(3, "thrice #NBA")
	c.post(2, "twice #NBA")
	c.post(100, "nothing much #whatever")
	for author := range 10 {
		entry := learn.Prepare(source.Plain(source.Post{Text: "lonely #NBA #LonelyTag", Author: strconv.Itoa(author % 2)}))
		entry.Open = true
		c.learner.Learn(entry)
	}
	c.update()
	if part := c.Part(); !strings.Contains(part, "thrice") || strings.Contains(part, "twice") || strings.Contains(part, "lonely") {
		t.Fatalf("the classifier is %q", part)
	}
	c.learner.Forget(learn.Key("1"))
	if c.update(); strings.Contains(c.Part(), "thrice") || c.Report().Posts != 114 {
		t.Errorf("after a deletion, %d posts are counted, and the classifier is %q", c.Report().Posts, c.Part())
	}
}

func TestFollowsASlidingWindowAndRefitsSeldom(t *testing.T) {
	c := newChannel(t, 500)
	c.post(450, "nothing much #whatever")
	c.post(50, "buzzer beater #NBA")
	c.update()
	first := c.Part()
	for range 12 {
		c.post(45, "nothing much #whatever")
		c.post(5, "slam alleyoop #NBA")
		c.update()
	}
	c.post(700, "nothing much #whatever") // more than the window, between two updates
	c.post(50, "slam alleyoop #NBA")
	c.update()
	if report := c.Report(); c.Part() != first || report.Posts != 500 || classOf(report, "sports").Share != 0.1 {
		t.Errorf("refitted: %v; %d posts, of which sports has %v", c.Part() != first, report.Posts, classOf(report, "sports").Share)
	}
	c.now = c.now.Add(refitEvery)
	if c.update(); c.topicOf("slam alleyoop") != "sports" || c.topicOf("buzzer beater") != "" {
		t.Errorf("hours later, the classifier is %q", c.Part())
	}
}

func TestStartsOverWithAnotherLearner(t *testing.T) {
	c := newChannel(t, 0)
	if c.update(); len(c.Report().Periods) != 0 {
		t.Errorf("with no posts: %+v", c.Report())
	}
	c.post(50, "#NBA")
	c.update()
	c.learner = learn.New(learn.Config{FixedRanker: true})
	c.post(5, "#pizza")
	if c.update(); c.Report().Posts != 5 || classOf(c.Report(), "food").Share != 1 {
		t.Errorf("got %+v", c.Report())
	}
}

func TestWorkersDoNotChangeTheReport(t *testing.T) {
	c, random := newChannel(t, 0), rand.New(rand.NewPCG(1, 0))
	concepts := c.config.Ontology.Concepts
	for i := range 12_000 {
		c.post(1, fmt.Sprintf("%s %s%d #%s", concepts[random.IntN(len(concepts))].Tag, strings.Repeat("long", 20), i%7,
			concepts[random.IntN(len(concepts))].Tag))
	}
	c.update()
	var workers [8]Worker
	var sent atomic.Int32
	for name, send := range map[string]func(context.Context, []byte) ([]byte, error){
		"eight":    func(_ context.Context, job []byte) ([]byte, error) { return workers[sent.Add(1)%8].Work(job), nil },
		"gone":     func(context.Context, []byte) ([]byte, error) { return nil, errors.New("no answer") },
		"confused": func(context.Context, []byte) ([]byte, error) { return []byte{100}, nil },
	} {
		shared := New(Config{Send: send})
		if err := shared.Update(t.Context(), c.learner); err != nil || !reflect.DeepEqual(shared.Report(), c.Report()) {
			t.Errorf("with workers that are %s, the report differs (%v)", name, err)
		}
	}
	if sent.Load() < 2 {
		t.Errorf("only %d jobs were sent", sent.Load())
	}
}

func FuzzWork(f *testing.F) {
	part := classify.Encode([]string{"sports"}, []classify.Term{{Text: "nba", Weights: []classify.Weight{{Steps: 99}}}})
	f.Add(append([]byte{jobVersion, byte(len(part))}, part+"nba goal \n\n"...))
	f.Fuzz(func(t *testing.T, job []byte) {
		if result := new(Worker).Work(job); len(result) > 3*len(job) {
			t.Errorf("a job of %d bytes gave %d", len(job), len(result))
		}
	})
}
