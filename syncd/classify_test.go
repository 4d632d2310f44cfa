package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hashlight/syncd/internal/classifier"
)

// runOnPosts runs a command line with some JSON Lines as its standard input.
func runOnPosts(t *testing.T, posts string, args ...string) (stdout string, err error) {
	t.Helper()
	var out, ignored strings.Builder
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(posts))
	root.SetOut(&out)
	root.SetErr(&ignored)
	err = root.ExecuteContext(t.Context())
	return out.String(), err
}

// expectErrors runs each command line, and wants its error to hold a text.
func expectErrors(t *testing.T, wanted map[string]string) {
	t.Helper()
	for line, want := range wanted {
		if _, err := runOnPosts(t, playAndWork(), strings.Fields(line)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", line, err, want)
		}
	}
}

func playAndWork() string {
	var posts strings.Builder
	for i := range 50 {
		fmt.Fprintf(&posts, `{"id":"p%d","label":"<play>\u001b[2J","text":"What a buzzer beater, number %d #NBA #BallIsLife"}`+"\n", i, i)
		fmt.Fprintf(&posts, `{"id":"w%d","label":"work","text":"Quarterly figures, part %d #startup"}`+"\n", i, i)
	}
	return posts.String()
}

func TestClassifyReports(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	out, err := runOnPosts(t, playAndWork(), "classify", "-", "--json", "--report", path)
	var report classifier.Report
	if err != nil || json.Unmarshal([]byte(out), &report) != nil || report.Tested != 20 || report.MacroF1 != 1 || report.Learner != "svm" {
		t.Fatalf("got %s, %v", out, err)
	}
	if page, _ := os.ReadFile(path); !strings.Contains(string(page), "Confusion matrix") || !strings.Contains(string(page), `&lt;play&gt;\x1b`) {
		t.Errorf("the page is %s", page)
	}
}

func TestClassifyPredictsEachTestedPost(t *testing.T) {
	for mode, tested := range map[string]int{"batch": 20, "stream": 100, "combined": 80} {
		out, err := runOnPosts(t, playAndWork(), "classify", "-", "--predictions", "--mode", mode)
		if err != nil || strings.Count(out, "\n") != tested || !strings.HasSuffix(out, `{"id":"w49","label":"work"}`+"\n") {
			t.Errorf("%s: got %s, %v", mode, out, err)
		}
	}
}

func TestClassifySavesAndApplies(t *testing.T) {
	path := filepath.Join(t.TempDir(), "topics.classifier")
	if _, err := runOnPosts(t, playAndWork(), "classify", "-", "--train", "1", "--seed-labels", "--save", path); err != nil {
		t.Fatal(err)
	}
	out, err := runOnPosts(t, "the quarterly figures\nat the buzzer\n", "classify", "-", "--model", path)
	if want := `{"id":"1","label":"business"}` + "\n" + `{"id":"2","label":"sports"}` + "\n"; out != want {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestClassifyRebuildsThePapersTables(t *testing.T) {
	emptyWordNet := t.TempDir()
	for _, class := range []string{"noun", "verb", "adj", "adv"} {
		for _, kind := range []string{"index.", "data."} {
			if err := os.WriteFile(filepath.Join(emptyWordNet, kind+class), nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	out, err := runOnPosts(t, playAndWork(), "classify", "-", "--paper", "--wordnet", emptyWordNet)
	for _, title := range []string{"Table 3,", "Table 4,", "Table 5,", "Table 6,", "Table 7,", "Confusion matrix", "LDA with ontology tags"} {
		if strings.Count(out, title) != 2 {
			t.Fatalf("want %q under both kinds of label, and got %s, %v", title, out, err)
		}
	}
}

func TestRelated(t *testing.T) {
	out, err := runOnPosts(t, playAndWork(), "related", "#nba", "-", "--json")
	if want := `{"tag":"NBA","uses":50,"related":[{"tag":"BallIsLife","correlation":1,"together":50,"uses":50}]}` + "\n"; out != want {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestClassifyAndRelatedNameTheCause(t *testing.T) {
	expectErrors(t, map[string]string{
		"classify - --train 1":                  "no post after the training set",
		"classify - --train 0":                  "above 0",
		"classify - --folds 100 --versus plays": `no class "plays"`,
		"classify - --ontology sport":           "neither a file nor",
		"classify - --model classify.go":        "not a classifier",
		"related golang -":                      "no post has #golang",
		"related posts.jsonl golang":            "the tag comes first",
	})
}
