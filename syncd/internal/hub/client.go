package hub

import (
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// leastCompressed is the size below which deflate makes a delta longer.
	leastCompressed = 128
	// farewellTime is how long a dismissed client has to take its last frame and hang up.
	farewellTime = 5 * time.Second
)

// A client is one socket. It has a goroutine that reads, and one that writes only while there is
// something to write.
type client struct {
	Visitor
	conn *websocket.Conn
	lane *lane

	writing atomic.Bool
	sent    atomic.Pointer[frame]
	// farewell, once set, is sent in place of the lane's frames, and then the socket is closed.
	farewell atomic.Pointer[frame]
}

// deliver writes what is due, unless another goroutine is doing so. After a failure or a farewell it
// leaves writing set, so that nothing follows.
func (c *client) deliver() {
	for (c.sent.Load().next.Load() != nil || c.farewell.Load() != nil) && c.writing.CompareAndSwap(false, true) {
		if farewell := c.farewell.Load(); farewell != nil {
			c.hangUp(farewell)
			return
		}
		if due := c.sent.Load().next.Load(); due != nil {
			if !c.write(due) {
				return
			}
			c.sent.Store(due)
		}
		c.writing.Store(false)
	}
}

func (c *client) write(f *frame) bool {
	c.conn.EnableWriteCompression(f.size >= leastCompressed)
	if c.conn.WritePreparedMessage(f.message) != nil {
		c.close()
		return false
	}
	c.lane.hub.bytesSent.Add(int64(f.size))
	return true
}

// dismiss ends the connection after a last frame, which may be empty.
func (c *client) dismiss(farewell *frame) {
	if c.farewell.CompareAndSwap(nil, farewell) {
		_ = c.conn.NetConn().SetReadDeadline(time.Now().Add(farewellTime)) // It fails only once closed.
		go c.deliver()
	}
}

func (c *client) hangUp(farewell *frame) {
	if farewell.message == nil || c.write(farewell) {
		c.sayClosed(websocket.CloseGoingAway, "")
	}
}

func (c *client) sayClosed(code int, reason string) {
	message := websocket.FormatCloseMessage(code, reason)
	if c.conn.WriteControl(websocket.CloseMessage, message, time.Now().Add(farewellTime)) != nil {
		c.close()
	}
}

// listen answers pings until the socket closes. The protocol has no message from the client.
func (c *client) listen() {
	if _, _, err := c.conn.NextReader(); err == nil {
		c.sayClosed(websocket.ClosePolicyViolation, "this socket only sends")
	}
	c.close()
	c.lane.remove(c)
	c.lane.hub.seats.free(c.Address)
}

func (c *client) close() { _ = c.conn.Close() } // A second close is the only failure.
