package follow

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A version writes the frames of one protocol. Event n happens n seconds after the first.
type version struct{ path, filter string }

var (
	v1 = version{jetstreamV1Path, "wantedCollections"}
	v2 = version{jetstreamV2Path, "collections"}
)

func timeOf(n int) time.Time { return time.Unix(1_790_000_000+int64(n), 0).UTC() }

func (v version) frame(n int, kind, members string) string {
	if v == v1 {
		return fmt.Sprintf(`{"did":"did:plc:ana","time_us":%d,"kind":%q,%[2]q:{%s}}`, timeOf(n).UnixMicro(), kind, members)
	}
	if kind != "commit" {
		members = fmt.Sprintf("%q:{%s}", kind, members)
	}
	return fmt.Sprintf(`{"$type":"message","payload":{"$type":"network.bsky.jetstream.subscribeEvents#%s","seq":%d,"did":"did:plc:ana","time":%q,%s}}`,
		kind, n, timeOf(n).Format(time.RFC3339Nano), members)
}

// post takes its record key from the first letter of its text.
func (v version) post(n int, operation, text string) string {
	return v.frame(n, "commit", fmt.Sprintf(`"operation":%q,"collection":"app.bsky.feed.post","rkey":%q,"record":{"text":%q}`, operation, text[:1], text))
}

func eachVersion(t *testing.T, test func(t *testing.T, v version)) {
	t.Run("v1", func(t *testing.T) { test(t, v1) })
	t.Run("v2", func(t *testing.T) { test(t, v2) })
}

func TestJetstreamEvents(t *testing.T) {
	eachVersion(t, func(t *testing.T, v version) {
		f := newFollower(t, serve(t, sending(staySilent,
			`{"$type":"message","payload":{"$type":"network.bsky.jetstream.subscribeEvents#info","name":"OutdatedCursor"}}`,
			v.post(1, "create", "a typo"),
			v.frame(2, "commit", `"operation":"create","collection":"app.bsky.feed.like","rkey":"x","record":{}`),
			v.frame(3, "identity", `"handle":"ana.example"`),
			`{"did":"cut of`,
			v.post(4, "create", "z"+strings.Repeat(" ", maxFrameBytes)),
			v.post(5, "update", "a mended"),
			v.post(6, "delete", "a"),
			v.frame(7, "account", `"active":true`),
			v.frame(8, "account", `"active":false,"status":"takendown"`),
		))+v.path, "")
		last := start(t, f, "").want("+a a typo", "~a a mended", "-a", "closed did:plc:ana")
		if s := f.Status(); last.Cursor != fmt.Sprint(timeOf(8).UnixMicro()) || !s.Connected || s.Events != 4 || s.Skipped != 2 || s.Reconnects != 0 {
			t.Errorf("cursor %s, status %+v", last.Cursor, s)
		}
	})
}

// replaying serves posts a to z from the cursor on, inclusive, but only so many on one connection.
func (v version) replaying(t *testing.T, most int, end ending, last ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if r.URL.Path != v.path || query.Get(v.filter) != "app.bsky.feed.post" || len(query) > 2 || r.Header.Get("Authorization") != "" {
			t.Errorf("asked for %s with %v", r.URL, r.Header)
		}
		cursor, _ := strconv.ParseInt(query.Get("cursor"), 10, 64)
		var frames []string
		for n := range 26 {
			if timeOf(n).UnixMicro() >= cursor && len(frames) < most {
				frames = append(frames, v.post(n, "create", string(rune('a'+n))))
			}
		}
		sending(end, append(frames, last...)...)(w, r)
	}
}

func TestJetstreamGivesEachPostOnceThroughFaults(t *testing.T) {
	eachVersion(t, func(t *testing.T, v version) {
		f := newFollower(t, serve(t, inTurn(
			failing(http.StatusServiceUnavailable),
			v.replaying(t, 8, hangUp),
			failing(http.StatusNotFound), // a proxy, while the server restarts
			failing(http.StatusTooManyRequests),
			v.replaying(t, 10, staySilent, `{"$type":"error","error":"ConsumerTooSlow"}`),
			func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			v.replaying(t, 3, hangUp), // nothing new
			v.replaying(t, 26, staySilent),
		))+v.path, "a Mastodon server's token")
		r := start(t, f, "")
		for letter := 'a'; letter <= 'z'; letter++ {
			r.want(fmt.Sprintf("+%c %[1]c", letter))
		}
	})
}

func TestJetstreamResumesJustBeforeItsCursor(t *testing.T) {
	f := newFollower(t, serve(t, v2.replaying(t, 26, staySilent))+v2.path, "")
	cursor := fmt.Sprint(timeOf(20).UnixMicro())
	if first := start(t, f, cursor).want("+p p"); first.Cursor != cursor {
		t.Errorf("the cursor went back to %s", first.Cursor)
	}
}

func TestASilentJetstreamIsLeft(t *testing.T) {
	f := newFollower(t, serve(t, inTurn(
		func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, // not even a handshake
		v1.replaying(t, 1, staySilent),
		v1.replaying(t, 2, staySilent),
	))+v1.path, "")
	f.pace.silence = 200 * time.Millisecond
	start(t, f, "").want("+a a", "+b b")
}

func TestAWrongAddressFailsAtOnce(t *testing.T) {
	start(t, newFollower(t, serve(t, failing(http.StatusNotFound))+v1.path, ""), "").wantError("404 Not Found")
}
