package source

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"
)

type excess struct{ name, file, content, complaint string }

// excesses are inputs past each limit that is quick to reach.
func excesses() []excess {
	long := strings.Repeat("a", MaxTextBytes+1)
	return []excess{
		{"post", "a.txt", long, "a post may have 128 KiB"},
		{"id", "a.jsonl", `{"text":"a","id":"` + long[:maxFieldBytes+1] + `"}`, "an id, author, language or label"},
		{"tags", "a.csv", "text,tags\na," + strings.Repeat("#b", maxListedTags+1), "may list 1000 tags"},
		{"members", "a.jsonl", `{` + strings.Repeat(`"a":1,`, maxMembers+1) + `"text":"a"}`, "1000 members"},
		{"nesting", "a.json", `[{"a":` + strings.Repeat("[", 20_000), "exceeded max depth"},
		{"zip in zip", "a.zip", zipped(map[string]string{"b.zip": zipped(map[string]string{"a.txt": "a"})}), "not text"},
		{"nested lists", "a.json", strings.Repeat(`{"data":`, 9) + "1" + strings.Repeat("}", 9), "nested over 4 deep"},
		{"open quote", "a.csv", "id,text\n1,\"" + strings.Repeat(long, 10), "a row may have 1 MiB"},
		{"packed line", "a.zst", zstded(strings.Repeat(long, 60)), "200 times its size"},
	}
}

// costlyExcesses take minutes under the race detector, so only the benchmark has them.
func costlyExcesses() []excess {
	const good = `{"text":"fine"}` + "\n"
	long := strings.Repeat("a", MaxRecordBytes+2*bufferBytes)
	bomb := strings.Repeat(`{"text":"a"}`+"\n", 1<<20)
	return []excess{
		{"line", "a.jsonl", good + long + "\n" + good, "a.jsonl:2: too long: a line or record may have 16 MiB"},
		{"element", "a.json", `[{"text":"` + long + `"}]`, "a line or record may have 16 MiB"},
		{"row", "a.csv", "id,text\n" + strings.Repeat(",", 2*maxRowBytes), "a row may have 1 MiB"},
		{"post JSON", "a.jsonl", blueskyFrame("a", "create", "1", `{"facets":[`+strings.Repeat("{},", maxPostJSONBytes/3)+`{}]}`), "JSON of one post"},
		{"listed posts", "a.json", `{"posts":[` + strings.Repeat(`"a",`, maxPostsPerRecord) + `"a"]}`, "may list 200000 posts"},
		{"gzip", "a.jsonl.gz", gzipped(bomb), "200 times its size"},
		{"zstd", "a.jsonl.zst", zstded(bomb), "200 times its size"},
		{"zip", "a.zip", zipped(map[string]string{"a.jsonl": bomb}), "200 times its size"},
		{"endless line", "a.txt", strings.Repeat(long, maxSkippedLineBytes/MaxRecordBytes) + "\nnever read", "a.txt:1: too long"},
	}
}

// wantRefused keeps no post, as some inputs have very many before their limit.
func (e excess) wantRefused(t testing.TB) {
	var r result
	r.summary, r.err = ReadFrom(t.Context(), e.file, strings.NewReader(e.content), Options{}, func(post Post) error {
		if post.Text == "never read" {
			t.Errorf("%s: the reading went on", e.name)
		}
		return nil
	})
	r.wantComplaint(t, e.complaint)
}

// Refusals gives the benchmarks, which are in another package, a run of each input.
func Refusals(t testing.TB) (runs []func()) {
	for _, e := range append(excesses(), costlyExcesses()...) {
		runs = append(runs, func() { e.wantRefused(t) })
	}
	return runs
}

func TestInputPastALimitIsRefused(t *testing.T) {
	for _, e := range excesses() {
		t.Run(e.name, func(t *testing.T) { e.wantRefused(t) })
	}
}

func TestAHugeArchiveIsRefusedByItsSize(t *testing.T) {
	for _, name := range []string{"data/tweets.js", outboxFile} {
		var file bytes.Buffer
		w := zip.NewWriter(&file)
		must(w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: maxArchiveBytes + 1}))
		check(w.Close())
		readString(t, "a.zip", file.String(), Options{}).wantComplaint(t, "an archive may take 2 GiB")
	}
}

func TestCallersLimit(t *testing.T) {
	lines := numberedLines(1000)
	for _, content := range []string{lines, gzipped(lines), zipped(map[string]string{"a.jsonl": lines})} {
		if r := readString(t, "a", content, Options{MaxUnpacked: int64(len(lines))}); r.err != nil {
			t.Errorf("at the limit: %v", r.err)
		}
		if r := readString(t, "a", content, Options{MaxUnpacked: int64(len(lines)) - 1}); !errors.Is(r.err, ErrTooLarge) {
			t.Errorf("past the limit: %v", r.err)
		}
	}
}
