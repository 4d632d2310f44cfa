package learn

import (
	"slices"
	"strconv"
	"sync"
	"testing"

	"hashlight/shared/posttest"
	"hashlight/shared/rank"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/source"
)

func own(id, author, text string) Entry {
	return Prepare(source.Plain(source.Post{ID: id, Author: author, Text: text}))
}

func TestARepeatIsAnIDWithinTheWindow(t *testing.T) {
	l := New(Config{Window: 2})
	var got []Outcome
	for _, id := range []string{"a", "a", "", "", "a"} {
		got = append(got, l.Learn(own(id, "", "same text #Same")))
	}
	if want := []Outcome{Learned, Repeat, Learned, Learned, Learned}; !slices.Equal(got, want) || l.Len() != 2 {
		t.Errorf("got %v and %d posts", got, l.Len())
	}
}

func TestAnAuthorsOwnPostsDecideATie(t *testing.T) {
	l := New(Config{})
	for range 20 {
		l.Learn(own("", "north", "Town hall meeting tonight #Northfield"))
		l.Learn(own("", "south", "Town hall meeting tonight #Southport"))
	}
	for author, want := range map[string]string{"north": "Northfield", "south": "Southport"} {
		if got, err := l.Suggest(suggest.Request{Text: "Town hall"}, Key(author)); err != nil || got.Suggestions[0].Tag != want {
			t.Errorf("%s got %v, %v", author, got, err)
		}
	}
}

func TestPracticeMovesTheRankerUnlessItIsFixed(t *testing.T) {
	for _, fixed := range []bool{false, true} {
		l, stream := New(Config{FixedRanker: fixed}), posttest.New(1)
		for range 200 {
			l.Learn(own("", "", stream.Post()))
		}
		if same := l.Weights() == rank.BuiltIn().Encode(); same != fixed {
			t.Errorf("fixed: %v; weights as built in: %v", fixed, same)
		}
	}
}

func TestQueriesRunWhileLearningGoesOn(t *testing.T) {
	l, stream := New(Config{Window: 100}), posttest.New(1)
	l.Learn(own("", "", stream.Post()))
	var askers sync.WaitGroup
	for seed := range uint64(3) {
		askers.Go(func() {
			for drafts, i := posttest.New(seed), 0; i < 200; i++ {
				if got, err := l.Suggest(suggest.Request{Text: drafts.Draft()}, Key("a")); err != nil || len(got.Suggestions) == 0 {
					t.Errorf("got %v, %v", got, err)
				}
			}
		})
	}
	for id := range 500 {
		l.Learn(own(strconv.Itoa(id), "a", stream.Post()))
	}
	askers.Wait()
}

func TestALargeWindowsCheckpointDecodes(t *testing.T) {
	saved, back := checkpoint{Rows: make([]byte, DefaultWindow*usualRowBytes)}, checkpoint{}
	if err := back.decode(saved.encode()); err != nil || len(back.Rows) != len(saved.Rows) {
		t.Errorf("%d of %d bytes are back: %v", len(back.Rows), len(saved.Rows), err)
	}
}
