package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hashlight/shared/posttest"
	"hashlight/shared/rank"
	"hashlight/syncd/internal/eval"
)

// madeUpPosts are JSON Lines that `stream` learns, and that the other commands read as posts.
func madeUpPosts(count int) string {
	var lines strings.Builder
	stream := posttest.New(1)
	for i := range count {
		post := stream.Post()
		if i%20 == 0 {
			post = fmt.Sprintf("The ferry leaves at %d #Harbour", i)
		}
		fmt.Fprintf(&lines, `{"op":"learn","id":%d,"author":"a%d","text":%q}`+"\n", i, i%7, post)
	}
	return lines.String()
}

func expect(t *testing.T, stdin, want string, args ...string) {
	t.Helper()
	if out, err := runOnPosts(t, stdin, args...); !strings.Contains(fmt.Sprint(out, err), want) {
		t.Errorf("%v: want %q, got %q, %v", args, want, out, err)
	}
}

func TestTrainThenSuggest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "posts.model")
	expect(t, madeUpPosts(300), "<nil>", "train", "-", "-o", path)
	for _, method := range []string{"ranked", "nb", "knn", "hybrid", "th", "tv"} {
		expect(t, "", "#Harbour\n", "suggest", "--model", path, "--method", method, "-n", "1", "ferry", "leaves")
	}
	expect(t, "\ufeffferry\r\nferry leaves\r\n", "#Harbour\n#Harbour\n", "suggest", "--model", path, "-n", "1")
	expect(t, "", `{"suggestions":[{"tag":"Harbour","score":0.`, "suggest", "--model", path, "--json", "ferry")

	expect(t, `{"text":"no tags"}`, "no post has a hashtag", "train", "-", "-o", path)
	expect(t, "", "#Harbour", "suggest", "--model", path, "ferry")
	file, _ := os.ReadFile(path)
	if err := os.WriteFile(path, file[:len(file)/2], 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, "", "posts.model: the model is cut off", "suggest", "--model", path, "ferry")
}

func TestStreamAnswersEveryQuestionAndSaves(t *testing.T) {
	const question = `{"op":"suggest","text":"ferry leaves","n":1,"author":"a0"}` + "\n"
	path := filepath.Join(t.TempDir(), "stream.model")
	for _, profile := range []string{"server", "client"} {
		input := madeUpPosts(200) + question + "{broken\n" + `{"op":"learn"}` + "\n" + question
		out, err := runOnPosts(t, input, "stream", "--profile", profile, "--save", path)
		lines := strings.Split(strings.TrimSpace(out), "\n")
		if fmt.Sprint(err) != "lines refused: 2" || len(lines) != 3 || lines[0] != lines[2] ||
			!strings.HasPrefix(lines[0], `{"suggestions":[{"tag":"Harbour"`) || !strings.HasPrefix(lines[1], `{"suggestions":[],"error":`) {
			t.Errorf("%s: got %s%v", profile, out, err)
		}
		if again, _ := runOnPosts(t, input, "stream", "--profile", profile); again != out {
			t.Errorf("%s: a second run gave %s", profile, again)
		}
		expect(t, "", "#Harbour", "suggest", "--model", path, "ferry")
	}
}

func TestEvalAsksBeforeItLearns(t *testing.T) {
	var posts strings.Builder
	for i := range 100 {
		fmt.Fprintf(&posts, `{"text":"ferry number %d #%s"}`+"\n", i, []string{"Harbour", fmt.Sprint("Once", i)}[i%2])
	}
	out, err := runOnPosts(t, posts.String(), "eval", "-", "--json", "--method", "nb,ranked")
	var report eval.Report
	if err != nil || json.Unmarshal([]byte(out), &report) != nil || report.Tested != 20 || report.Results[0].Hit3 != 0.5 || report.Results[1].Hit3 != 0.5 {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestRankerNeverReadsTheLastQuarter(t *testing.T) {
	fit := func(lastTag string) string {
		path, posts := filepath.Join(t.TempDir(), "weights"), madeUpPosts(300)
		for i := range 100 {
			posts += fmt.Sprintf(`{"text":"The ferry left at %d #%s"}`+"\n", i, lastTag)
		}
		expect(t, posts, "hit@3", "ranker", "-", "--epochs", "1", "-o", path)
		weights, _ := os.ReadFile(path)
		return string(weights)
	}
	weights := fit("Harbour")
	if _, err := rank.Decode(weights); err != nil || fit("Other") != weights {
		t.Errorf("the weights depend on the last posts, or %v", err)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range rootCommand().Commands() {
		if !strings.Contains(command.Example, "syncd "+command.Name()) {
			t.Errorf("%s has the example %q", command.Name(), command.Example)
		}
	}
	expect(t, "", "For example:\n  syncd train", "train", "posts.jsonl")
	expect(t, "", "syncd version", "--version")
	expect(t, "", "hybrid", "__complete", "suggest", "--method", "")
	expect(t, "", "tomoha", "__complete", "eval", "--model", "")
	const completesFiles = ":0"
	expect(t, "", completesFiles, "__complete", "suggest", "--model", "")
}
