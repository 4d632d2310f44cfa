package publish

import (
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"hashlight/shared/model"
	"hashlight/shared/posttest"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/learn"
)

func topicLearner(window int) *learn.Learner {
	return learn.New(learn.Config{Window: window, FixedRanker: true, Topics: learn.TopicConfig{Inline: true, K: 30, Sweeps: 8}})
}

// Words come and go in the small window, so their ids are reused while the live replica keeps its index.
func TestTopicsByDeltasEqualThoseOfASnapshot(t *testing.T) {
	stream, learner := posttest.New(1), topicLearner(400)
	publisher, live, answered := New(learner, Config{MaxBytes: 9000}), replica.New(), 0
	receive(t, live, publisher.State().Snapshot())
	for id := range 1500 {
		learner.Learn(entry(id, "", stream.Post()))
		if id%7 == 0 {
			learner.Forget(learn.Key(strconv.Itoa(id - 30)))
		}
		if id%25 != 24 {
			continue
		}
		receive(t, live, publisher.Flush())
		fresh := replica.New()
		receive(t, fresh, publisher.State().Snapshot())
		for _, method := range slices.Repeat([]suggest.Method{suggest.TH, suggest.TV}, 3) {
			request := suggest.Request{Text: stream.Draft(), Method: method}
			got, err := live.Suggest(request)
			if want, _ := fresh.Suggest(request); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("post %d, %s: got %v, %v; want %v", id, method, got, err, want)
			}
			answered += min(len(got.Suggestions), 1)
		}
	}
	if answered < 300 {
		t.Errorf("only %d of 360 drafts got a tag", answered)
	}
}

func TestARefitTravelsAsAPartOfTheTable(t *testing.T) {
	stream, learner := posttest.New(2), learn.New(learn.Config{FixedRanker: true, Topics: learn.TopicConfig{K: 30}})
	publisher := New(learner, Config{})
	patch := func(posts int) int {
		for range posts {
			learner.Learn(entry(learner.Len(), "", stream.Post()))
		}
		publisher.Flush()
		if err := learner.FitTopics(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		delta, err := model.Decode(publisher.Flush())
		if err != nil || delta.IsSnapshot() {
			t.Fatal("no delta:", err)
		}
		return len(delta.Entries[model.WordTopics])
	}
	if whole, refit := patch(1000), patch(100); refit == 0 || refit > whole/2 {
		t.Errorf("the table has %d words, and a refit sent %d", whole, refit)
	}
}

func TestAPushedModelKeepsItsTopics(t *testing.T) {
	stream, trained, learner := posttest.New(3), topicLearner(0), topicLearner(0)
	for id := range 200 {
		trained.Learn(entry(id, "", stream.Post()))
		learner.Learn(entry(id, "", stream.Post()))
	}
	base := New(trained, Config{})
	base.Flush()
	pinned, err := NewOnBase(learner, Config{}, base.State().Snapshot())
	if err != nil {
		t.Fatal(err)
	}
	pinned.Flush()
	if want := values(base, model.WordTopics); len(want) == 0 || !slices.Equal(values(pinned, model.WordTopics), want) {
		t.Error("the table changed")
	}
}

func TestRefitsOfAFollowedStreamAreRationed(t *testing.T) {
	now, stream, learner := time.Unix(1e9, 0), posttest.New(4), topicLearner(300)
	publisher, patches := New(learner, Config{MaxBytes: 6000, Now: func() time.Time { return now }}), 0
	for id := range 2400 {
		e := entry(id, strconv.Itoa(id), stream.Post())
		e.Open = true
		if learner.Learn(e); id%20 > 0 {
			continue
		}
		now = now.Add(12 * time.Minute)
		before := publisher.topics.version
		if publisher.Flush(); id >= 400 && publisher.topics.version != before {
			patches++
		}
	}
	if patches < 4 || patches > 6 {
		t.Errorf("%d refits were sent in 20 hours", patches)
	}
}
