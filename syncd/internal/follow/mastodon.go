package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hashlight/syncd/internal/source"
)

const pageSize = 40 // the most that a server gives

var (
	errBot          = errors.New("by a bot")
	errNotIndexable = errors.New("by an account that is not indexable")
)

// A mastodon is the public timeline of one server. Its cursor is the newest status id.
type mastodon struct {
	base        url.URL
	local       bool // only the server's own accounts
	token       string
	nextRequest time.Time
	watched     watchList
	streamed    []watchedPost // oldest first
}

func newMastodon(address url.URL, token string) *mastodon {
	local, _ := strconv.ParseBool(address.Query().Get("local"))
	// The address of the live feed's page names the server as well.
	path, page, _ := strings.Cut(address.Path, "/public")
	address.Path, address.RawQuery = path, ""
	return &mastodon{base: address, local: local || page == "/local", token: token, watched: watchList{}}
}

func (m *mastodon) read(ctx context.Context, s *session) error {
	if m.token != "" {
		return m.stream(ctx, s)
	}
	for {
		morePosts, err := m.readPage(ctx, s)
		if err != nil {
			return err
		}
		s.connected()
		moreDue, err := m.recheck(ctx, s)
		if err == nil && !morePosts && !moreDue {
			err = sleep(ctx, s.pace.poll)
		}
		if err != nil {
			return err
		}
	}
}

// stream fills the gap since the cursor by polling, since the socket has no replay. It does so before
// connecting, as the server would not wait long, and again after, so that nothing falls in between.
func (m *mastodon) stream(ctx context.Context, s *session) error {
	address, err := m.streamingAddress(ctx, s)
	if err != nil {
		return err
	}
	if err := m.catchUp(ctx, s); err != nil {
		return err
	}
	socket, err := s.dial(ctx, address, m.token, true)
	if err != nil {
		return err
	}
	defer socket.close()
	if err := m.catchUp(ctx, s); err != nil {
		return err
	}
	s.connected()
	m.doubtStreamed(s.pace)
	return socket.each(func(frame []byte) error {
		event, account, err := source.DecodeMastodonFrame(frame)
		if err := m.take(s, status{event, account, err}); err != nil {
			return err
		}
		return m.recheckBetweenFrames(ctx, s)
	})
}

func (m *mastodon) streamingAddress(ctx context.Context, s *session) (string, error) {
	var instance struct {
		Configuration struct {
			URLs struct {
				Streaming string `json:"streaming"`
			} `json:"urls"`
		} `json:"configuration"`
	}
	// Servers before Mastodon 4.0, and some of other makes, lack this call and stream from their own host.
	if err := m.get(ctx, s, "api/v2/instance", nil, &instance); err != nil && !isRefusal(err) {
		return "", err
	}
	address, err := url.Parse(cmp.Or(instance.Configuration.URLs.Streaming, m.base.String()))
	if err != nil || !isPrivate(address) {
		return "", refusal{fmt.Errorf("the token would not be safe at the streaming address %.200q", instance.Configuration.URLs.Streaming)}
	}
	address = address.JoinPath("api/v1/streaming")
	if address.RawQuery = "stream=public"; m.local {
		address.RawQuery += ":local"
	}
	return address.String(), nil
}

// catchUp lets a refusal pass: a gap is better than no stream.
func (m *mastodon) catchUp(ctx context.Context, s *session) (err error) {
	for full := s.cursor != ""; full && err == nil; {
		full, err = m.readPage(ctx, s)
	}
	if isRefusal(err) {
		s.log.Warn("cannot fetch the posts that were missed", "source", s.Name(), "error", err)
		return nil
	}
	return err
}

// readPage reads the page just after the cursor or, with no cursor, the newest.
func (m *mastodon) readPage(ctx context.Context, s *session) (full bool, err error) {
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	from := s.cursor
	if from != "" {
		query.Set("min_id", from)
	}
	if m.local {
		query.Set("local", "true")
	}
	page, err := m.statuses(ctx, s, "api/v1/timelines/public", query)
	if err != nil {
		return false, err
	}
	for _, status := range page {
		if err := m.take(s, status); err != nil {
			return false, err
		}
	}
	return len(page) >= pageSize && s.cursor != from, nil
}

// A status is what a frame or an element of a page decodes to.
type status struct {
	source.Event
	account source.Account
	err     error
}

// objection is why a status must not be learned from a stream.
func (t status) objection() error {
	switch account := t.account; {
	case t.err != nil:
		return t.err
	case account.Bot:
		return errBot
	case account.NoIndex, account.Indexable != nil && !*account.Indexable:
		return errNotIndexable
	}
	return nil
}

func (m *mastodon) take(s *session, t status) error {
	id, objection := t.Post.ID, t.objection()
	if t.Change == source.Created && id != "" {
		if s.advance(id); !s.seen.Add(id) {
			return nil
		}
	}
	switch {
	case id == "", objection != nil && t.Change == source.Created:
		s.skip(cmp.Or(objection, error(source.Malformed)))
		return nil
	case objection != nil:
		t.Event = source.Event{Change: source.Deleted}
	case t.Change == source.Created:
		m.watch(id, t.Post, s.pace)
	}
	// A server's ids, and the names of its own accounts, mean nothing without its name.
	t.Post.ID = m.base.Host + "/" + id
	if t.Post.Author != "" && !strings.Contains(t.Post.Author, "@") {
		t.Post.Author += "@" + m.base.Host
	}
	return s.emit(t.Event)
}

// statuses gets a list of statuses, and puts them oldest first.
func (m *mastodon) statuses(ctx context.Context, s *session, path string, query url.Values) ([]status, error) {
	var page []jsontext.Value
	if err := m.get(ctx, s, path, query, &page); err != nil {
		return nil, err
	}
	statuses := make([]status, len(page))
	for i, raw := range page {
		statuses[i].Post, statuses[i].account, statuses[i].err = source.DecodeStatus(raw)
	}
	slices.SortFunc(statuses, func(a, b status) int { return source.CompareIDs(a.Post.ID, b.Post.ID) })
	return statuses, nil
}

// get keeps within the server's rate limit.
func (m *mastodon) get(ctx context.Context, s *session, path string, query url.Values, answer any) error {
	if err := sleep(ctx, time.Until(m.nextRequest)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s.pace.silence)
	defer cancel()
	address := m.base.JoinPath(path)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	request.Header = headers(m.token)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	m.nextRequest = time.Now().Add(max(s.pace.request, requestedWait(response)))
	if response.StatusCode != http.StatusOK {
		return responseError(response)
	}
	body := io.LimitReader(response.Body, source.MaxRecordBytes)
	if err := json.UnmarshalRead(body, answer, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)); err != nil {
		return fmt.Errorf("the answer to /%s is not Mastodon's: %w", path, err)
	}
	return nil
}
