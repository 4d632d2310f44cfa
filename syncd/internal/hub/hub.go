// Package hub serves client models: it sends each delta to every socket, catches up clients that
// return, and hands out snapshots. Whatever it sends is encoded and compressed once for all clients.
package hub

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/ristretto/v2"
	"github.com/gorilla/websocket"
	"golang.org/x/sync/singleflight"
)

const (
	// defaultHeartbeat keeps a socket open in an extension's worker, which needs data every 20 s.
	defaultHeartbeat = 15 * time.Second
	bundleCacheBytes = 64 << 20
	// bundleTime is how long a bundle is reused. Those who get an older one also get the deltas since.
	bundleTime = 10 * time.Second
)

// The reasons for which a client is turned away.
var (
	ErrNoModel = errors.New("this channel has no model yet")
	ErrCrowded = errors.New("this server has all the clients that it may take")
	ErrGreedy  = errors.New("this address has all the sockets that it may open")
	ErrClosing = errors.New("this server is shutting down")
)

// Options are a hub's limits.
type Options struct {
	// MaxClients bounds the sockets, and MaxPerAddress, unless zero, those of one address.
	MaxClients, MaxPerAddress int
	// Heartbeat is the time between heartbeats. A client that is two of them behind is dropped.
	Heartbeat time.Duration
}

// Counters are totals since the start.
type Counters struct {
	BytesSent      int64 `json:"bytesSent"`
	BundlesEncoded int64 `json:"bundlesEncoded"`
	Snapshots      int64 `json:"snapshots"`
	Dropped        int64 `json:"dropped"`
}

// A Hub holds what its channels share. It is safe for concurrent use.
type Hub struct {
	options  Options
	upgrader websocket.Upgrader
	bundles  *ristretto.Cache[string, *bundle]
	encoding singleflight.Group

	mutex    sync.Mutex
	channels map[string]*Channel

	closing atomic.Bool
	seats   seats

	bytesSent, bundlesEncoded, snapshots, dropped atomic.Int64
}

// New returns a hub with no channels. Run must be called for it to keep its clients alive.
func New(options Options) (*Hub, error) {
	options.Heartbeat = cmp.Or(options.Heartbeat, defaultHeartbeat)
	bundles, err := ristretto.NewCache(&ristretto.Config[string, *bundle]{
		NumCounters: 100_000, MaxCost: bundleCacheBytes, BufferItems: 64,
	})
	return &Hub{
		options: options, upgrader: newUpgrader(), bundles: bundles, channels: map[string]*Channel{},
		seats: seats{limits: options, byAddress: map[netip.Addr]int{}},
	}, err
}

// Channel returns the named channel, which has no model until it is given one.
func (h *Hub) Channel(name string) *Channel {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.channels[name] == nil {
		h.channels[name] = &Channel{hub: h, lanes: map[uint64]*lane{}, changed: make(chan struct{})}
	}
	return h.channels[name]
}

// Counters returns the totals.
func (h *Hub) Counters() Counters {
	return Counters{h.bytesSent.Load(), h.bundlesEncoded.Load(), h.snapshots.Load(), h.dropped.Load()}
}

// Run sends heartbeats and drops slow clients until ctx ends. It then tells all clients to go, and
// waits briefly for them.
func (h *Hub) Run(ctx context.Context) {
	ticker := time.NewTicker(h.options.Heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			h.eachLane(func(l *lane) {
				l.dropBehind(time.Now().Add(-2 * h.options.Heartbeat))
				l.broadcast(l.heartbeat())
			})
		case <-ctx.Done():
			h.drain()
			return
		}
	}
}

// Resettle has the unsettled clients connect again.
func (h *Hub) Resettle() {
	h.eachLane(func(l *lane) {
		for _, c := range l.audience() {
			if c.Unsettled {
				c.dismiss(&frame{})
			}
		}
	})
}

func (h *Hub) drain() {
	const patience, checks = time.Second, 100
	h.closing.Store(true)
	h.eachLane(func(l *lane) {
		for _, c := range l.audience() {
			c.dismiss(&frame{})
		}
	})
	for i := 0; i < checks && h.seats.count() > 0; i++ {
		time.Sleep(patience / checks)
	}
	h.eachLane(func(l *lane) {
		for _, c := range l.audience() {
			c.close()
		}
	})
}

// Close frees the cache. Nothing may use the hub afterwards.
func (h *Hub) Close() { h.bundles.Close() }

func (h *Hub) eachLane(do func(*lane)) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, channel := range h.channels {
		channel.mutex.Lock()
		for _, l := range channel.lanes {
			do(l)
		}
		channel.mutex.Unlock()
	}
}
