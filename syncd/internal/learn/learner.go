// Package learn keeps a channel's full model on the server: the window of posts, who wrote them, and the
// rules for what may be learned.
package learn

import (
	"cmp"
	"sync"

	"hashlight/shared/rank"
	"hashlight/shared/suggest"
	"hashlight/shared/window"
)

// DefaultWindow is the number of posts that a model keeps.
const DefaultWindow = 1_000_000

// Config gives the defaults at its zero value.
type Config struct {
	Window int
	// FixedRanker keeps the ranker as it is, where no one will ask it or it is to be measured alone.
	FixedRanker bool
	Topics      TopicConfig
}

// An Outcome says what became of an entry.
type Outcome string

// The outcomes. The last three are for open streams only.
const (
	Learned   Outcome = "learned"
	Untagged  Outcome = "no hashtag"
	Repeat    Outcome = "repeated id"
	Sensitive Outcome = "sensitive"
	Stuffed   Outcome = "too many hashtags"
	Flooding  Outcome = "too many posts by its author"
)

// A Learner is safe for concurrent use. Queries run side by side, and wait only for the post being learned.
// Its row numbers depend on nothing but the order of its calls.
type Learner struct {
	config Config

	mutex    sync.RWMutex
	window   *window.Window
	origins  origins
	engine   suggest.Engine
	practice practice
	topics   topicState
	// withdrawals counts the rows that left before their time.
	withdrawals uint64
	moderation  suggest.Moderation
}

// New returns an empty model.
func New(config Config) *Learner {
	config.Window = cmp.Or(config.Window, DefaultWindow)
	l := &Learner{config: config, window: window.New(0), origins: newOrigins(0)}
	l.engine.Window, l.engine.Moderate = l.window, l.moderate
	l.useRanker(rank.BuiltIn())
	return l
}

// Learn adds a post as the newest, and lets the oldest go if the window is full.
func (l *Learner) Learn(entry Entry) Outcome {
	outcome := l.add(&entry)
	if outcome == Learned {
		l.tendTopics()
	}
	return outcome
}

func (l *Learner) add(entry *Entry) Outcome {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if outcome := l.admit(entry); outcome != Learned {
		return outcome
	}
	l.practise(entry)
	number := l.window.AddText(entry.Words, entry.Tags, entry.Hour, func(tag *window.Tag) bool {
		return l.isAdoption(tag, entry.Author)
	})
	l.origins.push(entry)
	l.addTopics(number)
	for l.window.Span() > l.config.Window {
		l.remove(l.window.First())
	}
	return Learned
}

func (l *Learner) admit(entry *Entry) Outcome {
	if len(entry.Tags) == 0 {
		return Untagged
	}
	if _, seen := l.origins.rowOfID[entry.ID]; seen {
		return Repeat
	}
	if entry.Open {
		return l.admitOpen(entry)
	}
	return Learned
}

// Forget removes a post, and reports whether it was there.
func (l *Learner) Forget(id uint64) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	number, found := l.origins.rowOfID[id]
	if found {
		l.remove(number)
		l.withdrawals++
	}
	return found
}

// ForgetAuthor removes all posts of an author, and returns how many there were.
func (l *Learner) ForgetAuthor(author uint64) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var numbers []uint32
	for number := range l.origins.byAuthor(author) {
		if author != 0 && l.window.Has(number) {
			numbers = append(numbers, number)
		}
	}
	for _, number := range numbers {
		l.remove(number)
		l.withdrawals++
	}
	return len(numbers)
}

func (l *Learner) remove(number uint32) {
	l.window.Remove(number)
	l.origins.remove(number, l.window.First())
}

// Suggest answers a request. An author other than 0 stands for the history that their device would hold.
func (l *Learner) Suggest(request suggest.Request, author uint64) (suggest.Result, error) {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	if author != 0 {
		request.Writer = l.writer(author, nil)
	}
	return l.engine.Suggest(request)
}
