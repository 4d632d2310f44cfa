package servertest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"hashlight/shared/text"
	"hashlight/syncd/internal/source"
)

// A Bluesky is a Jetstream on loopback, which replays its events from a cursor or else from its start.
type Bluesky struct {
	URL string

	mutex  sync.Mutex
	events []event
}

type event struct {
	micros int64
	frame  []byte
}

// NewBluesky serves until the test ends.
func NewBluesky(tb testing.TB) *Bluesky {
	b := new(Bluesky)
	server := httptest.NewServer(b)
	tb.Cleanup(server.Close)
	b.URL = strings.Replace(server.URL, "http", "ws", 1) + "/subscribe"
	return b
}

// Post publishes a post under a key that is the author's own.
func (b *Bluesky) Post(author, key, post string) {
	b.commit(author, map[string]any{"operation": "create", "rkey": key, "record": map[string]any{"text": post, "tags": text.Hashtags(post)}})
}

// Delete withdraws a post.
func (b *Bluesky) Delete(author, key string) {
	b.commit(author, map[string]any{"operation": "delete", "rkey": key})
}

func (b *Bluesky) commit(author string, commit map[string]any) {
	const kept = 20_000
	b.mutex.Lock()
	defer b.mutex.Unlock()
	micros := time.Now().UnixMicro()
	if len(b.events) > 0 {
		micros = max(micros, b.events[len(b.events)-1].micros+1)
	}
	commit["collection"] = source.BlueskyPosts
	// Strings and numbers always encode.
	frame, _ := json.Marshal(map[string]any{"did": "did:plc:" + author, "time_us": micros, "kind": "commit", "commit": commit})
	b.events = append(b.events[max(0, len(b.events)-kept):], event{micros, frame})
}

func (b *Bluesky) since(micros int64) []event {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Clone(b.events[sort.Search(len(b.events), func(i int) bool { return b.events[i].micros >= micros }):])
}

func (b *Bluesky) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	cursor, _ := strconv.ParseInt(r.FormValue("cursor"), 10, 64) // None is the start.
	for ctx := socket.CloseRead(r.Context()); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		for _, e := range b.since(cursor) {
			if cursor = e.micros + 1; socket.Write(ctx, websocket.MessageText, e.frame) != nil {
				return
			}
		}
	}
}
