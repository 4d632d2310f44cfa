package pretrain

import (
	"math/rand/v2"

	"hashlight/shared/rank"
	"hashlight/shared/text"
	"hashlight/syncd/internal/learn"
)

// fromHandfuls returns examples from models of 1 to 32 posts, which is what people first try. The start of a
// large corpus is no guide to those: its next post has a tag of the first few too seldom. So the posts are
// picked at random, and for most drafts a few of them are earlier uses of one of its tags.
func fromHandfuls(entries []learn.Entry, examples int) (training []rank.Example) {
	const latestUses = 20
	random, uses := rand.New(rand.NewPCG(3, 3)), map[string][]int{}
	for i := range entries {
		tag := text.Identity(entries[i].Tags[0])
		kin := uses[tag][max(0, len(uses[tag])-latestUses):]
		if uses[tag] = append(kin, i); len(kin) == 0 || random.IntN(len(entries)) >= examples {
			continue
		}
		learner, posts := learn.New(learn.Config{FixedRanker: true}), 1+random.IntN(1<<random.IntN(6))
		related := min(random.IntN(4), (posts+1)/2)
		for _, place := range random.Perm(posts) {
			if place < related {
				learner.Learn(entries[kin[random.IntN(len(kin))]])
			} else {
				learner.Learn(entries[random.IntN(i)])
			}
		}
		training = append(training, learner.Practice(learn.NewLesson(&entries[i], uint32(i))))
	}
	return training
}

// whileYoung returns examples from the first posts of new models, begun at several places of a corpus.
func whileYoung(entries []learn.Entry, examples int) (training []rank.Example) {
	const posts = 300
	for from := 0; from < len(entries); from += max(posts, len(entries)*posts/max(examples, 1)) {
		learner := learn.New(learn.Config{FixedRanker: true})
		for i := from; i < min(from+posts, len(entries)); i++ {
			training = append(training, learner.Practice(learn.NewLesson(&entries[i], uint32(i))))
			learner.Learn(entries[i])
		}
	}
	return training
}
