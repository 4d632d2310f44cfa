package learn

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/shared/topicvec"
	"hashlight/syncd/internal/topics"
	"hashlight/syncd/internal/wordnet"
)

// DefaultTopicPosts is about as many posts as a client model holds.
const DefaultTopicPosts = 60_000

// refitEvery makes a refit due when the new posts are this fraction of the fitted ones. So the work that
// topics add to a post is the same at any size.
const refitEvery = 4

// TopicConfig says how a learner fits topics. Its zero value gives the defaults, and fits only in FitTopics.
type TopicConfig struct {
	Kind    topics.Kind
	WordNet *wordnet.Database
	// K grows with the posts if it is 0, up to topics.DefaultK.
	K int
	// Posts is how many of the newest are fitted and searched.
	Posts int
	// Sweeps is for a first fit. A refit takes a share of them.
	Sweeps int
	Seed   uint64
	// Inline makes Learn refit when that is due, which is at fixed post counts.
	Inline bool
	// Described keeps what Topics returns.
	Described bool
	// Timeless, WithoutXi and Unquantized are for measuring what age, ξ and quantizing change.
	Timeless, WithoutXi, Unquantized bool
}

type topicState struct {
	fitting sync.Mutex // held for a whole fit, and taken before the learner's
	// version counts the fits. The last had this many posts, and ended before this row.
	version   uint64
	posts     int
	end       uint32
	described []topics.Topic
}

// addTopics gives a new row its vector.
func (l *Learner) addTopics(number uint32) {
	if l.engine.Topics == nil {
		return
	}
	for _, word := range l.window.RowWords(number) {
		if l.window.Word(word).Uses() == 1 {
			l.engine.Topics.Table.Set(word, nil) // the id may have been another word's
		}
	}
	l.engine.Topics.Follow(l.window)
}

func (l *Learner) tendTopics() {
	if l.config.Topics.Inline && l.TopicsDue() {
		// Nothing cancels this fit, and a wrong config shows as a model with no topics.
		_ = l.FitTopics(context.Background(), nil)
	}
}

// UnfittedPosts is how many posts were learned since the topics were fitted.
func (l *Learner) UnfittedPosts() int {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	return l.unfitted()
}

func (l *Learner) unfitted() int {
	if l.topics.version == 0 {
		return l.window.Len()
	}
	return int(l.window.Next() - l.topics.end)
}

// TopicsDue reports whether enough posts have come for a refit.
func (l *Learner) TopicsDue() bool {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	return l.unfitted() > l.topics.posts/refitEvery
}

// FitTopics fits topics to the newest posts, starting from the topics that there are. Learning and queries
// go on meanwhile. progress, which may be nil, is called after each sweep.
func (l *Learner) FitTopics(ctx context.Context, progress func(done, total int)) error {
	l.topics.fitting.Lock()
	defer l.topics.fitting.Unlock()
	fit := l.beginFit()
	if err := fit.run(ctx, l.config.Topics, progress); err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var table topicvec.Table
	for word, vector := range fit.index.Table {
		if id, found := l.window.FindWord(fit.corpus.Spellings[word]); found {
			table.Set(id, vector)
		}
	}
	fit.index.Table = table
	l.topics.posts, l.topics.end, l.topics.described = fit.corpus.Len(), fit.index.Next(), fit.described
	l.useTopics(fit.index)
	return nil
}

func (l *Learner) useTopics(index *topicvec.Index) {
	index.Follow(l.window)
	l.engine.Topics = &suggest.Topics{Index: index, Timeless: l.config.Topics.Timeless}
	l.topics.version++
}

// ResetTopics drops the topics, so that the next fit starts afresh. It must not run beside another call.
func (l *Learner) ResetTopics(config TopicConfig) {
	l.config.Topics, l.engine.Topics, l.topics = config, nil, topicState{}
}

// firstTopicRow is the oldest row that a fit takes.
func (l *Learner) firstTopicRow() uint32 {
	return l.window.Next() - uint32(min(l.window.Span(), cmp.Or(l.config.Topics.Posts, DefaultTopicPosts)))
}

// Topics describes the topics of the last fit, less the words and tags that have left the window since.
func (l *Learner) Topics() []topics.Topic {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	return l.describedTopics()
}

func (l *Learner) describedTopics() []topics.Topic {
	described := slices.Clone(l.topics.described)
	for i := range described {
		topic := &described[i]
		topic.Words = slices.DeleteFunc(slices.Clone(topic.Words), func(word string) bool {
			_, found := l.window.FindWord(word)
			return !found
		})
		topic.Tags = slices.DeleteFunc(slices.Clone(topic.Tags), func(tag string) bool {
			_, found := l.window.FindTag(text.Identity(tag))
			return !found
		})
	}
	return described
}

// TopicVersion changes with each fit. It is 0 before the first.
func (v View) TopicVersion() uint64 { return v.learner.topics.version }

// WordTopics returns a word's vector, encoded. It needs a TopicVersion above 0.
func (v View) WordTopics(word string) string {
	if id, found := v.FindWord(word); found {
		return topicvec.Encode(v.learner.engine.Topics.Table.Of(id))
	}
	return ""
}
