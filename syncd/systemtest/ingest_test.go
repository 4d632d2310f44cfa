//go:build unix

package systemtest

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/servertest"
	"hashlight/syncd/internal/source"
)

const batchPosts = 1000

func writeLine(lines io.Writer, id int, post source.Post) error {
	return json.NewEncoder(lines).Encode(struct {
		Op     string    `json:"op"`
		ID     string    `json:"id"`
		Time   time.Time `json:"time,omitzero"`
		Author string    `json:"author,omitzero"`
		Text   string    `json:"text"`
	}{"learn", fmt.Sprint(id), post.Time, post.Author, post.Text})
}

// congress returns that many posts in batches of JSON Lines. Past its end the corpus comes again, under new ids.
func congress(b *testing.B, count int) (batches []string) {
	posts := benchmark.Posts(b, "congress.jsonl.gz")
	for first := 0; first < count; first += batchPosts {
		var lines strings.Builder
		for i := first; i < first+batchPosts; i++ {
			check(b, writeLine(&lines, i, posts[i%len(posts)]))
		}
		batches = append(batches, lines.String())
	}
	return batches
}

// ingest keeps four requests under way. An answer comes when its posts are on disk and learned.
func ingest(s *server, batches []string) {
	var sending errgroup.Group
	sending.SetLimit(4)
	for _, batch := range batches {
		sending.Go(func() error { return servertest.Want("stored", s.tryAdmin("POST /v1/posts", batch), true) })
	}
	check(s.TB, sending.Wait())
}

// BenchmarkIngest sets POST /v1/posts beside reading and learning the same lines with no server, log or publisher.
func BenchmarkIngest(b *testing.B) {
	const posts = 350_000
	batches, s := congress(b, posts), serve(b)
	began := time.Now()
	ingest(s, batches)
	durable, learned := posts/time.Since(began).Seconds(), s.status().Learner.Posts
	s.end(syscall.SIGKILL)

	learner, lines := learn.New(learn.Config{}), strings.NewReader(strings.Join(batches, ""))
	began = time.Now()
	check(b, source.Prepare(b.Context(), func(yield func(source.Post) error) error {
		_, err := source.ReadFrom(b.Context(), "posts.jsonl", lines, source.Options{}, yield)
		return err
	}, learn.Prepare, func(entry learn.Entry) error {
		learner.Learn(entry)
		return nil
	}))
	inMemory := posts / time.Since(began).Seconds()
	servertest.Equal(b, "posts learned", learned, learner.Len())
	b.ReportMetric(inMemory, "in-memory-posts/s")
	benchmark.AtLeast(b, durable, min(50_000, inMemory/2), "durable-posts/s")
}

// BenchmarkRoutes times each route, and a restart, as one server's window grows.
func BenchmarkRoutes(b *testing.B) {
	const spare = 30 // batches, for the routes that take posts
	batches, s, sent := congress(b, 1_010_000+3*spare*batchPosts), serve(b), 0
	take := func(count int) []string {
		sent += count
		return batches[sent-count : sent]
	}
	for _, size := range []int{2, 350, 1010} {
		ingest(s, take(size-min(sent, size)))
		b.Run(fmt.Sprintf("%dk", size), func(b *testing.B) {
			s.TB = b
			timeRoutes(b, s, take)
			ingest(s, take(10)) // a tail of the log to replay
			s.end(syscall.SIGKILL)
			began := time.Now()
			s.start()
			s.awaitReady()
			s.Admin("POST /v1/suggest", draft)
			benchmark.AtMost(b, time.Since(began).Seconds(), 5, "s/restart")
			servertest.Eventually(b, func() error { return servertest.Want("learning", s.Metric(isLeader), 1) })
			b.ReportMetric(time.Since(began).Seconds(), "s/learning-again")
			b.ReportMetric(float64(s.status().Learner.Posts), "posts")
			b.ReportMetric(s.Metric("process_resident_memory_bytes")/1e6, "MB-resident")
			b.ReportMetric(folderBytes(s.data)/1e6, "MB-disk")
		})
		s.TB = b
	}
}

const draft = `{"text":"Proud to vote today for clean energy jobs and lower costs for families"}`

// timeRoutes reports the median of a few calls, in an order that leaves the learned model being served.
func timeRoutes(b *testing.B, s *server, take func(batches int) []string) {
	var answer string
	same := func(body string) func() string { return func() string { return body } }
	lastAnswer, newBatch := func() string { return answer }, func() string { return take(1)[0] }
	for _, route := range []struct {
		line  string
		body  func() string
		calls int
	}{
		{"GET /healthz", same(""), 101}, {"GET /readyz", same(""), 101}, {"GET /metrics", same(""), 21},
		{"GET /v1/channels", same(""), 101}, {"POST /v1/suggest", same(draft), 101},
		{"POST /v1/posts", newBatch, 5}, {"POST /v1/posts/delete", same(`{"ids":["1"]}`), 5}, {"POST /v1/admin/upload", newBatch, 3},
		{"GET /v1/admin/status", same(""), 21}, {"GET /v1/admin/history", same(""), 21}, {"GET /v1/admin/audit", same(""), 21},
		{"GET /v1/admin/trending", same(""), 5}, {"GET /v1/admin/classes", same(""), 3}, {"GET /v1/admin/related?tag=covid19", same(""), 5},
		{"GET /v1/admin/topics", same(""), 5},
		{"POST /v1/admin/try", same(draft), 21}, {"POST /v1/admin/moderation", same(`{"tags":["spam"]}`), 5},
		{"GET /v1/snapshot", same(""), 11}, {"POST /v1/admin/push?share=10", lastAnswer, 1},
		{"POST /v1/admin/rollout", same(`{"share":100}`), 1}, {"POST /v1/admin/rollback", same(""), 1},
		{"POST /v1/admin/checkpoint", same(""), 1}, {"POST /v1/admin/backup", same(""), 1}, {"POST /v1/admin/restore", lastAnswer, 1},
	} {
		times := make([]time.Duration, route.calls)
		for i := range times {
			body, began := route.body(), time.Now()
			answer = s.Admin(route.line, body)
			times[i] = time.Since(began)
		}
		slices.Sort(times)
		name, _, _ := strings.Cut(route.line[strings.LastIndex(route.line, "/")+1:], "?")
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "ms/"+name)
	}
}
