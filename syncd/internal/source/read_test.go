package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// A result is all that a reading gave.
type result struct {
	posts   []Post
	summary Summary
	err     error
}

func (r *result) collect(post Post) error {
	r.posts = append(r.posts, post)
	return nil
}

func readString(t testing.TB, name, content string, options Options) (r result) {
	r.summary, r.err = ReadFrom(t.Context(), name, strings.NewReader(content), options, r.collect)
	return r
}

func readPaths(t testing.TB, paths ...string) (r result) {
	r.summary, r.err = Read(t.Context(), paths, Options{}, r.collect)
	return r
}

// wantPosts compares posts written as "id|text|tag,tag".
func (r result) wantPosts(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, post := range r.posts {
		got = append(got, post.ID+"|"+post.Text+"|"+strings.Join(post.Tags, ","))
	}
	if r.err != nil || !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q\nerror %v, summary %v %q", got, want, r.err, r.summary, r.summary.Problems)
	}
}

func (r result) wantSkipped(t *testing.T, want map[Reason]int) {
	t.Helper()
	if !maps.Equal(r.summary.Skipped, want) {
		t.Errorf("skipped %v, want %v", r.summary.Skipped, want)
	}
}

// wantComplaint looks in the error and in the reports of bad lines.
func (r result) wantComplaint(t testing.TB, want string) {
	t.Helper()
	if got := fmt.Sprint(r.err, r.summary.Problems); !strings.Contains(got, want) {
		t.Errorf("got %.300s, want %q", got, want)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func packed(content string, packer func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := packer(&out)
	must(io.WriteString(w, content))
	check(w.Close())
	return out.String()
}

func gzipped(content string) string {
	return packed(content, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func zstded(content string) string {
	return packed(content, func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) })
}

func zipped(files map[string]string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range files {
		must(io.WriteString(must(w.Create(name)), content))
	}
	check(w.Close())
	return out.String()
}

func tarred(files map[string]string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for name, content := range files {
		check(w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
		must(io.WriteString(w, content))
	}
	check(w.Close())
	return out.String()
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func numberedLines(n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, `{"id":%d,"text":"post %d #tag"}`+"\n", i, i)
	}
	return lines.String()
}

func TestEveryWrappingGivesTheSamePosts(t *testing.T) {
	const lines = `{"id":"1","text":"one #a"}` + "\n" + `{"id":2,"text":"two"}` + "\n"
	const array = `[{"id":"1","text":"one #a"},{"id":2,"text":"two"}]`
	for name, content := range map[string]string{
		"lines":            lines,
		"CR":               strings.ReplaceAll(lines, "\n", "\r"),
		"BOM":              "\ufeff" + lines,
		"joined files":     strings.ReplaceAll(lines, "{", "\ufeff{"),
		"padded text":      strings.ReplaceAll(lines, "two", " two "),
		"array":            array,
		"indented objects": strings.ReplaceAll(lines, `,"`, ",\n \""),
		"wrapped array":    `{"count":2,"posts":` + array + `}`,
		"gzip":             gzipped(lines),
		"two gzip members": gzipped(lines[:10]) + gzipped(lines[10:]),
		"zstd":             zstded(array),
		"zip":              zipped(map[string]string{"a/posts.jsonl.gz": gzipped(lines), "__MACOSX/a/._posts.json": "\x00", "README.txt": "Hi"}),
		"table":            "id,text\n1,one #a\n2,two\n",
	} {
		t.Run(name, func(t *testing.T) {
			readString(t, "input", content, Options{}).wantPosts(t, "1|one #a|a", "2|two|")
			readPaths(t, filepath.Join(folderOf(t, map[string]string{"input": content}), "input")).wantPosts(t, "1|one #a|a", "2|two|")
		})
	}
}

func TestPlainText(t *testing.T) {
	readString(t, "posts.txt", "[VIDEO] Time, and a post #a\r\n\r\n  \"Tom\" &amp; Jerry \r\nRT @x: no", Options{}).
		wantPosts(t, "|[VIDEO] Time, and a post #a|a", `|"Tom" & Jerry|`)
}

func TestMembers(t *testing.T) {
	r := readString(t, "", `{"Tweet_ID":1377650090978992134,"Body":"hi #GoLang","user":{"name":"Ana","username":"ana"},`+
		`"timestamp":1700000000000,"langs":["pt","en"],"label":3,"tags":["golang","extra"],"sensitive":true}`, Options{})
	r.wantPosts(t, "1377650090978992134|hi #GoLang|GoLang,extra")
	if p := r.posts[0]; p.Author != "ana" || p.Time.Unix() != 1700000000 || p.Lang != "pt" || p.Label != "3" || !p.Sensitive {
		t.Errorf("got %+v", p)
	}
	readString(t, "", `{"text":"title","Nachricht":"hallo"}`, Options{Columns: Columns{Text: "nachricht"}}).wantPosts(t, "|hallo|")
}

func TestBadLinesAreReportedAndTheRestIsRead(t *testing.T) {
	r := readString(t, "posts", strings.Join([]string{
		`garbage`,
		`{"id":"1","text":"kept"}`,
		``,
		`{"id":"2","text":"cut of`,
		`{"id":"1","text":"again"}`,
		`{"id":"3","words":"other name"}`,
		`{"id":"4","text":""}`,
		`{"id":"5","text":"RT @a: b"}`,
		`{"id":"6","text":"secret","visibility":"private"}`,
		"{\"id\":\"7\",\"text\":\"caf\xe9\"}",
		`{"id":"8","text":"half an emoji \ud83d"}`,
	}, "\n"), Options{})
	r.wantPosts(t, "1|kept|", "8|half an emoji \ufffd|")
	r.wantSkipped(t, map[Reason]int{Malformed: 4, Repeat: 1, NoText: 1, Repost: 1, NotPublic: 1})
	for _, want := range []string{"posts:1: not a JSON object", "posts:4: invalid JSON", `posts:6: no member "text" among "id, words"`, "posts:10: not UTF-8"} {
		r.wantComplaint(t, want)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	whole := gzipped(numberedLines(5000))
	for _, c := range []struct{ name, content, want string }{
		{"empty.jsonl", " \n", "empty.jsonl: no posts: it is empty"},
		{"retweets.txt", "RT @a: b", "no posts: skipped 1 (retweet or boost: 1)"},
		{"broken.json", "[\n{\"text\":\"a\"},\n{\"text\":}\n]", "broken.json:3: invalid JSON"},
		{"titled.json", "// saved today\n{\n\"tags\": [\n\"no post\"\n]}", "titled.json:1: invalid JSON"},
		{"cut.json", "[\n{\"text\":\"a\"},\n", "invalid JSON: unexpected EOF"},
		{"cut.jsonl.gz", whole[:len(whole)/2], "cut.jsonl.gz: cannot unpack it"},
		{"cut.zip", zipped(map[string]string{"a.txt": "a"})[:40], "damaged zip"},
		{"photos.zip", zipped(map[string]string{"a.jpg": "a"}), "no X or Mastodon archive"},
		{"book.xlsx", zipped(map[string]string{"[Content_Types].xml": ""}), "save it as CSV"},
		{"photo.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00", "not text"},
		{"wide.txt", "h\x00i\x00\n\x00", "--encoding utf-16le"},
		{"page.txt", "<!DOCTYPE html><p>Log in", "a web page"},
		{"like.js", `window.YTD.like.part0 = []`, `holds "like"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := readString(t, c.name, c.content, Options{})
			if r.wantComplaint(t, c.want); r.err == nil {
				t.Error("no error")
			}
		})
	}
}

func TestFolder(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"b.CSV": "text\nsecond", "a/z.txt": "first", "c.json": `{"text":"RT @a: b"}`,
		".hidden.txt": "no", ".git/x.txt": "no", "LICENSE.txt": "no", "photo.jpg": "no",
	})
	readPaths(t, dir).wantPosts(t, "|first|", "|second|")
}

func TestOneFailingPathLosesNoOther(t *testing.T) {
	dir := folderOf(t, map[string]string{"empty.txt": "", "full.jsonl": numberedLines(2)})
	empty, full := filepath.Join(dir, "empty.txt"), filepath.Join(dir, "full.jsonl")
	if r := readPaths(t, empty, full); !errors.Is(r.err, ErrNoPosts) || len(r.posts) != 2 {
		t.Errorf("got %d posts and %v", len(r.posts), r.err)
	}
	if r := readPaths(t, full, filepath.Join(dir, "typo")); !errors.Is(r.err, os.ErrNotExist) || len(r.posts) != 0 {
		t.Errorf("a missing file should fail before any work: got %d posts and %v", len(r.posts), r.err)
	}
	readPaths(t, full, full).wantPosts(t, "0|post 0 #tag|tag", "1|post 1 #tag|tag")
}

func TestOrderAndProgress(t *testing.T) {
	const count = 20_000
	content := gzipped(numberedLines(count))
	var steps []int64
	options := Options{Progress: func(done, total int64) {
		if steps = append(steps, done); total != int64(len(content)) {
			t.Errorf("total %d", total)
		}
	}}
	read := func(yield func(Post) error) error {
		_, err := Read(t.Context(), []string{folderOf(t, map[string]string{"a.jsonl.gz": content})}, options, yield)
		return err
	}
	next := 0
	err := Prepare(t.Context(), read, func(post Post) string { return post.ID }, func(id string) error {
		if next++; id != fmt.Sprint(next-1) {
			return fmt.Errorf("post %d is %s", next-1, id)
		}
		return nil
	})
	if err != nil || next != count || !slices.IsSorted(steps) || len(steps) < 10 || steps[len(steps)-1] != int64(len(content)) {
		t.Errorf("%d posts, error %v, progress %v", next, err, steps)
	}
}

func TestYieldStopsTheReading(t *testing.T) {
	enough, calls := errors.New("enough"), 0
	dir := folderOf(t, map[string]string{"a.jsonl": numberedLines(5000), "b.txt": "more"})
	_, err := Read(t.Context(), []string{dir, dir}, Options{}, func(Post) error {
		calls++
		return enough
	})
	if !errors.Is(err, enough) || err.Error() != "enough" || calls != 1 {
		t.Errorf("%d calls, error %v", calls, err)
	}
}

func TestCancellingDoesNotWaitForInput(t *testing.T) {
	for name, content := range map[string]string{"at the start": "", "in the middle": numberedLines(10_000)} {
		t.Run(name, func(t *testing.T) {
			in, out := io.Pipe()
			defer out.Close()
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				_, _ = io.WriteString(out, content)
				cancel()
			}()
			if _, err := Read(ctx, []string{Stdin}, Options{Stdin: in}, func(Post) error { return nil }); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAReadErrorIsNeverTakenForTheEnd(t *testing.T) {
	for name, content := range map[string]string{
		"lines": numberedLines(5000),
		"array": "[" + strings.ReplaceAll(numberedLines(5000), "\n", ","),
		"table": "id,text\n" + strings.Repeat(",words\n", 20_000),
		"short": numberedLines(1),
	} {
		in := io.MultiReader(strings.NewReader(content), iotest.ErrReader(io.ErrClosedPipe))
		if _, err := ReadFrom(t.Context(), name, in, Options{}, func(Post) error { return nil }); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestRepeatsForgetOnlyOldIDs(t *testing.T) {
	r := Repeats{Span: 10}
	for i := range 100 {
		if !r.Add(fmt.Sprint(i)) || r.Add(fmt.Sprint(max(0, i-9))) {
			t.Fatalf("wrong at %d", i)
		}
	}
	if !r.Add("0") {
		t.Error("memory grows")
	}
}

func FuzzReadFrom(f *testing.F) {
	for _, seed := range []string{
		numberedLines(2), cleanTable, "a\tb\ntext\t\"time\n\"x\t1/2/03", xTweets, outbox, blueskyCapture, mastodonStatus(`"content":"<p>#a</p>"`),
		`{"data":[{"id":"1","text":"a","entities":{}}],"includes":{"users":[]}}`, gzipped("a"), zipped(map[string]string{"a.txt": "a"}),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		r := readString(t, "input", content, Options{})
		if len(r.posts) != r.summary.Posts || len(r.posts) == 0 && r.err == nil {
			t.Errorf("%d posts, summary %v, error %v", len(r.posts), r.summary, r.err)
		}
		for _, post := range r.posts {
			wantFit(t, post)
		}
	})
}

func wantFit(t *testing.T, post Post) {
	if all := fmt.Sprint(post); post.check() != nil || !utf8.ValidString(all) || slices.Contains(post.Tags, "") {
		t.Errorf("unfit post %q", all)
	}
}
