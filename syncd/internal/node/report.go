package node

import (
	"fmt"
	"os"

	"hashlight/syncd/internal/monitor"
)

func (n *Node) report() monitor.Report {
	host, _ := os.Hostname() // The process's id and start still tell it apart.
	report := monitor.Report{
		Identity: monitor.Identity{Node: fmt.Sprintf("%s-%d", host, os.Getpid()), Release: n.config.Release, Started: n.started},
		Counters: n.Hub.Counters(), Channels: map[string]monitor.ChannelReport{},
	}
	for _, role := range n.config.Roles {
		report.Roles = append(report.Roles, string(role))
	}
	if err := n.Store.Room(); err != nil {
		report.Storage = err.Error()
	}
	for _, c := range n.Channels() {
		report.Channels[c.Name] = c.report()
	}
	for i, follower := range n.config.Followers {
		if n.following[i].Load() {
			report.Sources = append(report.Sources, follower.Status())
		}
	}
	return report
}

func (c *Channel) report() (report monitor.ChannelReport) {
	if c.Runner != nil {
		report.Learner = c.Runner.Status()
	}
	if c.Mirror != nil && c.Mirror.Ledger() != nil {
		report.Clients = map[string]int{}
		for epoch, clients := range c.Mirror.Clients() {
			report.Clients[c.Mirror.Ledger().Label(epoch)] += clients
		}
	}
	return report
}
