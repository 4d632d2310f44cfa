package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hashlight/syncd/internal/api"
	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/store"
)

func init() {
	register(statusCommand)
	register(auditCommand)
}

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show a running server's model, versions, clients and sources",
		Example: "  syncd status --server http://127.0.0.1:8787",
		Args:    cobra.NoArgs,
	}
	admin := bindChannelAdmin(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the server's answer as it is")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return admin.send(http.MethodGet, "status", url.Values{}, nil, func(body io.Reader) error {
			if *asJSON {
				_, err := io.Copy(cmd.OutOrStdout(), body)
				return err
			}
			var status api.Status
			if err := json.NewDecoder(body).Decode(&status); err != nil {
				return err
			}
			return printStatus(cmd.OutOrStdout(), &status)
		})
	}
	return cmd
}

func printStatus(out io.Writer, status *api.Status) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(name, format string, args ...any) { fmt.Fprintf(table, name+"\t"+format+"\n", args...) }
	row("channel", "%s (of %s)", status.Channel, strings.Join(status.Channels, ", "))
	row("serving", "%s to %d clients: %d posts, updated %s",
		status.Stable, status.Clients[status.Stable], status.Model.Posts, humanize.Time(status.Model.Updated))
	if status.Canary != "" {
		row("rollout", "%s to %d%%, now %d clients", status.Canary, status.Share, status.Clients[status.Canary])
	}
	if learner := status.Learner; learner == nil {
		row("learner", "none is running")
	} else {
		row("window", "%d posts, %d words, %d tags", learner.Posts, learner.Words, learner.Tags)
		for _, rate := range learner.Accuracy {
			row("hit@3", "%.2f for %s, on %d sampled posts", rate.Rate, rate.Method, rate.Posts)
		}
		if !learner.Checkpoint.IsZero() {
			row("checkpoint", "%s", humanize.Time(learner.Checkpoint))
		}
	}
	for _, version := range status.Versions {
		row(channel.Label(version.Number), "%q, %d posts, pushed %s (%s)", version.Name, version.Posts, humanize.Time(version.Pushed), version.Score)
	}
	row("moderation", "%d tags blocked or merged", len(status.Moderation))
	row("sent", "%s", humanize.Bytes(uint64(status.BytesSent)))
	for _, source := range status.Sources {
		health := "connected"
		if !source.Connected {
			health = fmt.Sprintf("down, %q", source.Error)
		}
		row("source", "%s: %s; %d events", source.Source, health, source.Events)
	}
	for _, node := range status.Nodes {
		row("node", "%s (%s), started %s; %s",
			node.Node, strings.Join(node.Roles, ", "), humanize.Time(node.Started), cmp.Or(node.Storage, "storage is fine"))
	}
	return table.Flush()
}

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "List what admins have done on a running server, newest first",
		Example: "  syncd audit -n 20",
		Args:    cobra.NoArgs,
	}
	admin, limit := bindAdmin(cmd), count(100)
	cmd.Flags().VarP(&limit, "number", "n", "how many actions to list")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var log struct{ Actions []store.Action }
		if err := admin.get("audit", url.Values{"limit": {limit.String()}}, &log); err != nil {
			return err
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, action := range log.Actions {
			if action.Failed {
				action.Name += " (failed)"
			}
			fmt.Fprintf(table, "%s\t%s\t%q\t%s\t%q\n", action.Time.Format(time.RFC3339), action.From, action.Channel, action.Name, action.Outcome)
		}
		return table.Flush()
	}
	return cmd
}
