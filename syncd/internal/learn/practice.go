package learn

import (
	"hashlight/shared/rank"
	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/shared/window"
)

const (
	// The ranker practises on every post of a young model, and on ever fewer down to one in longestStride.
	postsPerStride, longestStride = 1500, 64
	practiceRate                  = 0.0005
)

// practice trains the ranker test-then-train: it is asked about a post before the window has it.
type practice struct {
	trainer  rank.Trainer
	example  rank.Example
	ownPosts []window.Row
	wait     int
}

func (l *Learner) practise(entry *Entry) {
	p := &l.practice
	if p.wait--; p.wait > 0 || l.config.FixedRanker {
		return
	}
	p.wait = min(1+l.window.Len()/postsPerStride, longestStride)
	lesson := NewLesson(entry, l.window.Next())
	if lesson.Author != 0 {
		lesson.Request.Writer = l.writer(lesson.Author, p.ownPosts)
		p.ownPosts = lesson.Request.Writer.Posts
	}
	p.example = l.engine.Practice(lesson.Request, lesson.Tags, p.example)
	p.trainer.Train(p.example)
}

// A Lesson is a post turned into a question and its right answers.
type Lesson struct {
	Request suggest.Request
	// Author is 0 where the ranker is to do without the writer's history.
	Author uint64
	Tags   []string
}

// PlainLesson asks for a post's tags given the rest of its text.
func PlainLesson(entry *Entry) Lesson {
	return Lesson{Request: suggest.Request{Text: text.WithoutHashtags(entry.Text)}, Tags: entry.Tags}
}

// WithFirstTag gives the first tag away.
func (l Lesson) WithFirstTag() Lesson {
	l.Request.Text += " #" + l.Tags[0]
	return l
}

// NewLesson varies with a number, so that the ranker meets what it will in use: half of the drafts have
// no history behind them, and one in eight has a tag already.
func NewLesson(entry *Entry, variant uint32) Lesson {
	const goldenRatio = 0x9E3779B1
	variant = variant * goldenRatio >> 28
	lesson := PlainLesson(entry)
	if variant&1 == 0 {
		lesson.Author = entry.Author
	}
	if variant>>1 == 0 {
		return lesson.WithFirstTag()
	}
	return lesson
}

// Practice returns the ranker's example for a lesson, and learns nothing from it.
func (l *Learner) Practice(lesson Lesson) rank.Example {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	if lesson.Author != 0 {
		lesson.Request.Writer = l.writer(lesson.Author, nil)
	}
	return l.engine.Practice(lesson.Request, lesson.Tags, rank.Example{})
}

// Weights returns the ranker's weights, as a model holds them.
func (l *Learner) Weights() string {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	return l.engine.Ranker.Encode()
}

// SetWeights makes the ranker go on from the given weights.
func (l *Learner) SetWeights(weights string) error {
	network, err := rank.Decode(weights)
	if err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.useRanker(network)
	return nil
}

func (l *Learner) useRanker(start *rank.Network) {
	l.engine.Ranker = new(*start)
	l.practice.trainer = rank.Trainer{Network: l.engine.Ranker, Rate: practiceRate}
}
