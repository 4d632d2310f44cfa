package channel

import (
	"sync/atomic"
	"time"

	"hashlight/syncd/internal/topics"
)

// staleTopics is the longest that a trickle of new posts waits for a refit.
const staleTopics = time.Hour

// refits is the state of a term's topic fitting, for any goroutine.
type refits struct{ asked, running atomic.Bool }

// refitTopics keeps the topics fresh beside the loop, until the term ends. It lets a file be learned first.
func (t *term) refitTopics() {
	for tick, fittedAt := time.Tick(idleSpacing), time.Now(); ; {
		select {
		case <-tick:
		case <-t.ctx.Done():
			return
		}
		learner := t.learner.Load()
		isDue := learner.TopicsDue() || learner.UnfittedPosts() > 0 && time.Since(fittedAt) > staleTopics
		if !t.refits.asked.Load() && (!isDue || t.isPressed(fittedAt)) {
			continue
		}
		t.refits.running.Store(true)
		t.refits.asked.Store(false)
		began := time.Now()
		if err := learner.FitTopics(t.ctx, nil); err == nil {
			t.config.Log.Debug("fitted topics", "took", time.Since(began))
		} else if t.ctx.Err() == nil {
			t.config.Log.Error("cannot fit topics", "error", err)
		}
		fittedAt = time.Now()
		t.refits.running.Store(false)
	}
}

func (t *term) retrain(struct{}) (Receipt, error) {
	switch {
	case t.learner.Load().Len() == 0:
		return Receipt{}, refuse("there are no posts to fit topics to")
	case t.refits.running.Load() || t.refits.asked.Swap(true):
		return Receipt{}, refuse("the topics are being fitted already")
	}
	return receipt("began a refit of the topics"), nil
}

// A TopicList is what the last fit found.
type TopicList struct {
	Fitting bool           `json:"fitting"`
	Topics  []topics.Topic `json:"topics"`
}

func (t *term) listTopics(struct{}) (TopicList, error) {
	fitting := t.refits.asked.Load() || t.refits.running.Load()
	return TopicList{fitting, append([]topics.Topic{}, t.learner.Load().Topics()...)}, nil
}
