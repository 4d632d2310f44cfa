package eval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/replay"
	"hashlight/syncd/internal/source"
)

const labelPrefix = "__label__"

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// A contender is trained once, on all but the last posts, and is asked about those on one core.
type contender struct {
	tally                   Tally
	training, query, weight float64 // s, µs and MB
}

func (c *contender) report(b *testing.B, name string) {
	b.ReportMetric(c.tally.Metrics().Hit3, name+"-hit@3")
	b.ReportMetric(c.training, name+"-s-training")
	b.ReportMetric(c.query, name+"-µs/query")
	b.ReportMetric(c.weight, name+"-MB")
}

func BenchmarkFastText(b *testing.B) {
	if _, err := exec.LookPath("fasttext"); err != nil {
		b.Skip("no fasttext on the PATH: apt-get install fasttext")
	}
	var entries []learn.Entry
	add := Distinct(func(entry learn.Entry) error {
		entries = append(entries, entry)
		return nil
	})
	for _, post := range benchmark.Posts(b, "congress.jsonl.gz") {
		must(b, add(learn.Prepare(post)))
	}
	earlier, tested := entries[:len(entries)-DefaultTested], entries[len(entries)-DefaultTested:]
	ours, theirs := runOurs(b, earlier, tested), runFastText(b, earlier, tested)
	ours.report(b, "ours")
	theirs.report(b, "fastText")
	benchmark.AtLeast(b, theirs.training/ours.training, 3, "training-fastText/ours")
}

// runOurs starts from JSON Lines, where fastText is handed words.
func runOurs(b *testing.B, earlier, tested []learn.Entry) (c contender) {
	var lines bytes.Buffer
	for _, entry := range earlier {
		must(b, json.NewEncoder(&lines).Encode(map[string]string{"author": fmt.Sprint(entry.Author), "text": entry.Text}))
	}
	model, began := replay.New(replay.Config{}), time.Now()
	must(b, source.Prepare(b.Context(), func(yield func(source.Post) error) error {
		_, err := source.ReadFrom(b.Context(), "posts.jsonl", &lines, source.Options{}, yield)
		return err
	}, learn.Prepare, func(entry learn.Entry) error {
		model.Learn(entry)
		return nil
	}))
	c.training, began = time.Since(began).Seconds(), time.Now()
	for _, entry := range tested {
		result, err := model.Suggest(learn.PlainLesson(&entry).Request, 0)
		must(b, err)
		c.tally.Add(result.Suggestions, entry.Tags)
	}
	c.query = time.Since(began).Seconds() * 1e6 / float64(len(tested))
	c.weight = float64(len(model.Learner.Checkpoint())) / 1e6
	return c
}

func runFastText(b *testing.B, earlier, tested []learn.Entry) (c contender) {
	var examples, drafts strings.Builder
	for _, entry := range earlier {
		for _, tag := range entry.Tags {
			examples.WriteString(labelPrefix + text.Identity(tag) + " ")
		}
		examples.WriteString(strings.Join(entry.Words, " ") + "\n")
	}
	for _, entry := range tested {
		drafts.WriteString(strings.Join(entry.Words, " ") + "\n")
	}
	path := filepath.Join(b.TempDir(), "posts")
	must(b, os.WriteFile(path, []byte(examples.String()), 0o600))
	run := func(stdin string, args ...string) (stdout string, seconds float64) {
		cmd, began := exec.CommandContext(b.Context(), "fasttext", args...), time.Now()
		cmd.Stdin = strings.NewReader(stdin)
		output, err := cmd.Output()
		must(b, err)
		return string(output), time.Since(began).Seconds()
	}
	_, c.training = run("", "supervised", "-input", path, "-output", path, "-thread", "2",
		"-loss", "hs", "-dim", "100", "-lr", "0.5", "-minCount", "2", "-epoch", "25")
	_, loading := run("", "predict", path+".bin", "-", "3")
	answers, seconds := run(drafts.String(), "predict", path+".bin", "-", "3")
	c.query = (seconds - loading) * 1e6 / float64(len(tested))
	for i, line := range strings.Split(answers, "\n")[:len(tested)] {
		var offered []suggest.Suggestion
		for label := range strings.FieldsSeq(line) {
			offered = append(offered, suggest.Suggestion{Tag: strings.TrimPrefix(label, labelPrefix)})
		}
		c.tally.Add(offered, tested[i].Tags)
	}
	saved, err := os.Stat(path + ".bin")
	must(b, err)
	c.weight = float64(saved.Size()) / 1e6
	return c
}
