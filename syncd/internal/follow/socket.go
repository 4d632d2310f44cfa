package follow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/coder/websocket"
)

// maxFrameBytes is past the largest record of Bluesky, 1 MB, and any status.
const maxFrameBytes = 4 << 20

var errLargeFrame = fmt.Errorf("a frame of over %d MiB", maxFrameBytes>>20)

// A socket is a WebSocket that notices when its server falls silent.
type socket struct {
	session  *session
	conn     *websocket.Conn
	ctx      context.Context
	cancel   context.CancelCauseFunc
	watchdog *time.Timer
}

// dial connects. Where mayIdle, the server's pings show that it is alive; otherwise only frames do.
func (s *session) dial(ctx context.Context, address, token string, mayIdle bool) (*socket, error) {
	k := &socket{session: s}
	k.ctx, k.cancel = context.WithCancelCause(ctx)
	k.watchdog = time.AfterFunc(s.pace.silence, func() { k.cancel(fmt.Errorf("the server was silent for %v", s.pace.silence)) })
	conn, response, err := websocket.Dial(k.ctx, address, &websocket.DialOptions{ //nolint:bodyclose // Dial does
		HTTPClient:      client,
		HTTPHeader:      headers(token),
		CompressionMode: websocket.CompressionContextTakeover,
		OnPingReceived: func(context.Context, []byte) bool {
			if mayIdle {
				k.watchdog.Reset(s.pace.silence)
			}
			return true
		},
	})
	k.watchdog.Stop()
	if err != nil {
		if err = k.explain(err); response != nil && response.StatusCode != http.StatusSwitchingProtocols {
			err = responseError(response)
		}
		k.cancel(nil)
		return nil, err
	}
	conn.SetReadLimit(-1) // the library would hang up, and resuming would bring the same frame again
	k.conn = conn
	return k, nil
}

// each calls take with every frame. The time that take needs does not count as silence.
func (k *socket) each(take func(frame []byte) error) error {
	for {
		k.watchdog.Reset(k.session.pace.silence)
		frame, err := k.next()
		k.watchdog.Stop()
		switch {
		case errors.Is(err, errLargeFrame):
			k.session.skip(err)
		case err != nil:
			return k.explain(err)
		default:
			if err := take(frame); err != nil {
				return err
			}
		}
	}
}

func (k *socket) next() ([]byte, error) {
	_, message, err := k.conn.Reader(k.ctx)
	if err != nil {
		return nil, err
	}
	frame, err := io.ReadAll(io.LimitReader(message, maxFrameBytes+1))
	if err == nil && len(frame) > maxFrameBytes {
		if _, err = io.Copy(io.Discard, message); err == nil {
			err = errLargeFrame
		}
	}
	return frame, err
}

func (k *socket) explain(err error) error {
	if cause := context.Cause(k.ctx); cause != nil {
		return cause
	}
	return err
}

func (k *socket) close() {
	k.cancel(nil)
	_ = k.conn.CloseNow() // it is usually broken already
}
