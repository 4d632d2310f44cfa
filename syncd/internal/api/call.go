package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hashlight/syncd/internal/backup"
	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/hub"
	"hashlight/syncd/internal/node"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/store"
)

// A call is one request on its way through the guards and a handler.
type call struct {
	*Server
	w     http.ResponseWriter
	r     *http.Request
	route *route
	query url.Values
	from  netip.Addr
	// level is what the request's token opens.
	level Level
}

func (c *call) ctx() context.Context { return c.r.Context() }

// channel returns the channel that the request names.
func (c *call) channel() (*node.Channel, error) {
	return c.node.Channel(c.ctx(), c.query.Get("channel"))
}

// decode takes an empty body for an empty object.
func (c *call) decode(into any, options ...json.Options) error {
	body, err := io.ReadAll(c.r.Body)
	if body = bytes.TrimPrefix(body, []byte("\ufeff")); err == nil && len(bytes.TrimSpace(body)) > 0 {
		err = json.Unmarshal(body, into, options...)
	}
	if err != nil {
		return badRequest(fmt.Errorf("reading the body: %w", err))
	}
	return nil
}

// number returns a parameter that must lie within bounds, or fallback if it is absent.
func (c *call) number(name string, fallback, least, most uint64) (uint64, error) {
	if !c.query.Has(name) {
		return fallback, nil
	}
	number, err := strconv.ParseUint(c.query.Get(name), 10, 64)
	if err != nil || number < least || number > most {
		return 0, refuse(http.StatusBadRequest, "%s must be a whole number from %d to %d", name, least, most)
	}
	return number, nil
}

func (c *call) reply(value any) error { return c.replyWith(http.StatusOK, value) }

func (c *call) replyWith(status int, value any) error {
	body, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), jsontext.EscapeForHTML(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	c.w.Header().Set("Content-Type", "application/json")
	c.w.WriteHeader(status)
	_, _ = c.w.Write(append(body, '\n')) // A client that has gone needs no more.
	return nil
}

// A Failure is the body of every answer to an error.
type Failure struct {
	Error string `json:"error"`
}

func (c *call) fail(err error) (status int) {
	status = statusOf(err)
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = fmt.Errorf("%w; this route takes %d bytes", err, tooLarge.Limit)
	}
	switch status {
	case http.StatusUnauthorized:
		c.w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		c.w.Header().Set("Retry-After", "1")
	case http.StatusInternalServerError:
		c.options.Log.Error("a request failed", "route", c.route.path, "error", err)
	}
	_ = c.replyWith(status, Failure{err.Error()}) // A string always encodes.
	return status
}

// A statusError gives an error the status that it has unless its cause has one.
type statusError struct {
	status int
	error
}

func (e statusError) Unwrap() error { return e.error }

func refuse(status int, format string, args ...any) error {
	return statusError{status, fmt.Errorf(format, args...)}
}

func badRequest(err error) error { return statusError{http.StatusBadRequest, err} }

var statuses = []struct {
	cause  error
	status int
}{
	{store.ErrFull, http.StatusInsufficientStorage},
	{store.ErrUnavailable, http.StatusServiceUnavailable},
	{store.ErrChannel, http.StatusBadRequest},
	{channel.ErrNoLearner, http.StatusServiceUnavailable},
	{hub.ErrNoModel, http.StatusServiceUnavailable},
	{hub.ErrCrowded, http.StatusServiceUnavailable},
	{hub.ErrClosing, http.StatusServiceUnavailable},
	{hub.ErrGreedy, http.StatusTooManyRequests},
	{node.ErrNoChannel, http.StatusNotFound},
	{node.ErrOwnPosts, http.StatusForbidden},
	{source.ErrTooLarge, http.StatusRequestEntityTooLarge},
	{backup.ErrDamaged, http.StatusBadRequest},
	{context.Canceled, http.StatusServiceUnavailable},
	{context.DeadlineExceeded, http.StatusServiceUnavailable},
}

func statusOf(err error) int {
	for _, known := range statuses {
		if errors.Is(err, known.cause) {
			return known.status
		}
	}
	if errors.As(err, new(*http.MaxBytesError)) {
		return http.StatusRequestEntityTooLarge
	}
	if errors.As(err, new(channel.Refusal)) {
		return http.StatusConflict
	}
	if refusal, ok := errors.AsType[statusError](err); ok {
		return refusal.status
	}
	return http.StatusInternalServerError
}
