package channel

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"hashlight/shared/model"
	"hashlight/shared/offensive"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/syncd/internal/learn"
)

// examPosts is the most posts that a pushed model is scored on. They are a fifth of the window at most.
const examPosts = 500

// A Score counts the recent posts for which a right tag was among the first three.
type Score struct {
	Posts  int `json:"posts"`
	Pushed int `json:"pushed"`
	Live   int `json:"live"`
	// Differing counts the posts that only one of the two got right.
	Differing int `json:"differing"`
}

func (s Score) String() string {
	if s.Posts == 0 {
		return "there are too few posts to score it on"
	}
	return fmt.Sprintf("hit@3 on the newest %d posts: %.2f, and %.2f for the live model",
		s.Posts, float64(s.Pushed)/float64(s.Posts), float64(s.Live)/float64(s.Posts))
}

// clearlyWorse allows for a model's being somewhat stale, which live rows will mend, and for chance:
// the second condition is McNemar's test at three standard deviations.
func (s Score) clearlyWorse() bool {
	return 3*s.Pushed < 2*s.Live && float64(s.Live-s.Pushed) > 3*math.Sqrt(float64(s.Differing))
}

// CheckModel refuses what is no whole model, before it is stored for the learner to look at closely.
func CheckModel(snapshot []byte) error {
	decoded, err := model.Decode(snapshot)
	if err == nil && !decoded.IsSnapshot() {
		return errors.New("this is a delta, and not a whole model")
	}
	return err
}

func loadCandidate(snapshot []byte) (*replica.Replica, error) {
	candidate := replica.New()
	if err := candidate.Receive(snapshot); err != nil {
		return nil, Refusal{err.Error()}
	}
	if candidate.Window().Len() == 0 {
		return nil, refuse("the model has no posts")
	}
	for _, tag := range candidate.State().Entries(model.Tags) {
		if offensive.Tag(tag) {
			return nil, refuse("the model has an offensive tag, which syncd train would have left out")
		}
	}
	return candidate, nil
}

// An exam is the newest posts, and the live model as it would be without them.
type exam struct {
	drafts []string
	tags   [][]string
	live   [][]byte // frames
}

func (t *term) setExam() (e exam) {
	var first uint32
	t.learner.Load().Read(func(view learn.View) {
		for first = view.Next(); len(e.drafts) < min(examPosts, view.Len()/5); {
			if first--; !view.Has(first) {
				continue
			}
			var words, tags []string
			for _, word := range view.RowWords(first) {
				words = append(words, view.Word(word).Text)
			}
			for _, tag := range view.RowTags(first) {
				tags = append(tags, view.Tag(tag).Identity)
			}
			e.drafts, e.tags = append(e.drafts, strings.Join(words, " ")), append(e.tags, tags)
		}
	})
	live := t.editions[t.ledger.Stable.Epoch]
	state, at := live.State(), live.State().Position()
	unlearn := model.Delta{From: at.Seq, To: model.Position{Epoch: at.Epoch, Seq: at.Seq + 1}, FirstRow: state.FirstRow(), RowsFrom: state.NextRow()}
	for number := live.RowsBefore(first); number < state.NextRow(); number++ {
		unlearn.Removed = append(unlearn.Removed, number)
	}
	e.live = [][]byte{state.Snapshot(), unlearn.Encode()}
	return e
}

func (e *exam) take(pushed *replica.Replica) (Score, error) {
	live, score := replica.New(), Score{Posts: len(e.drafts)}
	for _, frame := range e.live {
		if err := live.Receive(frame); err != nil {
			return score, err
		}
	}
	for i, draft := range e.drafts {
		fromPushed, err := pushed.Suggest(suggest.Request{Text: draft})
		if err != nil {
			return score, Refusal{err.Error()}
		}
		fromLive, err := live.Suggest(suggest.Request{Text: draft})
		if err != nil {
			return score, err
		}
		pushedHit, liveHit := isHit(fromPushed, e.tags[i]), isHit(fromLive, e.tags[i])
		if pushedHit {
			score.Pushed++
		}
		if liveHit {
			score.Live++
		}
		if pushedHit != liveHit {
			score.Differing++
		}
	}
	return score, nil
}

func isHit(result suggest.Result, tags []string) bool {
	return slices.ContainsFunc(result.Suggestions, func(s suggest.Suggestion) bool {
		return slices.ContainsFunc(tags, func(tag string) bool { return text.Identity(tag) == text.Identity(s.Tag) })
	})
}
