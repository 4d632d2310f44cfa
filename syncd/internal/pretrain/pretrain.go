// Package pretrain makes the ranker's built-in weights from corpora, and measures what each group of signals adds.
// The weights are numbers about signals, and hold no word or post.
package pretrain

import (
	"context"
	"math/rand/v2"

	"hashlight/shared/rank"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/replay"
)

// A corpus is cut in three by time: for training, for checking, and a last part that nothing here reads,
// so that it stays fit for scoring.
const trainingShare, checkingShare = 0.65, 0.10

// A Set is examples of one kind from one corpus.
type Set struct {
	Name     string
	Examples []rank.Example
}

// Collect replays a corpus, and returns about the given number of examples to train on, and sets to check on.
func Collect(ctx context.Context, name string, entries []learn.Entry, examples int) (training []rank.Example, checks []Set, err error) {
	const youngModel, checksEach = 1500, 8000
	trainingEnd := int(float64(len(entries)) * trainingShare)
	checkingEnd := trainingEnd + int(float64(len(entries))*checkingShare)
	random := rand.New(rand.NewPCG(1, 1))
	fixed := learn.Config{FixedRanker: true}
	model := replay.New(replay.Config{Learn: fixed, Profile: replay.Client})
	checks = []Set{{Name: name}, {Name: name + ", client"}, {Name: name + ", personal"}, {Name: name + ", one tag written"}}
	for i := range entries[:checkingEnd] {
		entry := &entries[i]
		lesson := learn.NewLesson(entry, uint32(i))
		switch {
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		case i < youngModel && i < trainingEnd:
			training = append(training, model.Learner.Practice(lesson))
		case i < trainingEnd && random.IntN(trainingEnd) < examples:
			if random.IntN(3) == 0 {
				training = append(training, model.Practice(lesson))
			} else {
				training = append(training, model.Learner.Practice(lesson))
			}
		case i >= trainingEnd && random.IntN(checkingEnd-trainingEnd) < checksEach:
			addChecks(checks, model, entry)
		}
		model.Learn(*entry)
	}
	return training, checks, nil
}

func addChecks(checks []Set, model *replay.Model, entry *learn.Entry) {
	add := func(set int, example rank.Example) { checks[set].Examples = append(checks[set].Examples, example) }
	lesson := learn.PlainLesson(entry)
	add(0, model.Learner.Practice(lesson))
	add(1, model.Practice(lesson))
	if personal := lesson; entry.Author != 0 {
		personal.Author = entry.Author
		add(2, model.Learner.Practice(personal))
	}
	if len(entry.Tags) > 1 {
		add(3, model.Learner.Practice(lesson.WithFirstTag()))
	}
}
