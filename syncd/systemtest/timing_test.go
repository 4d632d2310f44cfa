//go:build linux

package systemtest

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hashlight/shared/posttest"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/source"
)

// linesFile writes JSON Lines that `stream` learns, and that the other commands read as posts.
func linesFile(b *testing.B, count int, post func(i int) source.Post) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "posts.jsonl"))
	check(b, err)
	lines := bufio.NewWriter(file)
	for i := range count {
		check(b, writeLine(lines, i, post(i)))
	}
	check(b, lines.Flush())
	check(b, file.Close())
	return file.Name()
}

// timeCommand reports a run's seconds and its peak of resident memory.
func timeCommand(b *testing.B, name, stdinPath string, args ...string) {
	b.Run(name, func(b *testing.B) {
		stdin, err := os.Open(stdinPath)
		check(b, err)
		defer stdin.Close()
		var said bytes.Buffer
		// Measured by time(1), since a child's own figure starts from the size of its parent.
		cmd := exec.CommandContext(b.Context(), "time", append([]string{"-f", "\n%M", syncd()}, args...)...)
		cmd.Stdin, cmd.Stderr = stdin, &said
		began := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatalf("%v: %.2000s", err, &said)
		}
		b.ReportMetric(time.Since(began).Seconds(), "s")
		var kibibytes float64
		lines := strings.Fields(said.String())
		_, err = fmt.Sscan(lines[len(lines)-1], &kibibytes)
		check(b, err)
		b.ReportMetric(kibibytes*1024/1e6, "MB")
	})
}

func timeServing(b *testing.B, posts string) {
	b.Run("serve", func(b *testing.B) {
		s, began := newServer(b, posts), time.Now()
		s.start()
		for !strings.Contains(s.output(), "Hashlight is at") && time.Since(began) < 5*time.Minute {
			time.Sleep(5 * time.Millisecond)
		}
		s.Admin("POST /v1/suggest", draft)
		b.ReportMetric(time.Since(began).Seconds(), "s")
		b.ReportMetric(s.Metric("process_resident_memory_bytes")/1e6, "MB")
		s.end(syscall.SIGKILL)
	})
}

// timeMainJob goes from a file to a model, and to a thousand suggestions.
func timeMainJob(b *testing.B, posts string, draft func(i int) string) {
	var drafts strings.Builder
	for i := range 1000 {
		drafts.WriteString(strings.Join(strings.Fields(draft(i)), " ") + "\n")
	}
	model := filepath.Join(b.TempDir(), "model")
	timeCommand(b, "train", os.DevNull, "train", posts, "-o", model)
	timeCommand(b, "suggest", os.DevNull, "suggest", "--model", model, draft(0))
	timeCommand(b, "suggest-1000", write(b, "drafts", drafts.String()), "suggest", "--model", model)
	timeServing(b, posts)
}

// BenchmarkCommands takes the corpus ten times over, under new ids and with new texts, for its largest size.
func BenchmarkCommands(b *testing.B) {
	corpus := benchmark.Posts(b, "congress.jsonl.gz")
	syncd()
	for _, size := range []int{2000, len(corpus), 10 * len(corpus)} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			posts := linesFile(b, size, func(i int) source.Post {
				post := corpus[i%len(corpus)]
				post.Text += fmt.Sprint(" ", i/len(corpus))
				return post
			})
			timeMainJob(b, posts, func(i int) string { return corpus[len(corpus)-1-i].Text })
			timeCommand(b, "read", os.DevNull, "read", posts)
			timeCommand(b, "stream", posts, "stream")
			timeCommand(b, "eval", os.DevNull, "eval", posts)
			timeCommand(b, "topics", os.DevNull, "topics", posts, "--k", "500", "--sweeps", "10")
			timeCommand(b, "classify", os.DevNull, "classify", posts)
			timeCommand(b, "related", os.DevNull, "related", "tcot", posts)
		})
	}
}

// BenchmarkOddInputs are those that nothing was tuned to. All but the Japanese posts are synthetic.
func BenchmarkOddInputs(b *testing.B) {
	japanese, stream := benchmark.Posts(b, "japanese.jsonl.gz"), posttest.New(1)
	syncd()
	for _, input := range []struct {
		name  string
		posts int
		draft func(i int) string
		tag   func(i int) any
	}{
		{"japanese", 100_000, func(i int) string { return japanese[i%len(japanese)].Text }, func(i int) any { return i % 250 }},
		{"one-word-in-all", 350_000, func(int) string { return "everywhere " + stream.Draft() }, func(i int) any { return i % 5000 }},
		{"a-million-tags", 1_000_000, func(int) string { return stream.Draft() }, func(i int) any { return i }},
		{"longest-drafts", 2000, func(int) string {
			var draft strings.Builder
			for draft.Len() < suggest.MaxDraftBytes/5 {
				draft.WriteString(stream.Draft() + ". ")
			}
			return draft.String()
		}, func(i int) any { return i % 50 }},
	} {
		b.Run(input.name, func(b *testing.B) {
			timeMainJob(b, linesFile(b, input.posts, func(i int) source.Post {
				return source.Post{Text: fmt.Sprint(input.draft(i), " #Tag", input.tag(i))}
			}), input.draft)
		})
	}
}
