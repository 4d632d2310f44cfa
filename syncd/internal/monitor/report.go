// Package monitor collects what every process says of itself, for the console and for Prometheus.
package monitor

import (
	"time"

	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/follow"
	"hashlight/syncd/internal/hub"
)

// An Identity says which process reports, and whether it can work.
type Identity struct {
	Node    string    `json:"node"`
	Release string    `json:"release"`
	Roles   []string  `json:"roles"`
	Started time.Time `json:"started"`
	// Storage says why posts are refused, if they are.
	Storage string `json:"storage,omitempty"`
}

// A Report is one process's account of itself.
type Report struct {
	Identity
	hub.Counters

	Channels map[string]ChannelReport `json:"channels"`
	Sources  []follow.Status          `json:"sources"`
}

// sameProcess also compares the start, since containers share their host names and process ids.
func (r Report) sameProcess(other Report) bool {
	return r.Node == other.Node && r.Started.Equal(other.Started)
}

// A ChannelReport is a process's part in one channel.
type ChannelReport struct {
	// Clients counts the open sockets by version.
	Clients map[string]int `json:"clients,omitempty"`
	// Learner is nil unless the process holds the lease.
	Learner *channel.Status `json:"learner,omitempty"`
}
