package learn

import (
	"cmp"
	"context"
	"errors"

	"hashlight/shared/topicvec"
	"hashlight/syncd/internal/topics"
)

const (
	defaultSweeps = 60
	// postsPerTopic sets K while the posts are few.
	postsPerTopic = 8
)

// A topicFit is a copy of the newest rows, under ids of its own, and what is made of them outside the lock.
type topicFit struct {
	corpus  topics.Corpus
	numbers []uint32 // by post: its row
	first   uint32
	next    uint32
	start   topicvec.Table // nil for a first fit
	known   float64

	index     *topicvec.Index
	described []topics.Topic
}

// denseIDs maps the window's ids to one more than the corpus's.
type denseIDs []uint32

// translate appends the corpus's ids, and calls meet for each that is new.
func (d denseIDs) translate(dst, ids []uint32, meet func(id uint32) (count int)) []uint32 {
	for _, id := range ids {
		if d[id] == 0 {
			d[id] = uint32(meet(id))
		}
		dst = append(dst, d[id]-1)
	}
	return dst
}

func (l *Learner) beginFit() *topicFit {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	w, fit := l.window, &topicFit{first: l.firstTopicRow(), next: l.window.Next()}
	words, tags, authors := make(denseIDs, w.WordIDs()), make(denseIDs, w.TagIDs()), map[uint64]uint32{0: 0}
	meetWord := func(id uint32) int {
		if l.engine.Topics != nil {
			fit.start = append(fit.start, l.engine.Topics.Table.Of(id))
		}
		fit.corpus.Spellings = append(fit.corpus.Spellings, w.Word(id).Text)
		return len(fit.corpus.Spellings)
	}
	meetTag := func(id uint32) int {
		fit.corpus.TagSpellings = append(fit.corpus.TagSpellings, w.Spelling(id))
		return len(fit.corpus.TagSpellings)
	}
	var post topics.Post
	for number := fit.first; number != fit.next; number++ {
		if !w.Has(number) {
			continue
		}
		post.Words = words.translate(post.Words[:0], w.RowWords(number), meetWord)
		post.Tags = tags.translate(post.Tags[:0], w.RowTags(number), meetTag)
		author, met := l.origins.of(number).author, false
		if post.Author, met = authors[author]; !met {
			post.Author = uint32(len(authors))
			authors[author] = post.Author
		}
		fit.corpus.Add(post)
		fit.numbers = append(fit.numbers, number)
	}
	fit.known = max(1-float64(l.unfitted())/float64(max(fit.corpus.Len(), 1)), 0)
	return fit
}

func (f *topicFit) run(ctx context.Context, config TopicConfig, progress func(done, total int)) error {
	sweeps := cmp.Or(config.Sweeps, defaultSweeps)
	model, err := topics.Fit(ctx, &f.corpus, topics.Options{
		Kind: config.Kind, WordNet: config.WordNet, WithoutXi: config.WithoutXi, Seed: config.Seed, Progress: progress,
		K:      cmp.Or(config.K, min(2+f.corpus.Len()/postsPerTopic, topics.DefaultK)),
		Sweeps: 1 + int(float64(sweeps-1)*max(1-f.known, 1.0/refitEvery)), Start: f.start, Known: f.known,
	})
	if errors.Is(err, topics.ErrNoWords) {
		f.buildIndex(nil)
		return nil
	} else if err != nil {
		return err
	}
	table := model.Table()
	if !config.Unquantized {
		for word, vector := range table {
			table[word] = topics.Steady(f.start.Of(uint32(word)), vector)
		}
	}
	f.buildIndex(table)
	if config.Described {
		f.described, err = model.Describe(ctx)
	}
	return err
}

func (f *topicFit) buildIndex(table topicvec.Table) {
	f.index = topicvec.NewIndex(table, f.first)
	for post := 0; f.index.Next() != f.next; {
		var words []uint32 // none in a removed row
		if post < len(f.numbers) && f.numbers[post] == f.index.Next() {
			words = f.corpus.Post(post).Words
			post++
		}
		f.index.Add(words)
	}
}
