package source

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

type excess struct{ name, file, content, complaint string }

// excesses are inputs past each limit.
func excesses() []excess {
	const good = `{"text":"fine"}` + "\n"
	long := strings.Repeat("a", MaxRecordBytes+2*bufferBytes)
	bomb := strings.Repeat(`{"text":"a"}`+"\n", 1<<20)
	return []excess{
		{"line", "a.jsonl", good + long + "\n" + good, "a.jsonl:2: too long: a line or record may have 16 MiB"},
		{"element", "a.json", `[{"text":"` + long + `"}]`, "a line or record may have 16 MiB"},
		{"row", "a.csv", "id,text\n" + strings.Repeat(",", 2*maxRowBytes), "a row may have 1 MiB"},
		{"post", "a.txt", long[:MaxTextBytes+1], "a post may have 128 KiB"},
		{"id", "a.jsonl", `{"text":"a","id":"` + long[:maxFieldBytes+1] + `"}`, "an id, author, language or label"},
		{"tags", "a.csv", "text,tags\na," + strings.Repeat("#b", maxListedTags+1), "may list 1000 tags"},
		{"members", "a.jsonl", `{` + strings.Repeat(`"a":1,`, maxMembers+1) + `"text":"a"}`, "1000 members"},
		{"post JSON", "a.jsonl", blueskyFrame("a", "create", "1", `{"facets":[`+strings.Repeat("{},", maxPostJSONBytes/3)+`{}]}`), "JSON of one post"},
		{"nesting", "a.json", `[{"a":` + strings.Repeat("[", 1<<20), "exceeded max depth"},
		{"nested lists", "a.json", strings.Repeat(`{"data":`, 9000) + "1" + strings.Repeat("}", 9000), "nested over 4 deep"},
		{"listed posts", "a.json", `{"posts":[` + strings.Repeat(`"a",`, maxPostsPerRecord) + `"a"]}`, "may list 200000 posts"},
		{"gzip", "a.jsonl.gz", gzipped(bomb), "200 times its size"},
		{"zstd", "a.jsonl.zst", zstded(bomb), "200 times its size"},
		{"zip", "a.zip", zipped(map[string]string{"a.jsonl": bomb}), "200 times its size"},
		{"zip in zip", "a.zip", zipped(map[string]string{"b.zip": zipped(map[string]string{"a.txt": "a"})}), "not text"},
	}
}

// refuse keeps no post, as some inputs have millions before their limit.
func (e excess) refuse(t testing.TB) (r result) {
	r.summary, r.err = ReadFrom(t.Context(), e.file, strings.NewReader(e.content), Options{}, func(Post) error { return nil })
	return r
}

// Refusals gives the benchmarks, which are in another package, a run of each input.
func Refusals(t testing.TB) map[string]func() {
	runs := map[string]func(){}
	for _, e := range excesses() {
		runs[e.name] = func() { e.refuse(t) }
	}
	return runs
}

func TestInputPastALimitIsRefused(t *testing.T) {
	for _, e := range excesses() {
		t.Run(e.name, func(t *testing.T) { e.refuse(t).wantComplaint(t, e.complaint) })
	}
}

type endlessLine struct{}

func (endlessLine) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte("a"), len(p))), nil
}

func TestALineWithNoEnd(t *testing.T) {
	if _, err := ReadFrom(t.Context(), "a", endlessLine{}, Options{}, func(Post) error { return nil }); !errors.Is(err, TooLong) {
		t.Errorf("got %v", err)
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
