// Package client keeps a replica of a server's model, as a browser does. Drafts stay in this process.
package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"hashlight/shared/model"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
)

// silence is three missed heartbeats.
const silence = time.Minute

// Options name a model on a server.
type Options struct {
	Server  string
	Channel string
	// Token is the read token of a private server.
	Token string
}

// A Client is safe for concurrent use.
type Client struct {
	options Options
	base    *url.URL

	mutex   sync.Mutex
	replica *replica.Replica
}

// Open returns once it has a model.
func Open(ctx context.Context, options Options) (*Client, error) {
	base, err := url.Parse(options.Server)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("the server's address is %q, and must be like http://127.0.0.1:8787", options.Server)
	}
	c := &Client{options: options, base: base, replica: replica.New()}
	c.replica.Plan()
	if err := c.fetch(ctx); err != nil {
		return nil, fmt.Errorf("cannot get a model from %s: %w", base.Redacted(), err)
	}
	return c, nil
}

// Follow keeps the model fresh until ctx ends. Whatever fails is tried again, and the model stays usable.
func (c *Client) Follow(ctx context.Context) {
	for ctx.Err() == nil {
		var step replica.Step
		c.Read(func(r *replica.Replica) { step = r.Plan() })
		select {
		case <-ctx.Done():
			return
		case <-time.After(step.Wait):
		}
		// The replica has seen what went wrong, and plans accordingly.
		if step.Fetch {
			_ = c.fetch(ctx)
		} else {
			_ = c.listen(ctx, step.Query)
		}
	}
}

// Read calls read with the replica held still.
func (c *Client) Read(read func(*replica.Replica)) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	read(c.replica)
}

// Suggest answers from the replica.
func (c *Client) Suggest(request suggest.Request) (result suggest.Result, err error) {
	c.Read(func(r *replica.Replica) { result, err = r.Suggest(request) })
	return result, err
}

func (c *Client) receive(frame []byte) (err error) {
	c.Read(func(r *replica.Replica) { err = r.Receive(frame) })
	return err
}

func (c *Client) address(path, query string) string {
	address := c.base.JoinPath(path)
	if c.options.Channel != "" {
		query = strings.TrimPrefix(query+"&channel="+url.QueryEscape(c.options.Channel), "&")
	}
	address.RawQuery = query
	return address.String()
}

func (c *Client) header() http.Header {
	if c.options.Token == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + c.options.Token}}
}

func (c *Client) fetch(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address("v1/snapshot", ""), nil)
	if err != nil {
		return err
	}
	request.Header = c.header()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, model.MaxFrameBytes+1))
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %.200q", response.Status, strings.TrimSpace(string(body)))
	}
	return c.receive(body)
}

func (c *Client) listen(ctx context.Context, query string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silence, cancel)
	defer watchdog.Stop()
	//nolint:bodyclose // the library closes the handshake's body itself
	socket, _, err := websocket.Dial(ctx, c.address("v1/sync", query), &websocket.DialOptions{
		HTTPHeader: c.header(), CompressionMode: websocket.CompressionNoContextTakeover,
	})
	if err != nil {
		return err
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(model.MaxFrameBytes)
	for {
		_, frame, err := socket.Read(ctx)
		if err == nil {
			err = c.receive(frame)
		}
		if err != nil {
			return err
		}
		watchdog.Reset(silence)
	}
}
