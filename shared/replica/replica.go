// Package replica is a client's copy of a channel's model: it applies frames, decides how to sync, and
// suggests. It does no I/O; the browser's glue and syncd's own client both just move its bytes.
package replica

import (
	"hashlight/shared/classify"
	"hashlight/shared/history"
	"hashlight/shared/model"
	"hashlight/shared/rank"
	"hashlight/shared/suggest"
	"hashlight/shared/window"
)

// A Replica is for one goroutine.
type Replica struct {
	// History is the writer's own, and stays when the model is replaced.
	History history.History

	state  model.State
	index  index
	engine suggest.Engine
	parts  parts
	sync   syncState
}

// New returns a replica with no model, which suggests from the History alone.
func New() *Replica {
	r := &Replica{index: index{window: window.New(0)}}
	r.engine.Window, r.engine.Moderate = r.index.window, r.moderate
	return r
}

// State is the model, for reading.
func (r *Replica) State() *model.State { return &r.state }

// Window is the model's rows, for reading.
func (r *Replica) Window() *window.Window { return r.index.window }

// Receive applies a snapshot or a delta. After an error the replica is as it was, and suggests as before.
func (r *Replica) Receive(frame []byte) error {
	err := r.apply(frame)
	r.sync.received(err)
	return err
}

func (r *Replica) apply(frame []byte) error {
	delta, err := model.Decode(frame)
	if err != nil {
		return err
	}
	parts, err := r.parts.after(delta)
	if err != nil {
		return err
	}
	nextRow := r.state.NextRow()
	change, err := r.state.Commit(delta)
	if err != nil || change.Delta == nil {
		return err
	}
	r.index.follow(&r.state, change, nextRow)
	r.parts, r.engine.Window, r.engine.Ranker = parts, r.index.window, parts.ranker
	r.followTopics(change)
	return nil
}

func (r *Replica) moderate(tag string) string { return r.parts.moderation.Offer(tag) }

// Topic returns what a draft is about. It reports false if no topic stands out.
func (r *Replica) Topic(draft string) (classify.Topic, bool) { return r.parts.classifier.Topic(draft) }

// Suggest answers a request, for the writer of the History.
func (r *Replica) Suggest(request suggest.Request) (suggest.Result, error) {
	request.Writer = r.History.Writer(r.index.window)
	r.prepareTopics(&request)
	return r.engine.Suggest(request)
}

// Practice returns the ranker's example for a request that the given tags are right for.
func (r *Replica) Practice(request suggest.Request, tags []string) rank.Example {
	request.Writer = r.History.Writer(r.index.window)
	return r.engine.Practice(request, tags, rank.Example{})
}

// Describe tells about a tag.
func (r *Replica) Describe(tag string) suggest.Description {
	return r.engine.Describe(tag, r.History.Writer(r.index.window))
}
