// Package replay runs the way from a post to a suggestion in one process and with no clock, so that a run repeats.
package replay

import (
	"hashlight/shared/choice"
	"hashlight/shared/model"
	"hashlight/shared/rank"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/census"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/publish"
)

// postsPerDelta is how often a replica hears from its learner.
const postsPerDelta = 100

// A Profile says which model answers.
type Profile string

// The profiles.
const (
	// Server is the learner's full model.
	Server Profile = "server"
	// Client is a replica, fed by encoded deltas.
	Client Profile = "client"
)

// Profiles lists both.
var Profiles = []Profile{Server, Client}

func (p Profile) String() string { return string(p) }

// Set parses a profile's name. With Type, it makes a Profile a command-line flag.
func (p *Profile) Set(name string) (err error) {
	*p, err = choice.Parse("profile", name, Profiles)
	return err
}

// Type names the value in a flag's help.
func (*Profile) Type() string { return "profile" }

// Config gives the defaults at its zero value.
type Config struct {
	Learn   learn.Config
	Publish publish.Config
	Profile Profile
}

// A Model is for one goroutine, but under the Server profile any number may call Suggest.
type Model struct {
	Learner   *learn.Learner
	publisher *publish.Publisher
	replica   *replica.Replica // under the Client profile
	learned   int
}

// New returns an empty model.
func New(config Config) *Model {
	config.Publish.Unsampled = true
	m := &Model{Learner: learn.New(config.Learn)}
	m.publisher = publish.New(m.Learner, config.Publish)
	if config.Profile == Client {
		m.replica = replica.New()
		m.receive(m.publisher.State().Snapshot())
	}
	return m
}

// Learn adds a post.
func (m *Model) Learn(entry learn.Entry) learn.Outcome {
	outcome := m.Learner.Learn(entry)
	if outcome == learn.Learned {
		if m.learned++; m.replica != nil && m.learned%postsPerDelta == 0 {
			m.flush()
		}
	}
	return outcome
}

func (m *Model) flush() {
	if delta := m.publisher.Flush(); delta != nil && m.replica != nil {
		m.receive(delta)
	}
}

func (m *Model) receive(frame []byte) {
	if err := m.replica.Receive(frame); err != nil {
		panic("a replica refused its own publisher's frame: " + err.Error())
	}
}

// Suggest answers a request. An author other than 0 stands for the history that their device would hold.
func (m *Model) Suggest(request suggest.Request, author uint64) (suggest.Result, error) {
	if m.replica == nil {
		return m.Learner.Suggest(request, author)
	}
	return m.deviceOf(author).Suggest(request)
}

// Practice returns the ranker's example for a lesson.
func (m *Model) Practice(lesson learn.Lesson) rank.Example {
	if m.replica == nil {
		return m.Learner.Practice(lesson)
	}
	return m.deviceOf(lesson.Author).Practice(lesson.Request, lesson.Tags)
}

func (m *Model) deviceOf(author uint64) *replica.Replica {
	m.replica.History.Reset(nil)
	if author != 0 {
		m.Learner.Read(func(view learn.View) { m.replica.History.Reset(view.History(author)) })
	}
	return m.replica
}

// File returns the client model with all that was learned, as a browser would download it.
func (m *Model) File() []byte {
	m.publisher.SetPart(model.ClassifierPart, census.Part(m.Learner, ontology.General()))
	m.flush()
	if m.replica != nil {
		return publish.Compress(m.replica.State().Snapshot())
	}
	return publish.Compress(m.publisher.State().Snapshot())
}
