package follow

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// toot is a public status. Later members override earlier ones.
func toot(id int, text string, members ...string) string {
	usual := fmt.Sprintf(`"id":"%d","visibility":"public","content":"<p>%s</p>","account":{"acct":"ana","indexable":true}`, id, text)
	return "{" + strings.Join(append([]string{usual}, members...), ",") + "}"
}

func streamed(event, payload string) string {
	return fmt.Sprintf(`{"stream":["public"],"event":%q,"payload":%q}`, event, payload)
}

// A timeline answers Mastodon's calls for the public timeline and for statuses by id.
type timeline struct {
	mu       sync.Mutex
	statuses map[int]string
}

func newTimeline(posts int) *timeline {
	l := &timeline{statuses: map[int]string{}}
	l.post(1, posts)
	return l
}

func (l *timeline) post(from, to int) {
	l.change(func(statuses map[int]string) {
		for id := from; id <= to; id++ {
			statuses[id] = toot(id, "#tag")
		}
	})
}

func (l *timeline) change(change func(statuses map[int]string)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(l.statuses)
}

func (l *timeline) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	query, ids := r.URL.Query(), slices.Sorted(maps.Keys(l.statuses))
	limit, _ := strconv.Atoi(query.Get("limit"))
	after, _ := strconv.Atoi(query.Get("min_id"))
	switch limit = min(limit, 40); {
	case r.URL.Path == "/api/v1/statuses" && len(query["id[]"]) <= 20:
		ids = slices.DeleteFunc(ids, func(id int) bool { return !slices.Contains(query["id[]"], strconv.Itoa(id)) })
	case r.URL.Path != "/api/v1/timelines/public":
		http.NotFound(w, r)
		return
	case query.Has("min_id"):
		ids = slices.DeleteFunc(ids, func(id int) bool { return id <= after })
		ids = ids[:min(limit, len(ids))]
	default:
		ids = ids[max(0, len(ids)-limit):]
	}
	var page []string
	for _, id := range slices.Backward(ids) {
		page = append(page, l.statuses[id])
	}
	fmt.Fprintf(w, "[%s]", strings.Join(page, ","))
}

func (r *run) wantToots(from, to int) {
	r.t.Helper()
	for id := from; id <= to; id++ {
		r.want(fmt.Sprintf("+%d #tag", id))
	}
}

func answering(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

func TestPollingLeavesNoGapThroughFaults(t *testing.T) {
	posts := newTimeline(50)
	r := start(t, newFollower(t, serve(t, inTurn(
		posts.ServeHTTP,
		failing(http.StatusInternalServerError),
		answering("<html>down for maintenance"),
		answering("["+toot(999, "cut off")),
		failing(http.StatusTooManyRequests),
		posts.ServeHTTP,
	)), ""), "")
	r.wantToots(11, 50)
	posts.post(51, 175) // over three pages, and the ids gain a digit
	r.wantToots(51, 175)
}

func TestPollingResumesAndSkipsWhatMustNotBeLearned(t *testing.T) {
	posts := newTimeline(10)
	for i, member := range []string{
		`"visibility":"unlisted"`, `"reblog":{}`, `"account":{"bot":true}`, `"account":{"indexable":false}`, `"account":{"noindex":true}`,
	} {
		posts.statuses[4+i] = toot(4+i, "#no", member)
	}
	address := serve(t, posts.ServeHTTP)
	f := newFollower(t, address, "")
	last := start(t, f, "2").want("+3 #tag", "+9 #tag", "+10 #tag")
	host := strings.TrimPrefix(address, "http://")
	if last.Cursor != "10" || last.Post.ID != host+"/10" || last.Post.Author != "ana@"+host || f.Status().Skipped != 5 {
		t.Errorf("got %+v and %+v", last, f.Status())
	}
}

func TestPollingKeepsToTheRateLimit(t *testing.T) {
	const gap = 30 * time.Millisecond
	posts, times := newTimeline(200), make(chan time.Time, 1000)
	var reset time.Time
	usedUp := func(w http.ResponseWriter, r *http.Request) {
		reset = time.Now().Add(5 * gap)
		w.Header()["Date"] = nil
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", reset.Format(time.RFC3339Nano))
		posts.ServeHTTP(w, r)
	}
	answer := inTurn(posts.ServeHTTP, usedUp, posts.ServeHTTP)
	f := newFollower(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		arrived := time.Now()
		answer(w, r)
		times <- arrived
	}), "")
	f.pace.request = gap
	start(t, f, "1")
	if first, second, third := <-times, <-times, <-times; second.Sub(first) < gap || third.Before(reset) {
		t.Errorf("requests after %v and %v", second.Sub(first), third.Sub(second))
	}
}

func TestPollingNoticesEditsAndDeletions(t *testing.T) {
	posts := newTimeline(30)
	changed := sync.OnceFunc(func() {
		posts.change(func(statuses map[int]string) {
			statuses[2] = toot(2, "#mended")
			statuses[3] = toot(3, "#tag", `"account":{"indexable":false}`)
			delete(statuses, 25)
		})
	})
	f := newFollower(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		posts.ServeHTTP(w, r)
		changed()
	}), "")
	f.pace.rechecks = []time.Duration{0}
	r := start(t, f, "")
	r.wantToots(1, 30)
	r.want("~2 #mended", "-3", "-25")
}

func TestAServerThatCannotBeAskedAgainLosesNoPost(t *testing.T) {
	posts, refused := newTimeline(1), make(chan bool, 10)
	f := newFollower(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/api/v1/statuses" {
			posts.ServeHTTP(w, r)
			return
		}
		http.NotFound(w, r)
		refused <- true
	}), "")
	f.pace.rechecks = []time.Duration{0}
	r := start(t, f, "")
	<-refused
	posts.post(2, 2)
	r.wantToots(1, 2)
}

func TestAServerThatWantsATokenSaysSo(t *testing.T) {
	address := serve(t, failing(http.StatusUnauthorized))
	for _, token := range []string{"", "expired"} {
		start(t, newFollower(t, address, token), "").wantError("token with read:statuses")
	}
}

// streamingFollower follows a server that streams from another host, as large ones do.
func streamingFollower(t *testing.T, rest, socket http.HandlerFunc) *Follower {
	streaming := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() != "/api/v1/streaming?stream=public" || r.Header.Get("Authorization") != "Bearer secret" {
			t.Errorf("asked for %s with %v", r.URL, r.Header)
		}
		socket(w, r)
	})
	routes := http.NewServeMux()
	routes.Handle("/", rest)
	routes.Handle("/api/v2/instance", answering(`{"configuration":{"urls":{"streaming":"`+strings.Replace(streaming, "http", "ws", 1)+`"}}}`))
	return newFollower(t, serve(t, routes.ServeHTTP), "secret")
}

func TestStreaming(t *testing.T) {
	f := streamingFollower(t, http.NotFound, inTurn(
		sending(hangUp,
			streamed("update", toot(1, "typo")),
			streamed("update", toot(1, "typo")),
			streamed("update", toot(2, "beep", `"account":{"bot":true}`)),
			streamed("update", "{cut"),
			streamed("announcement", "{}"),
			streamed("status.update", toot(1, "mended")),
		),
		sending(staySilent,
			streamed("status.update", toot(1, "mended", `"account":{"indexable":false}`)),
			streamed("delete", "7"),
		),
	))
	start(t, f, "").want("+1 typo", "~1 mended", "-1", "-7")
}

func TestStreamingFillsItsGaps(t *testing.T) {
	posts := newTimeline(1)
	f := streamingFollower(t, posts.ServeHTTP, inTurn(
		sending(func(context.Context, *websocket.Conn) { posts.post(2, 100) }, streamed("update", toot(1, "#tag"))),
		func(w http.ResponseWriter, r *http.Request) {
			posts.post(101, 102) // while the client connects
			sending(staySilent, streamed("update", toot(102, "#tag")), streamed("update", toot(103, "#tag")))(w, r)
		},
	))
	start(t, f, "").wantToots(1, 103)
}

func TestStreamingNoticesTheEditsAndDeletionsOfAGap(t *testing.T) {
	posts := newTimeline(3)
	changeAndHangUp := func(context.Context, *websocket.Conn) {
		posts.change(func(statuses map[int]string) {
			delete(statuses, 1)
			statuses[3] = toot(3, "#mended")
		})
	}
	update := func(id int) string { return streamed("update", toot(id, "#tag")) }
	f := streamingFollower(t, posts.ServeHTTP, inTurn(
		sending(changeAndHangUp, update(1), update(2), update(3)),
		sending(staySilent, update(4), update(5)),
	))
	start(t, f, "").want("+1 #tag", "+2 #tag", "+3 #tag", "+4 #tag", "~3 #mended", "-1", "+5 #tag")
}

func TestPingsKeepAnIdleStreamAndSilenceEndsIt(t *testing.T) {
	const silence = 500 * time.Millisecond
	idle := func(ctx context.Context, conn *websocket.Conn) {
		for range 15 {
			time.Sleep(silence / 10)
			_ = conn.Ping(ctx)
		}
		_ = conn.Write(ctx, websocket.MessageText, []byte(streamed("delete", "1")))
		<-ctx.Done()
	}
	f := streamingFollower(t, http.NotFound, inTurn(sending(idle), sending(staySilent, streamed("delete", "2"))))
	f.pace.silence = silence
	start(t, f, "").want("-1", "-2")
}

func TestATokenIsNotStreamedInTheClear(t *testing.T) {
	f := newFollower(t, serve(t, answering(`{"configuration":{"urls":{"streaming":"ftp://streaming.invalid"}}}`)), "secret")
	start(t, f, "").wantError("would not be safe")
}
