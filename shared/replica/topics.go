package replica

import (
	"slices"

	"hashlight/shared/model"
	"hashlight/shared/suggest"
	"hashlight/shared/topicvec"
	"hashlight/shared/window"
)

// prepareTopics brings the engine's Topics up to date if a request needs them. No one else pays for the index.
func (r *Replica) prepareTopics(request *suggest.Request) {
	if !request.Method.NeedsTopics() || r.state.Value(model.Parts, model.TopicsPart) != topicvec.Format {
		return
	}
	if r.engine.Topics == nil {
		var table topicvec.Table
		for id, encoded := range r.state.Entries(model.WordTopics) {
			table.Set(r.index.words[id]-1, topicvec.Decode(encoded))
		}
		r.engine.Topics = &suggest.Topics{Index: topicvec.NewIndex(table, r.index.window.First())}
	}
	r.engine.Topics.Follow(r.index.window)
}

// followTopics keeps the engine's Topics through a change, unless that alters the vector of an indexed row.
func (r *Replica) followTopics(change model.Change) {
	if r.engine.Topics == nil {
		return
	}
	if delta := change.Delta; delta.IsSnapshot() || r.state.Value(model.Parts, model.TopicsPart) != topicvec.Format ||
		!r.patchTopics(delta.Entries[model.Words]) || !r.patchTopics(delta.Entries[model.WordTopics]) {
		r.engine.Topics = nil
	}
}

// patchTopics copies some words' vectors from the model, and reports whether the index still holds.
func (r *Replica) patchTopics(words []model.Entry) bool {
	index := r.engine.Topics.Index
	for _, word := range words {
		held := r.index.words[word.ID]
		if held == 0 {
			continue // it has left again
		}
		vector := topicvec.Decode(r.state.Value(model.WordTopics, word.ID))
		rows := r.index.window.Word(held - 1).Rows()
		if len(rows) > 0 && window.Before(rows[0], index.Next()) && !slices.Equal(vector, index.Table.Of(held-1)) {
			return false
		}
		index.Table.Set(held-1, vector)
	}
	return true
}
