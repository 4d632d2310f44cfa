package source_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"hashlight/shared/text"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/source"
)

type members = map[string]any

// A layout writes posts in one format.
type layout struct {
	file              string
	open, join, close string
	record            func(source.Post) []byte
}

func asJSON(record func(source.Post) any) func(source.Post) []byte {
	return func(post source.Post) []byte {
		encoded, _ := json.Marshal(record(post), json.Deterministic(true))
		return encoded
	}
}

func asRow(separator rune) func(source.Post) []byte {
	return func(post source.Post) []byte {
		var row bytes.Buffer
		w := csv.NewWriter(&row)
		w.Comma = separator
		_ = w.WriteAll([][]string{{post.ID, post.Time.Format(time.DateTime), post.Author, post.Text}})
		return row.Bytes()
	}
}

func eachTag(post source.Post, entity func(tag string) members) (entities []members) {
	for _, tag := range post.Tags {
		entities = append(entities, entity(tag))
	}
	return entities
}

func plainRecord(p source.Post) any {
	return members{"id": p.ID, "time": p.Time, "author": p.Author, "text": p.Text}
}

func tweet(p source.Post) any {
	return members{
		"id_str": p.ID, "created_at": p.Time.Format(time.RubyDate), "full_text": p.Text, "user": members{"screen_name": p.Author},
		"entities": members{"hashtags": eachTag(p, func(tag string) members { return members{"text": tag} })},
	}
}

func markup(p source.Post) string {
	content := strings.NewReplacer("&", "&amp;", "<", "&lt;").Replace(p.Text)
	for _, tag := range p.Tags {
		content = strings.Replace(content, "#"+tag, `<a href="https://m.example/tags/`+tag+`" class="mention hashtag">#<span>`+tag+`</span></a>`, 1)
	}
	return "<p>" + content + "</p>"
}

func mastodonStatus(p source.Post) any {
	return members{
		"id": p.ID, "created_at": p.Time, "visibility": "public", "content": markup(p), "account": members{"acct": p.Author},
		"tags": eachTag(p, func(tag string) members { return members{"name": strings.ToLower(tag)} }),
	}
}

func activity(p source.Post) any {
	return members{"type": "Create", "actor": p.Author, "object": members{
		"id": p.ID, "published": p.Time, "to": []string{"as:Public"}, "content": markup(p),
		"tag": eachTag(p, func(tag string) members { return members{"type": "Hashtag", "name": "#" + tag} }),
	}}
}

func jetstreamFrame(p source.Post) any {
	facets := eachTag(p, func(tag string) members {
		start := strings.Index(p.Text, "#"+tag)
		return members{
			"index":    members{"byteStart": start, "byteEnd": start + 1 + len(tag)},
			"features": []members{{"$type": "app.bsky.richtext.facet#tag", "tag": tag}},
		}
	})
	return members{"did": p.Author, "time_us": p.Time.UnixMicro(), "kind": "commit", "commit": members{
		"operation": "create", "collection": source.BlueskyPosts, "rkey": p.ID,
		"record": members{"text": p.Text, "createdAt": p.Time, "facets": facets},
	}}
}

var layouts = []layout{
	{"posts.jsonl", "", "\n", "", asJSON(plainRecord)},
	{"posts.jsonl.gz", "", "\n", "", asJSON(plainRecord)},
	{"posts.jsonl.zst", "", "\n", "", asJSON(plainRecord)},
	{"array.json", "[", ",", "]", asJSON(plainRecord)},
	{"posts.csv", "id,time,author,text\n", "", "", asRow(',')},
	{"posts.tsv", "id\ttime\tauthor\ttext\n", "", "", asRow('\t')},
	{"posts.txt", "", "\n", "", func(p source.Post) []byte { return []byte(strings.Join(strings.Fields(p.Text), " ")) }},
	{"x-api.jsonl", "", "\n", "", asJSON(tweet)},
	{"x-archive.zip", "window.YTD.tweets.part0 = [", ",", "]", asJSON(func(p source.Post) any { return members{"tweet": tweet(p)} })},
	{"statuses.jsonl", "", "\n", "", asJSON(mastodonStatus)},
	{"outbox.json", `{"orderedItems":[`, ",", "]}", asJSON(activity)},
	{"jetstream.jsonl", "", "\n", "", asJSON(jetstreamFrame)},
}

// write returns the file's path, and its size before packing.
func (l layout) write(b *testing.B, posts []source.Post) (path string, size int) {
	records := make([][]byte, len(posts))
	for i, post := range posts {
		records[i] = l.record(post)
	}
	content := fmt.Appendf(nil, "%s%s%s", l.open, bytes.Join(records, []byte(l.join)), l.close)
	var packed bytes.Buffer
	var out io.Writer = &packed
	finish := func() error { return nil }
	switch filepath.Ext(l.file) {
	case ".gz":
		w := gzip.NewWriter(out)
		out, finish = w, w.Close
	case ".zst":
		w, _ := zstd.NewWriter(out)
		out, finish = w, w.Close
	case ".zip":
		w := zip.NewWriter(out)
		out, _ = w.Create("data/tweets.js")
		finish = w.Close
	}
	path = filepath.Join(b.TempDir(), l.file)
	if _, err := out.Write(content); err != nil || finish() != nil || os.WriteFile(path, packed.Bytes(), 0o600) != nil {
		b.Fatal("cannot write", path)
	}
	return path, len(content)
}

// BenchmarkRead gives each format's speed in unpacked bytes, for the same posts.
func BenchmarkRead(b *testing.B) {
	posts := benchmark.Posts(b, "congress.jsonl.gz")
	posts = slices.Clone(posts[len(posts)-50_000:])
	for _, l := range layouts {
		b.Run(l.file, func(b *testing.B) {
			path, size := l.write(b, posts)
			b.SetBytes(int64(size))
			runtime.GC()
			for b.Loop() {
				summary, err := source.Read(b.Context(), []string{path}, source.Options{}, func(source.Post) error { return nil })
				if err != nil || summary.Posts != len(posts) {
					b.Fatal(summary, err)
				}
			}
			b.ReportMetric(float64(b.N*len(posts))/b.Elapsed().Seconds(), "posts/s")
		})
	}
}

// BenchmarkReadAndTokenize goes from a file of JSON Lines to each post's words and tags.
func BenchmarkReadAndTokenize(b *testing.B) {
	for _, corpus := range []string{"congress", "everyday", "languages"} {
		b.Run(corpus, func(b *testing.B) {
			path, _ := layouts[0].write(b, benchmark.Posts(b, corpus+".jsonl.gz"))
			read := func(yield func(source.Post) error) error {
				_, err := source.Read(b.Context(), []string{path}, source.Options{}, yield)
				return err
			}
			posts := 0
			runtime.GC()
			for b.Loop() {
				err := source.Prepare(b.Context(), read, func(post source.Post) []string { return text.Words(post.Text) }, func([]string) error {
					posts++
					return nil
				})
				if err != nil {
					b.Fatal(err)
				}
			}
			benchmark.AtLeast(b, float64(posts)/b.Elapsed().Seconds(), 200_000, "posts/s")
		})
	}
}

// BenchmarkRefuse reports the slowest refusal of an input past a limit, and the one that takes most memory.
func BenchmarkRefuse(b *testing.B) {
	refusals := source.Refusals(b)
	var slowest time.Duration
	var largest uint64
	for b.Loop() {
		for _, refuse := range refusals {
			took, grew := measure(refuse)
			slowest, largest = max(slowest, took), max(largest, grew)
		}
	}
	benchmark.AtMost(b, slowest.Seconds(), 1, "s")
	benchmark.AtMost(b, float64(largest>>20), 256, "heap-MiB")
}

// measure samples the heap, garbage and all, while a function runs.
func measure(run func()) (took time.Duration, grew uint64) {
	heap := func() uint64 {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	before, started, done := heap(), time.Now(), make(chan struct{})
	go func() {
		defer close(done)
		run()
	}()
	for peak := before; ; peak = max(peak, heap()) {
		select {
		case <-done:
			return time.Since(started), max(peak, heap()) - before
		case <-time.After(time.Millisecond):
		}
	}
}
