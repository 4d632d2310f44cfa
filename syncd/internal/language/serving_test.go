package language_test

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/coder/websocket"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/follow"
	"hashlight/syncd/internal/node"
	"hashlight/syncd/internal/source"
)

func startNode(tb testing.TB, config node.Config) *node.Node {
	config.Roles, config.Store.Dir, config.Log = node.Roles, tb.TempDir(), slog.New(slog.DiscardHandler)
	n, err := node.Start(tb.Context(), config)
	if err != nil {
		tb.Fatal(err)
	}
	return n
}

// localJetstream sends what it is given to one follower.
func localJetstream(t *testing.T, frames <-chan string) *follow.Follower {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		for frame := range frames {
			_ = conn.Write(t.Context(), websocket.MessageText, []byte(frame))
		}
	}))
	t.Cleanup(server.Close)
	follower, err := follow.New(server.URL+"/subscribe", follow.Options{Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	return follower
}

func TestAFollowedStreamIsSplitAndWithdrawalsFindTheirChannel(t *testing.T) {
	frames := make(chan string, 100)
	defer close(frames)
	n := startNode(t, node.Config{Languages: 12, Followers: []*follow.Follower{localJetstream(t, frames)}})
	defer n.Close()
	n.Follow()
	// Three authors do the same, since fewer give no tag.
	commit := func(operation, key, text, tag string) {
		for author := range 3 {
			frames <- fmt.Sprintf(`{"did":"did:plc:%d","time_us":%d,"commit":{"operation":%q,"collection":%q,"rkey":%q,"record":{"text":%q,"tags":[%q]}}}`,
				author, time.Now().UnixMicro(), operation, source.BlueskyPosts, key, text, tag)
		}
	}
	await := func(browser, want string) {
		t.Helper()
		var got string
		for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			c, err := n.Channel(t.Context(), n.Pick(browser, func(string) bool { return true }))
			if err != nil {
				t.Fatal(err)
			}
			result, _ := c.Suggest(suggest.Request{Text: "#", Typing: true, Caret: 1})
			var tags []string
			for _, suggestion := range result.Suggestions {
				tags = append(tags, suggestion.Tag)
			}
			if got = fmt.Sprint(c.Name, slices.Sorted(slices.Values(tags))); got == want {
				return
			}
		}
		t.Fatalf("%s: got %s, want %s", browser, got, want)
	}

	const german, japanese = "Heute ist das Wetter wieder richtig schön", "今日はいい天気ですね"
	commit("create", "a", german, "Sonne")
	commit("create", "b", german, "Tippfehler")
	commit("create", "c", japanese, "晴れ")
	commit("create", "d", japanese, "削除")
	await("de-AT,en", "de[Sonne Tippfehler]")
	await("sv,ja", "ja[削除 晴れ]")
	commit("update", "b", japanese, "天気")
	commit("delete", "d", "", "")
	await("de", "de[Sonne]")
	await("ja", "ja[天気 晴れ]")
}

// BenchmarkIngestByLanguage times a server from its first post to its last delta, with one channel and with many.
func BenchmarkIngestByLanguage(b *testing.B) {
	for _, corpus := range []string{"congress", "languages"} {
		b.Run(corpus, func(b *testing.B) {
			const count = 60_000
			posts := benchmark.Posts(b, corpus+".jsonl.gz")
			each := func(yield func(source.Post) error) (err error) {
				for i := 0; i < count && err == nil; i++ {
					post := posts[i*7919%len(posts)] // a prime stride mixes the languages
					if post.ID = fmt.Sprint(i); len(post.Tags) == 0 {
						post.Tags = []string{fmt.Sprint(post.Label, i%50)}
					}
					err = yield(post)
				}
				return err
			}
			rate := func(languages int) float64 {
				n := startNode(b, node.Config{Languages: languages})
				defer n.Close()
				started := time.Now()
				_, err := n.Writer.Import(b.Context(), "", each)
				if err = cmp.Or(err, n.AwaitLearners(b.Context())); err != nil {
					b.Fatal(err)
				}
				return count / time.Since(started).Seconds()
			}
			for b.Loop() {
				plain, split := rate(0), rate(12)
				b.ReportMetric(plain, "one-channel-posts/s")
				benchmark.AtLeast(b, split, plain/2, "by-language-posts/s")
			}
		})
	}
}
