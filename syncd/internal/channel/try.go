package channel

import (
	"cmp"
	"sync"
	"time"

	"hashlight/shared/model"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
)

// A Trial asks what a client of some version would be offered, whether or not any is served it.
type Trial struct {
	Version int    `json:"version"`
	Text    string `json:"text"`
	N       int    `json:"n"`
	Method  string `json:"method"`
}

// Suggestions answer a Trial.
type Suggestions = suggest.Result

// Request checks a trial, and returns it in the engine's terms.
func (t Trial) Request() (suggest.Request, error) {
	request := suggest.Request{Text: t.Text, N: t.N}
	if err := request.Method.Set(cmp.Or(t.Method, suggest.Ranked.String())); err != nil {
		return request, err
	}
	return request, request.Check()
}

// trials keeps the last model that was tried for a while, since each keystroke is a trial.
type trials struct {
	mutex   sync.Mutex
	replica *replica.Replica
	key     trialKey
	made    time.Time
}

type trialKey struct {
	version    int
	stable     uint64
	moderation string
}

func (t *term) try(trial Trial) (result Suggestions, err error) {
	const keptFor = 5 * time.Second
	request, err := trial.Request()
	if err != nil {
		return result, Refusal{err.Error()}
	}
	t.trials.mutex.Lock()
	defer t.trials.mutex.Unlock()
	var base []byte
	var key trialKey
	var kept bool
	err = t.do(func() (err error) {
		key = trialKey{trial.Version, t.ledger.Stable.Epoch, t.ledger.Moderation.String()}
		if kept = key == t.trials.key && time.Since(t.trials.made) < keptFor; !kept {
			base, err = t.base(trial.Version)
		}
		return err
	})
	if err == nil && !kept {
		err = t.prepareTrial(key, base)
	}
	if err != nil {
		return result, err
	}
	if result, err = t.trials.replica.Suggest(request); err != nil {
		return result, Refusal{err.Error()}
	}
	return result, nil
}

func (t *term) prepareTrial(key trialKey, base []byte) error {
	publisher, err := t.newPublisher(base)
	if err != nil {
		return err
	}
	publisher.SetPart(model.BlockedPart, key.moderation)
	publisher.Flush()
	t.trials.replica, t.trials.key, t.trials.made = replica.New(), key, time.Now()
	return t.trials.replica.Receive(publisher.State().Snapshot())
}
