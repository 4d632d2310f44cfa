// Package replica is a client's copy of a channel's model: it applies frames, decides how to sync, and
// suggests. It does no I/O; the browser's glue and syncd's own client both just move its bytes.
package replica

import (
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

	state      model.State
	index      index
	engine     suggest.Engine
	moderation suggest.Moderation
	sync       syncState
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
	for _, part := range delta.Entries[model.Parts] {
		if _, err := rank.Decode(part.Value); part.ID == model.RankerPart && err != nil {
			return err
		}
	}
	nextRow := r.state.NextRow()
	change, err := r.state.Commit(delta)
	if err != nil || change.Delta == nil {
		return err
	}
	r.index.follow(&r.state, change, nextRow)
	r.engine.Window = r.index.window
	r.followTopics(change)
	if delta.IsSnapshot() || len(delta.Entries[model.Parts]) > 0 {
		r.readParts()
	}
	return nil
}

func (r *Replica) readParts() {
	r.moderation = suggest.ParseModeration(r.state.Value(model.Parts, model.BlockedPart))
	// A model with no weights of its own uses the built-in ones.
	r.engine.Ranker, _ = rank.Decode(r.state.Value(model.Parts, model.RankerPart))
}

func (r *Replica) moderate(tag string) string { return r.moderation.Offer(tag) }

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
