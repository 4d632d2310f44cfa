package starter

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var hashtag = regexp.MustCompile(`#[A-Z][A-Za-z0-9]*`)

func TestCorpusCoversManyTagsWell(t *testing.T) {
	texts := Texts()
	uses := map[string]int{}
	for _, text := range texts {
		for _, tag := range hashtag.FindAllString(text, -1) {
			uses[tag]++
		}
	}
	if len(texts) < 2000 || len(uses) < 200 {
		t.Errorf("got %d posts and %d tags, want at least 2000 and 200", len(texts), len(uses))
	}
	// A rare tag is most likely a misspelling of another.
	for tag, n := range uses {
		if n < 10 {
			t.Errorf("%s has %d posts, want at least 10", tag, n)
		}
	}
}

func TestEveryPostHasOneToThreeCamelCaseTags(t *testing.T) {
	for _, text := range Texts() {
		n := len(hashtag.FindAllString(text, -1))
		if n < 1 || n > 3 || n != strings.Count(text, "#") {
			t.Errorf("want one to three tags, all CamelCase: %q", text)
		}
	}
}

func TestNoPostIsRepeated(t *testing.T) {
	seen := map[string]bool{}
	for _, text := range Texts() {
		if seen[text] {
			t.Errorf("repeated: %q", text)
		}
		seen[text] = true
	}
}

func TestOrderIsFixedAndMixesThemes(t *testing.T) {
	texts := Texts()
	if !slices.Equal(texts, Texts()) {
		t.Error("two calls gave different orders")
	}
	// In file order, a hundred posts span only about ten leading tags.
	recent := map[string]bool{}
	for _, text := range texts[len(texts)-100:] {
		recent[hashtag.FindString(text)] = true
	}
	if len(recent) < 50 {
		t.Errorf("the last 100 posts lead with %d different tags, want at least 50", len(recent))
	}
}
