package api

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gorilla/websocket"

	"hashlight/shared/model"
	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/edge"
	"hashlight/syncd/internal/hub"
	"hashlight/syncd/internal/node"
	"hashlight/syncd/internal/publish"
	"hashlight/syncd/internal/store"
)

// visit decides which channel and which of its versions a reader gets.
func (c *call) visit() (*node.Channel, hub.Visitor, error) {
	// Every edge must put a client in the same cohort, and the server keeps no id for it.
	cohort, err := c.number("cohort", xxhash.Sum64(c.from.AsSlice())%hub.Cohorts, 0, hub.Cohorts-1)
	name := c.query.Get("channel")
	visitor := hub.Visitor{Address: c.from, Cohort: int(cohort), Unsettled: name == "" && c.node.ByLanguage()}
	if err != nil {
		return nil, visitor, err
	}
	if name == "" {
		name = c.node.Pick(cmp.Or(c.query.Get("lang"), c.r.Header.Get("Accept-Language")), c.mayRead)
	}
	if !c.mayRead(name) {
		return nil, visitor, c.need(Reader)
	}
	visited, err := c.node.Channel(c.ctx(), name)
	return visited, visitor, err
}

func (c *call) snapshot() error {
	visited, visitor, err := c.visit()
	if err != nil {
		return err
	}
	snapshot, err := visited.Mirror.Snapshot(visitor.Cohort)
	if err != nil {
		return err
	}
	content := snapshot.Gzipped
	if !c.takesGzip() {
		if content, err = publish.Decompress(bytes.NewReader(content)); err != nil {
			return err
		}
	}
	header := c.w.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Cache-Control", "private, no-cache")
	header.Add("Vary", "Accept-Encoding, Accept-Language")
	c.send(content, fmt.Sprintf("%d-%d", snapshot.Position.Epoch, snapshot.Position.Seq), c.takesGzip())
	if c.r.Method == get && c.r.Header.Get("If-None-Match") != header.Get("ETag") {
		visited.Mirror.CountSnapshot(len(content))
	}
	return nil
}

func (c *call) sync() error {
	visited, visitor, err := c.visit()
	if err != nil {
		return err
	}
	epoch, badEpoch := c.number("epoch", 0, 0, math.MaxUint64)
	seq, badSeq := c.number("seq", 0, 0, math.MaxUint64)
	if err := cmp.Or(badEpoch, badSeq); err != nil {
		return err
	}
	if !websocket.IsWebSocketUpgrade(c.r) {
		return refuse(http.StatusBadRequest, "this route is a WebSocket; a proxy must pass on the Upgrade header")
	}
	return visited.Mirror.Join(c.w, c.r, visitor, model.Position{Epoch: epoch, Seq: seq})
}

func (c *call) suggest() error {
	visited, _, err := c.visit()
	if err != nil {
		return err
	}
	var asked struct {
		Text   *string `json:"text"`
		N      int     `json:"n"`
		Method string  `json:"method"`
	}
	if err := c.decode(&asked, jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	if asked.Text == nil {
		return badRequest(errors.New(`"text" is missing`))
	}
	request, err := channel.Trial{Text: *asked.Text, N: asked.N, Method: asked.Method}.Request()
	if err != nil {
		return badRequest(err)
	}
	result, err := visited.Suggest(request)
	if err != nil {
		return badRequest(err)
	}
	return c.reply(result)
}

func (c *call) channels() error {
	type listed struct {
		Name string `json:"name"`
		edge.Description
	}
	var list []listed
	for _, each := range c.node.Channels() {
		if c.mayRead(each.Name) {
			list = append(list, listed{each.Name, each.Mirror.Describe()})
		}
	}
	return c.reply(map[string]any{"channels": list})
}

func (c *call) health() error {
	if err := c.node.Serving(); err != nil {
		return err
	}
	return c.reply(map[string]string{"status": "ok"})
}

func (c *call) readiness() error {
	switch {
	case c.stopping.Load():
		return hub.ErrClosing
	case !c.node.Store.Connected():
		return store.ErrUnavailable
	}
	return c.health()
}

func (c *call) metrics() error {
	c.exporter.ServeHTTP(c.w, c.r)
	return nil
}
