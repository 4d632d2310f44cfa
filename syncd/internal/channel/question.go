package channel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/census"
	"hashlight/syncd/internal/hybridtags"
	"hashlight/syncd/internal/store"
)

const (
	// takeoverTime is how long a question waits for a learner to come up.
	takeoverTime = 15 * time.Second
	answerTime   = 2 * time.Minute
)

// ErrNoLearner means that no process holds the channel's lease.
var ErrNoLearner = errors.New("the channel has no learner at the moment")

// A Refusal says why something was not done. Nothing has changed.
type Refusal struct{ Reason string }

func (r Refusal) Error() string { return r.Reason }

func refuse(format string, args ...any) error { return Refusal{fmt.Sprintf(format, args...)} }

// A Question is something that any process can ask of a channel's learner.
type Question[In, Out any] string

// The questions.
const (
	Await      Question[Mark, struct{}]               = "await"
	Push       Question[Candidate, Receipt]           = "push"
	Rollout    Question[Share, Receipt]               = "rollout"
	Rollback   Question[Target, Receipt]              = "rollback"
	Moderate   Question[Ruling, Receipt]              = "moderate"
	Checkpoint Question[struct{}, Receipt]            = "checkpoint"
	Restore    Question[Replacement, Receipt]         = "restore"
	Inspect    Question[struct{}, Insight]            = "inspect"
	Try        Question[Trial, Suggestions]           = "try"
	rules      Question[struct{}, suggest.Moderation] = "rules"
	Retrain    Question[struct{}, Receipt]            = "retrain"
	Topics     Question[struct{}, TopicList]          = "topics"
	Classes    Question[struct{}, census.Report]      = "classes"
	Related    Question[Kin, hybridtags.Relatives]    = "related"
)

// A Receipt says in a sentence what was done.
type Receipt struct {
	Outcome string `json:"outcome"`
}

func receipt(format string, args ...any) Receipt { return Receipt{fmt.Sprintf(format, args...)} }

type answer[Out any] struct {
	Result  Out
	Error   string
	Refused bool
}

// Ask waits for a learner to come up, if need be, and returns its answer.
func (q Question[In, Out]) Ask(ctx context.Context, s *store.Store, channel string, in In) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	for giveUp := time.Now().Add(takeoverTime); ; time.Sleep(20 * time.Millisecond) {
		out, err := q.AskOnce(ctx, s, channel, in)
		if !errors.Is(err, ErrNoLearner) || time.Now().After(giveUp) {
			return out, err
		}
	}
}

// AskOnce returns ErrNoLearner at once if there is none.
func (q Question[In, Out]) AskOnce(ctx context.Context, s *store.Store, channel string, in In) (Out, error) {
	var a answer[Out]
	encoded, err := json.Marshal(in)
	if err != nil {
		return a.Result, err
	}
	if encoded, err = s.Ask(ctx, string(q)+"."+channel, encoded); errors.Is(err, store.ErrNobody) {
		return a.Result, ErrNoLearner
	} else if err != nil {
		return a.Result, err
	}
	switch err := json.Unmarshal(encoded, &a); {
	case err != nil:
		return a.Result, err
	case a.Refused:
		return a.Result, Refusal{a.Error}
	case a.Error != "":
		return a.Result, fmt.Errorf("%w: %s", store.ErrUnavailable, a.Error)
	}
	return a.Result, nil
}

func (q Question[In, Out]) answerWith(t *term, handle func(In) (Out, error)) error {
	return t.store.Answer(t.ctx, string(q)+"."+t.channel.Name, func(question []byte) []byte {
		var in In
		var a answer[Out]
		err := json.Unmarshal(question, &in)
		if err == nil {
			a.Result, err = handle(in)
		}
		if err != nil {
			a.Error, a.Refused = err.Error(), errors.As(err, new(Refusal))
		}
		encoded, _ := json.Marshal(a) // An empty answer fails at the asker.
		return encoded
	})
}

// inLoop makes a handler run between two batches.
func inLoop[In, Out any](t *term, handle func(In) (Out, error)) func(In) (Out, error) {
	return func(in In) (out Out, err error) {
		err = t.do(func() (err error) {
			out, err = handle(in)
			return err
		})
		return out, err
	}
}

func (t *term) answerQuestions() error {
	return errors.Join(
		Await.answerWith(t, t.await),
		Push.answerWith(t, t.push),
		Rollout.answerWith(t, inLoop(t, t.rollout)),
		Rollback.answerWith(t, inLoop(t, t.rollback)),
		Moderate.answerWith(t, inLoop(t, t.moderate)),
		Checkpoint.answerWith(t, inLoop(t, func(struct{}) (Receipt, error) { return receipt("wrote a checkpoint"), t.checkpoint() })),
		Restore.answerWith(t, t.restore),
		Inspect.answerWith(t, t.inspect),
		rules.answerWith(t, inLoop(t, t.listRules)),
		Try.answerWith(t, t.try),
		Retrain.answerWith(t, t.retrain),
		Topics.answerWith(t, t.listTopics),
		Classes.answerWith(t, t.classes),
		Related.answerWith(t, t.related),
	)
}

// A Mark is a record of the log to wait for, until it is learned or until it is published too.
type Mark struct {
	Record    uint64
	Published bool
}

func (t *term) await(mark Mark) (struct{}, error) {
	err := t.learned.await(t.ctx, mark.Record)
	if err != nil || !mark.Published {
		return struct{}{}, err
	}
	if _, err := t.updateCensus(); err != nil {
		return struct{}{}, err
	}
	return struct{}{}, t.do(func() error { return t.publish(false) })
}
