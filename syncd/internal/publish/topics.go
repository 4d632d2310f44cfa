package publish

import (
	"cmp"
	"slices"
	"time"

	"hashlight/shared/model"
	"hashlight/shared/topicvec"
	"hashlight/syncd/internal/learn"
)

// On a followed stream, refits share the daily allowance with the rows, which are worth more.
const (
	// refitSpacing keeps them to about a tenth of it.
	refitSpacing = 4 * time.Hour
	// patchBytes bounds the debt that one delta's word vectors can leave.
	patchBytes = 100_000
)

// A topicFeed remembers the last fit that was published whole.
type topicFeed struct {
	version uint64
	sentAt  time.Time
}

// addTopics gives a delta's new words their vectors and, after a refit, patches those of the others.
// A pushed model's topics are not the learner's, so it keeps its table as it is.
func (p *Publisher) addTopics(view learn.View, delta *model.Delta) {
	if p.pinned || view.TopicVersion() == 0 {
		return
	}
	p.SetPart(model.TopicsPart, topicvec.Format)
	var vectors []model.Entry
	for _, word := range delta.Entries[model.Words] {
		if encoded := view.WordTopics(word.Value); encoded != "" {
			vectors = append(vectors, model.Entry{ID: word.ID, Value: encoded})
		}
	}
	if p.topics.version != view.TopicVersion() && p.mayPatchTopics() {
		vectors = append(vectors, p.patchTopics(view)...)
	}
	slices.SortFunc(vectors, func(a, b model.Entry) int { return cmp.Compare(a.ID, b.ID) })
	delta.Entries[model.WordTopics] = vectors
}

func (p *Publisher) isRationed() bool { return p.allowance.started && !p.config.Unsampled }

func (p *Publisher) mayPatchTopics() bool {
	// A young model is small, and each refit changes it much.
	isYoung := p.state.Size() < p.size.rawBytes()/2
	return !p.isRationed() || p.allowance.bytes >= 0 && (isYoung || p.config.Now().Sub(p.topics.sentAt) >= refitSpacing)
}

// patchTopics returns the vectors that differ from the learner's. Low ids come first: they are the common words.
func (p *Publisher) patchTopics(view learn.View) (patch []model.Entry) {
	bytes := 0
	for id, word := range p.state.Entries(model.Words) {
		if encoded := view.WordTopics(word); encoded != p.state.Value(model.WordTopics, id) {
			if bytes += len(encoded) + 2; bytes > patchBytes && p.isRationed() {
				return patch
			}
			patch = append(patch, model.Entry{ID: id, Value: encoded})
		}
	}
	p.topics = topicFeed{view.TopicVersion(), p.config.Now()}
	return patch
}
