package api

import (
	"maps"
	"slices"

	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/edge"
	"hashlight/syncd/internal/follow"
	"hashlight/syncd/internal/hub"
	"hashlight/syncd/internal/monitor"
)

// A Status describes a channel, summed over all processes.
type Status struct {
	Channel  string           `json:"channel"`
	Channels []string         `json:"channels"`
	Model    edge.Description `json:"model"`

	Stable      string            `json:"stable"`
	Canary      string            `json:"canary,omitzero"`
	Share       int               `json:"share,omitzero"`
	Versions    []channel.Version `json:"versions"`
	CanRollBack bool              `json:"canRollBack"`
	Moderation  []Rule            `json:"moderation"`

	Learner   *channel.Status    `json:"learner,omitzero"`
	Clients   map[string]int     `json:"clients"`
	BytesSent int64              `json:"bytesSent"`
	Sources   []follow.Status    `json:"sources"`
	Nodes     []monitor.Identity `json:"nodes"`
}

// A Rule blocks a tag, or merges it into another.
type Rule struct {
	Tag  string `json:"tag"`
	Into string `json:"into,omitzero"`
}

func (c *call) status() error {
	asked, err := c.channel()
	if err != nil {
		return err
	}
	ledger := asked.Mirror.Ledger()
	if ledger == nil {
		return hub.ErrNoModel
	}
	status := Status{
		Channel: asked.Name, Channels: c.node.Names(), Model: asked.Mirror.Describe(), Clients: map[string]int{},
		Stable: ledger.Label(ledger.Stable.Epoch), Share: ledger.Share, CanRollBack: ledger.Share > 0 || len(ledger.Earlier) > 0,
	}
	if ledger.Share > 0 {
		status.Canary = ledger.Label(ledger.Canary.Epoch)
	}
	for _, version := range ledger.Versions {
		version.File = ""
		status.Versions = append(status.Versions, version)
	}
	for _, tag := range slices.Sorted(maps.Keys(ledger.Moderation)) {
		status.Moderation = append(status.Moderation, Rule{tag, ledger.Moderation[tag]})
	}
	for _, report := range c.node.Monitor.Gather(c.ctx()) {
		status.add(report)
	}
	return c.reply(status)
}

func (s *Status) add(report monitor.Report) {
	s.Nodes, s.Sources = append(s.Nodes, report.Identity), append(s.Sources, report.Sources...)
	s.BytesSent += report.BytesSent
	part := report.Channels[s.Channel]
	for version, clients := range part.Clients {
		s.Clients[version] += clients
	}
	if part.Learner != nil {
		s.Learner = part.Learner
	}
}

func (c *call) history() error {
	asked, err := c.channel()
	if err != nil {
		return err
	}
	return c.reply(map[string]any{"samples": c.node.Monitor.History(asked.Name)})
}

func (c *call) related() error {
	n, err := c.number("n", 10, 1, 100)
	if err != nil {
		return err
	}
	asked, err := c.channel()
	if err != nil {
		return err
	}
	relatives, err := channel.Related.Ask(c.ctx(), c.node.Store, asked.Name, channel.Kin{Tag: c.query.Get("tag"), N: int(n)})
	if err != nil {
		return err
	}
	return c.reply(relatives)
}

func (c *call) auditLog() error {
	limit, err := c.number("limit", 100, 1, 10_000)
	if err != nil {
		return err
	}
	actions, err := c.node.Store.Actions(c.ctx(), int(limit))
	if err != nil {
		return err
	}
	return c.reply(map[string]any{"actions": actions})
}
