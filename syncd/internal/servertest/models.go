package servertest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"hashlight/shared/model"
	"hashlight/shared/posttest"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/client"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/replay"
	"hashlight/syncd/internal/source"
)

// Texts returns seeded, made-up posts.
func Texts(seed uint64, count int) []string {
	stream, texts := posttest.New(seed), make([]string, count)
	for i := range texts {
		texts[i] = stream.Post()
	}
	return texts
}

// Thrice repeats posts until their words may be published.
func Thrice(texts ...string) []string { return slices.Repeat(texts, 3) }

// Train returns a model file.
func Train(texts []string) string {
	trained := replay.New(replay.Config{Learn: learn.Config{FixedRanker: true}})
	for _, text := range texts {
		trained.Learn(learn.Prepare(source.Plain(source.Post{Text: text})))
	}
	return string(trained.File())
}

// Model downloads the model that a query selects.
func (s Server) Model(query string) *model.State {
	s.Helper()
	state := new(model.State)
	if _, err := state.Apply([]byte(s.Admin("GET /v1/snapshot?"+query, ""))); err != nil {
		s.Fatal(err)
	}
	return state
}

// Uses counts the rows of each tag.
func Uses(state *model.State) map[string]int {
	uses := map[string]int{}
	for number := state.FirstRow(); number < state.NextRow(); number++ {
		for _, use := range state.Row(number).Tags {
			uses[state.Value(model.Tags, use>>1)]++
		}
	}
	return uses
}

// A Device is a connected replica.
type Device struct {
	*client.Client
	// Stop disconnects it. The end of the test does so too.
	Stop func()
}

// Connect returns once the device has the default channel's model.
func (s Server) Connect() Device {
	s.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	var following sync.WaitGroup
	device := Device{Stop: func() { cancel(); following.Wait() }}
	s.Cleanup(device.Stop)
	var err error
	if device.Client, err = client.Open(ctx, client.Options{Server: s.URL, Token: ReadToken}); err != nil {
		s.Fatal(err)
	}
	following.Go(func() { device.Follow(ctx) })
	return device
}

// Uses counts the rows of a tag.
func (d Device) Uses(tag string) (uses int) {
	d.Read(func(r *replica.Replica) { uses = Uses(r.State())[tag] })
	return uses
}

// Offers returns an error unless the tags offered for a draft include one, or do not, as wanted.
func (d Device) Offers(draft, tag string, wanted bool) error {
	result, err := d.Suggest(suggest.Request{Text: draft, Method: suggest.KNN})
	offered := slices.ContainsFunc(result.Suggestions, func(s suggest.Suggestion) bool { return s.Tag == tag })
	return errors.Join(err, Want(fmt.Sprintf("#%s among %v", tag, result.Suggestions), offered, wanted))
}

// Equals returns an error unless the device's model is the server's, byte for byte.
func (d Device) Equals(s Server) error {
	answer, err := s.Try("GET /v1/snapshot", "", Bearer(ReadToken)...)
	if err := errors.Join(err, Want("status", answer.Status, http.StatusOK)); err != nil {
		return err
	}
	d.Read(func(r *replica.Replica) {
		if string(r.State().Snapshot()) != answer.Body {
			err = fmt.Errorf("the replica at %v differs from the server's model %s", r.State().Position(), answer.Header.Get("ETag"))
		}
	})
	return err
}
