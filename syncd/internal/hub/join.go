package hub

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"hashlight/shared/model"
)

// Subprotocol is the one that the server picks when a client offers any.
const Subprotocol = "hashlight"

const (
	// aheadTime is how long a client may wait for this server to get where the last one was.
	aheadTime = 2 * time.Second
	// socketBuffer bounds the kernel's memory for a client that has stopped reading.
	socketBuffer = 64 << 10
)

func newUpgrader() websocket.Upgrader {
	return websocket.Upgrader{
		HandshakeTimeout:  10 * time.Second,
		ReadBufferSize:    128, // A control frame is all that may come.
		WriteBufferPool:   &sync.Pool{},
		Subprotocols:      []string{Subprotocol},
		EnableCompression: true,
		CheckOrigin:       func(*http.Request) bool { return true }, // The caller has.
	}
}

// A Visitor is what the hub needs to know of a client.
type Visitor struct {
	Address netip.Addr
	Cohort  int
	// Unsettled is set if the server chose the channel, and might choose another one later.
	Unsettled bool
}

// Join turns a request into a socket that follows the model from a position, and returns at once.
// It has written no response if it returns an error.
func (c *Channel) Join(w http.ResponseWriter, r *http.Request, visitor Visitor, from model.Position) error {
	if c.hub.closing.Load() {
		return ErrClosing
	}
	if err := c.await(r.Context(), from, visitor.Cohort); err != nil {
		return err
	}
	if err := c.hub.seats.take(visitor.Address); err != nil {
		return err
	}
	conn, err := c.hub.upgrader.Upgrade(w, r, nil)
	if err != nil {
		c.hub.seats.free(visitor.Address)
		return nil //nolint:nilerr // Upgrade has answered.
	}
	limitBuffer(conn.NetConn())
	joined := &client{Visitor: visitor, conn: conn}
	joined.writing.Store(true)
	first := c.admit(joined, from)
	// A new goroutine lets go of this one's grown stack, and of the HTTP server's buffers.
	go joined.listen()
	if joined.write(first) {
		joined.writing.Store(false)
		joined.deliver()
	}
	return nil
}

// await holds back a client that comes from a server which was a moment ahead of this one.
func (c *Channel) await(ctx context.Context, from model.Position, cohort int) error {
	ctx, cancel := context.WithTimeout(ctx, aheadTime)
	defer cancel()
	for {
		var at model.Position
		var changed <-chan struct{}
		err := c.Read(cohort, func(state *model.State) { at, changed = state.Position(), c.changed })
		if err != nil || at.Epoch != from.Epoch || at.Seq >= from.Seq {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}

// admit puts a client in its lane, and returns the frame that brings it to its place in the chain.
func (c *Channel) admit(joined *client, from model.Position) *frame {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	joined.lane = c.lane(joined.Cohort)
	bundle := joined.lane.bundle(from)
	joined.sent.Store(bundle.leadsTo)
	joined.lane.add(joined)
	if c.hub.closing.Load() {
		joined.dismiss(&frame{})
	}
	return bundle.frame
}

// A bundle is the merged delta from one position up to a place in a lane's chain.
type bundle struct {
	frame, leadsTo *frame
}

// bundle returns a heartbeat if the client is current, cannot resume, or is better off with a snapshot.
func (l *lane) bundle(from model.Position) *bundle {
	at := l.state.Position()
	if from.Epoch != at.Epoch || from.Seq == 0 || from.Seq >= at.Seq {
		return &bundle{l.heartbeat(), l.tail}
	}
	key := fmt.Sprint(from.Epoch, from.Seq)
	found, _, _ := l.hub.encoding.Do(key, func() (any, error) {
		if cached, ok := l.hub.bundles.Get(key); ok {
			return cached, nil
		}
		l.hub.bundlesEncoded.Add(1)
		made := &bundle{l.heartbeat(), l.tail}
		if delta, _ := l.state.Since(from); len(delta) < leastCompressed || len(delta) < l.state.Size() {
			made.frame = newFrame(delta)
		}
		// The message is kept as it is, and framed with and without compression.
		l.hub.bundles.SetWithTTL(key, made, 3*int64(made.frame.size), bundleTime)
		l.hub.bundles.Wait()
		return made, nil
	})
	return found.(*bundle)
}

func limitBuffer(conn net.Conn) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(socketBuffer) // The default only costs more memory.
	}
}
