package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/edge"
	"hashlight/syncd/internal/language"
	"hashlight/syncd/internal/store"
)

// ErrNoChannel means that a name is of no channel.
var ErrNoChannel = errors.New("there is no such channel")

// A Channel is a node's part in one channel.
type Channel struct {
	*store.Channel
	Runner *channel.Runner // nil without the learner's role
	Mirror *edge.Mirror    // nil without the edge's role
}

// Suggest answers from the whole window if this process has it, and otherwise as a client would.
func (c *Channel) Suggest(request suggest.Request) (suggest.Result, error) {
	if c.Runner != nil {
		if result, answered, err := c.Runner.Suggest(request); answered {
			return result, err
		}
	}
	return c.Mirror.Suggest(request)
}

// Channels returns the channels, for reading.
func (n *Node) Channels() []*Channel { return *n.channels.Load() }

// Names lists the channels' names.
func (n *Node) Names() (names []string) {
	for _, c := range n.Channels() {
		names = append(names, c.Name)
	}
	return names
}

func (n *Node) find(name string) *Channel {
	channels := n.Channels()
	if at := slices.IndexFunc(channels, func(c *Channel) bool { return c.Name == name }); at >= 0 {
		return channels[at]
	}
	return nil
}

// Channel returns a channel that exists; "" is the default one.
func (n *Node) Channel(ctx context.Context, name string) (*Channel, error) {
	name = cmp.Or(name, channel.Default)
	if n.find(name) == nil {
		if err := n.discover(ctx); err != nil {
			return nil, err
		}
	}
	if c := n.find(name); c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("%w: %.40q", ErrNoChannel, name)
}

// Make returns a channel, and makes it if it is new.
func (n *Node) Make(ctx context.Context, name string) (*Channel, error) {
	name = cmp.Or(name, channel.Default)
	n.opening.Lock()
	defer n.opening.Unlock()
	if c := n.find(name); c != nil {
		return c, nil
	}
	if err := n.rest.ctx.Err(); err != nil {
		return nil, err
	}
	stored, err := n.Store.Channel(ctx, name)
	if err != nil {
		return nil, err
	}
	c := &Channel{Channel: stored}
	if n.Has(Learner) {
		c.Runner = channel.NewRunner(n.Store, stored, n.config.Channel)
		n.rest.Go(func() { c.Runner.Run(n.rest.ctx, n.failed(Learner, name)) })
	}
	if n.Has(Edge) {
		c.Mirror = edge.NewMirror(stored, n.Hub.Channel(name))
		n.rest.Go(func() { c.Mirror.Run(n.rest.ctx, n.failed(Edge, name)) })
	}
	n.channels.Store(new(append(slices.Clone(n.Channels()), c)))
	return c, nil
}

func (n *Node) discover(ctx context.Context) error {
	names, err := n.Store.Channels(ctx)
	for _, name := range names {
		if err == nil && n.find(name) == nil {
			_, err = n.Make(ctx, name)
		}
	}
	return err
}

func (n *Node) watchChannels() {
	ctx, offered := n.rest.ctx, 0
	err := n.Store.WatchChannels(ctx, func() {
		if err := n.discover(ctx); err != nil && ctx.Err() == nil {
			n.config.Log.Warn("cannot look for new channels", "error", err)
		}
		// A client that came before its language had any posts was given another one.
		if sizes := n.languageSizes(); len(sizes) > offered {
			offered = len(sizes)
			n.Hub.Resettle()
		}
	})
	if err != nil {
		n.config.Log.Error("cannot watch for new channels", "error", err)
	}
}

// ByLanguage reports whether Pick has anything to decide.
func (n *Node) ByLanguage() bool { return n.config.Languages > 0 }

// Pick returns the channel for a client that names none, by a list of languages as in Accept-Language.
func (n *Node) Pick(languages string, allowed func(channel string) bool) string {
	sizes := n.languageSizes()
	for name := range sizes {
		if !allowed(name) {
			delete(sizes, name)
		}
	}
	return cmp.Or(language.Pick(languages, sizes), channel.Default)
}

func (n *Node) languageSizes() map[string]int {
	if !n.ByLanguage() || !n.Has(Edge) {
		return nil
	}
	sizes := map[string]int{}
	for _, c := range n.Channels() {
		if ledger := c.Mirror.Ledger(); ledger != nil && !ledger.Starter {
			if posts := c.Mirror.Describe().Posts; posts > 0 {
				sizes[c.Name] = posts
			}
		}
	}
	return sizes
}
