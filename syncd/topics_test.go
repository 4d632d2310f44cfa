package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hashlight/shared/posttest"
	"hashlight/syncd/internal/eval"
)

func TestTopicsShowsAndAssigns(t *testing.T) {
	out, err := runOnPosts(t, playAndWork(), "topics", "-", "--k", "2", "--sweeps", "30")
	if err != nil || !strings.Contains(out, "2 topics of 100 posts, by sklda-c") || !strings.Contains(out, "#NBA #BallIsLife\n") {
		t.Errorf("got %s, %v", out, err)
	}
	out, err = runOnPosts(t, playAndWork()+`{"id":"bare","text":"it"}`, "topics", "-", "--k", "2", "--sweeps", "30", "--model", "lda", "--assign")
	lines := strings.Fields(out)
	if err != nil || len(lines) != 101 || !strings.HasPrefix(lines[100], `{"id":"bare","topic":`) {
		t.Fatalf("got %s, %v", out, err)
	}
	if got := lines[0] + lines[1]; got != `{"id":"p0","topic":0}{"id":"w0","topic":1}` && got != `{"id":"p0","topic":1}{"id":"w0","topic":0}` {
		t.Errorf("got %s", got)
	}
}

func TestFoldsCompareAllModels(t *testing.T) {
	var posts strings.Builder
	for stream, i := posttest.New(1), 0; i < 240; i++ {
		fmt.Fprintf(&posts, `{"text":%q}`+"\n", stream.Post())
	}
	path := filepath.Join(t.TempDir(), "report.html")
	out, err := runOnPosts(t, posts.String(), "eval", "-", "--folds", "2", "--k", "1,20", "--method", "th,tv,knn", "--json", "--report", path)
	var report eval.FoldReport
	if err != nil || json.Unmarshal([]byte(out), &report) != nil || len(report.Results) != 1+2*5*2 {
		t.Fatalf("got %s, %v", out, err)
	}
	for i, oneTopic := range report.Results[1:11] {
		if many := report.Results[11+i]; many.Model != oneTopic.Model || many.Method == "tv" && many.F <= oneTopic.F {
			t.Errorf("%+v is no better than %+v", many, oneTopic)
		}
	}
	if page, _ := os.ReadFile(path); strings.Count(string(page), "<table>") != 3 || strings.Count(string(page), "<polyline") != 10 {
		t.Errorf("the page is %s", page)
	}
}

func TestTopicFlagsAreChecked(t *testing.T) {
	expectErrors(t, map[string]string{
		"topics - --model nmf":                        "choose from sklda-c",
		"topics - --k 70000":                          "from 1 to 65535",
		"topics - --model sklda-w --wordnet /nowhere": "apt-get install wordnet-base",
		"stream --method tv --k 70000":                "from 1 to 65535",
		"stream --model sklda-w --wordnet /nowhere":   "apt-get install wordnet-base",
		"eval - --folds 2 --wordnet /nowhere":         "apt-get install wordnet-base",
		"eval - --folds 1 --model lda":                "from 2 folds",
		"eval - --folds 2 --model lda --k 0":          "--k must be",
		"eval - --model lda,tlda":                     "need --folds",
	})
}

func TestStreamWithTopicsRepeats(t *testing.T) {
	var requests strings.Builder
	for stream, i := posttest.New(2), 0; i < 220; i++ {
		fmt.Fprintf(&requests, `{"op":"suggest","text":%q}`+"\n"+`{"op":"learn","text":%q}`+"\n", stream.Draft(), stream.Post())
	}
	for _, profile := range []string{"server", "client"} {
		first, err := runOnPosts(t, requests.String(), "stream", "--method", "tv", "--profile", profile)
		if again, _ := runOnPosts(t, requests.String(), "stream", "--method", "tv", "--profile", profile); err != nil || again != first {
			t.Errorf("%s: two runs differ, or %v", profile, err)
		}
		if tags := strings.Count(first, `"tag"`); tags < 200 {
			t.Errorf("%s: only %d tags", profile, tags)
		}
	}
}
