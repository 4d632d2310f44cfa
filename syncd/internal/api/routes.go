package api

import (
	"net/http"
	"time"

	"hashlight/shared/model"
	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/node"
)

// A route is one line of the API. Nothing reaches its handler before it has passed the guards.
type route struct {
	method, path string
	level        Level
	role         node.Role // "" for any
	allowed      allowance
	handle       func(*call) error
}

// An allowance bounds a request's body, and the time for it and its answer to travel.
type allowance struct {
	bytes int64
	time  time.Duration
}

var (
	// small fits the longest draft, with every character escaped.
	small    = allowance{1 << 20, 30 * time.Second}
	download = allowance{0, 5 * time.Minute}
	action   = allowance{1 << 20, 3 * time.Minute}
	batch    = allowance{model.MaxFrameBytes, 5 * time.Minute}
	archive  = allowance{4 << 30, 2 * time.Hour}
)

const (
	get, post = http.MethodGet, http.MethodPost
	adminPath = "/v1/admin/"
)

var routes = []route{
	{get, "/", Anyone, node.Edge, download, (*call).page},
	{get, "/healthz", Anyone, "", small, (*call).health},
	{get, "/readyz", Anyone, "", small, (*call).readiness},
	{get, "/metrics", Watcher, "", small, (*call).metrics},

	{get, "/v1/snapshot", Reader, node.Edge, download, (*call).snapshot},
	{get, "/v1/sync", Reader, node.Edge, small, (*call).sync},
	{post, "/v1/suggest", Reader, node.Edge, small, (*call).suggest},
	{get, "/v1/channels", Reader, node.Edge, small, (*call).channels},

	{post, "/v1/posts", Ingester, node.Worker, batch, (*call).posts},
	{post, "/v1/posts/delete", Ingester, node.Worker, small, (*call).deletePosts},

	{post, adminPath + "push", Admin, node.Edge, batch, audited((*call).push)},
	{post, adminPath + "rollout", Admin, node.Edge, action, audited(order(channel.Rollout))},
	{post, adminPath + "rollback", Admin, node.Edge, action, audited(order(channel.Rollback))},
	{post, adminPath + "moderation", Admin, node.Edge, action, audited((*call).moderate)},
	{post, adminPath + "checkpoint", Admin, node.Edge, action, audited(order(channel.Checkpoint))},
	{post, adminPath + "retrain", Admin, node.Edge, action, audited(order(channel.Retrain))},
	{post, adminPath + "upload", Admin, node.Edge, archive, (*call).upload},
	{post, adminPath + "backup", Admin, node.Edge, archive, (*call).backup},
	{post, adminPath + "restore", Admin, node.Edge, archive, audited((*call).restore)},

	{get, adminPath + "status", Admin, node.Edge, small, (*call).status},
	{get, adminPath + "history", Admin, node.Edge, small, (*call).history},
	{get, adminPath + "audit", Admin, node.Edge, small, (*call).auditLog},
	{get, adminPath + "trending", Admin, node.Edge, small, relay(channel.Inspect)},
	{get, adminPath + "topics", Admin, node.Edge, small, relay(channel.Topics)},
	{get, adminPath + "classes", Admin, node.Edge, small, relay(channel.Classes)},
	{get, adminPath + "related", Admin, node.Edge, small, (*call).related},
	{post, adminPath + "try", Admin, node.Edge, small, relay(channel.Try)},
}
