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

// A corpus is cut in three by time: for training, for checking, and a last part that nothing here reads, so
// that it stays fit for scoring. Each of the last two is a quarter of what is left, up to this many posts.
const mostHeldOut = 10_000

// A Corpus is distinct, tagged posts, oldest first.
type Corpus struct {
	Name    string
	Entries []learn.Entry
}

func (c Corpus) split() (training, checking []learn.Entry) {
	withoutLast := func(posts int) int { return posts - min(mostHeldOut, (posts+3)/4) }
	end := withoutLast(len(c.Entries))
	return c.Entries[:withoutLast(end)], c.Entries[withoutLast(end):end]
}

// A Set is examples of one kind from one corpus.
type Set struct {
	Name     string
	Examples []rank.Example
}

// Collect replays a corpus, and returns about the given number of examples to train on, and sets to check on.
// Some drafts are taken from the stranger, so that the ranker learns to be unsure of what a model knows nothing of.
func Collect(ctx context.Context, corpus, stranger Corpus, examples int) (training []rank.Example, checks []Set, err error) {
	const clientEvery, strangerEvery, mostRepeats = 4, 32, 3
	earlier, later := corpus.split()
	strange, _ := stranger.split()
	training = append(whileYoung(earlier, examples/8), fromHandfuls(earlier, examples/16)...)
	// A small corpus's examples count several times, or the largest corpus would decide everything.
	repeats := min(max(examples/max(len(earlier), 1), 1), mostRepeats)
	random := rand.New(rand.NewPCG(1, 1))
	model := replay.New(replay.Config{Learn: learn.Config{FixedRanker: true}, Profile: replay.Client})
	for i := range earlier {
		if random.IntN(len(earlier)) < examples {
			entry, practise := &earlier[i], model.Learner.Practice
			if random.IntN(strangerEvery) == 0 && len(strange) > 0 {
				entry = &strange[random.IntN(len(strange))]
			}
			if random.IntN(clientEvery) == 0 {
				practise = model.Practice
			}
			example := practise(learn.NewLesson(entry, uint32(i)))
			for range repeats {
				training = append(training, example)
			}
		}
		if model.Learn(earlier[i]); ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
	}
	name := corpus.Name
	checks = []Set{{Name: name}, {Name: name + ", client"}, {Name: name + ", personal"}, {Name: name + ", one tag written"}}
	for i := range later {
		addChecks(checks, model, &later[i])
		model.Learn(later[i])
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
