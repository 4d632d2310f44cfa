package hub

import (
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"hashlight/shared/model"
)

// A frame is one message, ready for any socket. Frames are chained in order, and a client is only
// a pointer into the chain, so no client has a queue and a frame is freed once all have passed it.
type frame struct {
	message *websocket.PreparedMessage
	size    int
	made    time.Time
	next    atomic.Pointer[frame]
}

func newFrame(data []byte) *frame {
	message, _ := websocket.NewPreparedMessage(websocket.BinaryMessage, data) // Only an unknown type fails.
	return &frame{message: message, size: len(data), made: time.Now()}
}

// A lane is one epoch's model and the clients that follow it.
type lane struct {
	hub   *Hub
	state *model.State
	tail  *frame

	clientsMutex sync.Mutex
	clients      map[*client]struct{}
	// list is clients as a slice that is never changed, or nil since one came or went.
	list []*client

	snapshotMutex sync.Mutex
	snapshot      Snapshot
	snapshotBegun time.Time
}

func (l *lane) heartbeat() *frame {
	empty, _ := l.state.Since(l.state.Position())
	return newFrame(empty)
}

func (l *lane) audience() []*client {
	l.clientsMutex.Lock()
	defer l.clientsMutex.Unlock()
	if l.list == nil {
		l.list = slices.AppendSeq(make([]*client, 0, len(l.clients)), maps.Keys(l.clients))
	}
	return l.list
}

func (l *lane) add(c *client) {
	l.clientsMutex.Lock()
	defer l.clientsMutex.Unlock()
	l.clients[c], l.list = struct{}{}, nil
}

func (l *lane) remove(c *client) {
	l.clientsMutex.Lock()
	defer l.clientsMutex.Unlock()
	delete(l.clients, c)
	l.list = nil
}

// broadcast returns at once. The channel must be locked for writing.
func (l *lane) broadcast(f *frame) {
	l.tail.next.Store(f)
	l.tail = f
	audience := l.audience()
	for part := range slices.Chunk(audience, len(audience)/runtime.GOMAXPROCS(0)+1) {
		go relay(part)
	}
}

// relay starts the next client's write before its own, so a write that blocks delays nobody, and
// yet only a few goroutines exist at a time.
func relay(clients []*client) {
	if len(clients) > 1 {
		go relay(clients[1:])
	}
	clients[0].deliver()
}

// dropBehind closes the clients that have not yet taken a frame made before the limit.
func (l *lane) dropBehind(limit time.Time) {
	for _, c := range l.audience() {
		if due := c.sent.Load().next.Load(); due != nil && due.made.Before(limit) {
			l.hub.dropped.Add(1)
			c.close()
		}
	}
}
