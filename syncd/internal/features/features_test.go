package features

import (
	"slices"
	"strings"
	"testing"

	"hashlight/shared/text"
	"hashlight/syncd/internal/hybridtags"
	"hashlight/syncd/internal/ontology"
)

func TestSplitTag(t *testing.T) {
	for tag, want := range map[string]string{
		"NBAFinals_2024": "nba finals 2024", "covid19": "covid 19", "BlackLivesMatter": "black lives matter", "SOTU": "sotu",
		"_ÉtéÀParis_": "été à paris", "東京": "東京", "": "",
	} {
		if got := strings.Join(SplitTag(tag), " "); got != want {
			t.Errorf("%q: got %q, want %q", tag, got, want)
		}
	}
}

func TestSegment(t *testing.T) {
	lexicon := Lexicon{Counts: map[hash]uint32{}}
	for word := range strings.FieldsSeq("climate change change cli mate foot ball football now here nowhere") {
		lexicon.add(wordTerm.add(word))
	}
	for piece, want := range map[string]string{
		"climatechange": "climate change", "football": "football", "footballnow": "football now", "climatexyz": "climatexyz",
	} {
		if got := strings.Join(lexicon.segment(nil, piece), " "); got != want {
			t.Errorf("%q: got %q, want %q", piece, got, want)
		}
	}
}

func TestLexiconIsBoundedAndKeepsCommonWords(t *testing.T) {
	lexicon := Lexicon{Counts: map[hash]uint32{}}
	for rare := range hash(maxLexicon + 100) {
		lexicon.add(rare + 1)
		lexicon.add(0)
	}
	if len(lexicon.Counts) > maxLexicon || lexicon.Counts[0] < maxLexicon/2 {
		t.Errorf("%d words, and the common one counts %d", len(lexicon.Counts), lexicon.Counts[0])
	}
}

func TestWhatPostsShare(t *testing.T) {
	for _, c := range []struct {
		first, second string
		sharing       []Kind
	}{
		{"jumping", "jumped", []Kind{Words, WordsAndTags, Rich}},
		{"#Zebra #NBA", "#zebra #Pizza", []Kind{WordsAndTags, Tags, Rich}},
		{"#WildZebras", "zebra", []Kind{WordsAndTags, Rich}},
		{"#Lakers", "#wimbledon", []Kind{Hybrid, Rich}},
		{"Tour de France", "quarterback", []Kind{Rich}},
	} {
		for _, kind := range append([]Kind{Rich}, PaperKinds...) {
			e := NewExtractor(kind, ontology.General(), hybridtags.DefaultK)
			e.Vector(new(Terms)) // what even an empty post has says nothing
			blank := uint32(len(e.IDs))
			e.Vector(e.Reader().Read(c.first, text.Hashtags(c.first)))
			known, shared := uint32(len(e.IDs)), false
			for _, feature := range e.Vector(e.Reader().Read(c.second, text.Hashtags(c.second))) {
				shared = shared || blank <= feature.ID && feature.ID < known
			}
			if shared != slices.Contains(c.sharing, kind) {
				t.Errorf("%q and %q as %s: sharing a feature is %v", c.first, c.second, kind, shared)
			}
		}
	}
}
