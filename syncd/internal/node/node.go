// Package node runs one process's roles over one store. A single server is a node with all of them.
package node

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/follow"
	"hashlight/syncd/internal/hub"
	"hashlight/syncd/internal/ingest"
	"hashlight/syncd/internal/language"
	"hashlight/syncd/internal/monitor"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/store"
)

// A Role is a part of the work.
type Role string

// The roles.
const (
	// Worker tokenises posts and appends them to the log.
	Worker Role = "worker"
	// Learner learns each channel whose lease it gets.
	Learner Role = "learner"
	// Edge serves models, pages and the admin routes.
	Edge Role = "edge"
)

// Roles lists all of them.
var Roles = []Role{Worker, Learner, Edge}

// learnerPatience is about what a window of half a million posts takes to load.
const learnerPatience = 2 * time.Second

// ErrOwnPosts keeps the operator's own posts from a server that anyone can read.
var ErrOwnPosts = errors.New("other machines can reach this server, and its model would show them the common words and tags " +
	"of your own posts: set HASHLIGHT_READ_TOKEN, or give --public")

// Config says what a node does.
type Config struct {
	Roles   []Role
	Store   store.Options
	Channel channel.Config
	Hub     hub.Options
	// Followers are learned into the channel FollowInto; "" lets their language or the default decide.
	Followers  []*follow.Follower
	FollowInto string
	// Languages is the most languages that get a channel each. With zero, none does.
	Languages int
	// StreamsOnly refuses everything but followed streams, with ErrOwnPosts.
	StreamsOnly bool
	Release     string
	Log         *slog.Logger
}

// A Node is safe for concurrent use.
type Node struct {
	Store   *store.Store
	Hub     *hub.Hub
	Writer  *ingest.Writer
	Monitor *monitor.Monitor

	config  Config
	started time.Time
	// Sources stop first and then the rest, so that the last checkpoint has all that they wrote.
	sources, rest crew
	// failures holds the first error of a learner or a mirror.
	failures chan error
	hasOwn   atomic.Bool
	// following tells which of the followers this process reads, and does not just stand by for.
	following []atomic.Bool

	opening  sync.Mutex
	channels atomic.Pointer[[]*Channel]
}

// A crew is goroutines that stop together.
type crew struct {
	sync.WaitGroup
	ctx    context.Context
	cancel context.CancelFunc
}

func (c *crew) stop() {
	c.cancel()
	c.Wait()
}

// Start opens the store and sets the roles going. They run until Close; ctx only bounds the start.
func Start(ctx context.Context, config Config) (_ *Node, err error) {
	config.Store.Log, config.Channel.Log = config.Log, config.Log
	n := &Node{
		config: config, started: time.Now().UTC(), failures: make(chan error, 1),
		following: make([]atomic.Bool, len(config.Followers)),
	}
	n.channels.Store(new([]*Channel))
	if n.Hub, err = hub.New(config.Hub); err != nil {
		return nil, err
	}
	if n.Store, err = store.Open(ctx, config.Store); err != nil {
		n.Hub.Close()
		return nil, err
	}
	for _, c := range []*crew{&n.sources, &n.rest} {
		c.ctx, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	}
	if err := n.start(ctx); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

func (n *Node) start(ctx context.Context) (err error) {
	if n.config.StreamsOnly {
		if own, err := n.Store.HasOwnPosts(ctx); err != nil {
			return err
		} else if own {
			return ErrOwnPosts
		}
	}
	if err := n.shareClassifying(); err != nil {
		return err
	}
	if _, err := n.Make(ctx, channel.Default); err != nil {
		return err
	}
	if err := n.discover(ctx); err != nil {
		return err
	}
	var route func(source.Post) string
	if n.config.Languages > 0 {
		route = language.NewRouter(n.config.Languages, n.Names()).Route
	}
	n.Writer = ingest.NewWriter(n.Store, route)
	if n.Monitor, err = monitor.New(n.rest.ctx, n.Store, n.report); err != nil {
		return err
	}
	n.rest.Go(n.watchChannels)
	if n.Has(Edge) {
		n.rest.Go(func() { n.Hub.Run(n.rest.ctx) })
		n.rest.Go(func() { n.Monitor.Run(n.rest.ctx) })
	}
	return nil
}

// Follow begins to read the streams.
func (n *Node) Follow() {
	for i, follower := range n.config.Followers {
		n.sources.Go(func() {
			err := n.Writer.Follow(n.sources.ctx, n.config.FollowInto, follower, n.config.Log, n.following[i].Store)
			if err != nil {
				n.following[i].Store(true) // so that the console shows why
				n.config.Log.Error("gave up a stream", "source", follower.Name(), "error", err)
			}
		})
	}
}

// Has reports whether the node has a role.
func (n *Node) Has(role Role) bool { return slices.Contains(n.config.Roles, role) }

// AdmitOwnPosts must be called before the store is given files, posts, models or backups.
func (n *Node) AdmitOwnPosts(ctx context.Context) error {
	if n.config.StreamsOnly {
		return ErrOwnPosts
	}
	if !n.hasOwn.Load() {
		if err := n.Store.NoteOwnPosts(ctx); err != nil {
			return err
		}
		n.hasOwn.Store(true)
	}
	return nil
}

// Serving returns nil once an edge has the default channel's model. It stays so without the store.
func (n *Node) Serving() error {
	if n.Has(Edge) && !n.find(channel.Default).Mirror.Ready() {
		return hub.ErrNoModel
	}
	return nil
}

// AwaitLearners is for a node that has all roles and shares its store with no other. It returns when every
// channel is learned and served, or with the reason why one cannot be.
func (n *Node) AwaitLearners(ctx context.Context) error {
	return n.await(ctx, func() bool { return true })
}

// AwaitModels is AwaitLearners with little patience for the learners. While they load their windows, clients
// get the models that were published, and new posts wait in the log.
func (n *Node) AwaitModels(ctx context.Context) error {
	began := time.Now()
	return n.await(ctx, func() bool { return time.Since(began) < learnerPatience })
}

func (n *Node) await(ctx context.Context, needLearner func() bool) error {
	for _, c := range n.Channels() {
		for c.Runner.Status() == nil && (needLearner() || !c.Mirror.Ready()) {
			select {
			case err := <-n.failures:
				// On a full disk, what was published can still be served.
				if !errors.Is(err, store.ErrFull) || !needLearner() {
					return err
				}
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(2 * time.Millisecond):
			}
		}
		if err := c.Mirror.CatchUp(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) failed(role Role, name string) func(error) {
	return func(err error) {
		n.config.Log.Warn("starting again from the store", "role", role, "channel", name, "error", err)
		select {
		case n.failures <- fmt.Errorf("channel %s: %w", name, err):
		default:
		}
	}
}

// Close sends the clients away, lets the learners write a last checkpoint, and closes the store.
func (n *Node) Close() {
	n.sources.stop()
	n.opening.Lock()
	n.rest.cancel()
	n.opening.Unlock()
	n.rest.stop()
	n.Hub.Close()
	n.Store.Close()
}
