package history

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"hashlight/shared/model"
	"hashlight/shared/window"
)

func body(t *testing.T, h *History) string {
	t.Helper()
	lines, err := format.Open(h.Export())
	if err != nil {
		t.Fatal(err)
	}
	return string(lines)
}

func sample() *History {
	h := new(History)
	h.Dismiss("Rain")
	h.Dismiss("SPAM")
	h.Accept("Rain")
	h.Accept("Solo")
	for range 2 {
		h.Remember("Wet boots, wet socks #Rain")
	}
	h.Remember("No tags, so nothing to keep")
	return h
}

func TestASentPostReplacesWhatLedToIt(t *testing.T) {
	if got, want := body(t, sample()), "post\t\tSolo\npost\tboots socks wet\tRain\ndismissed\tspam\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTheNewestPostsStay(t *testing.T) {
	var h History
	for i := range MaxPosts + 5 {
		h.Remember(fmt.Sprint("diary #day", i))
	}
	if len(h.posts) != MaxPosts || h.posts[0].Tags[0] != "day5" {
		t.Errorf("%d posts from %v on", len(h.posts), h.posts[0])
	}
}

func TestAWipedHistoryLeavesNothingInTheWindow(t *testing.T) {
	h, w := sample(), window.New(0)
	h.Remember("twice #Go #GO")
	if writer := h.Writer(w); len(writer.Posts) != 3 || len(writer.Posts[0].Tags) != 1 || writer.Dismissed["spam"] != 1 {
		t.Errorf("got %+v", writer)
	}
	h.Reset(nil)
	if words, tags := w.Vocabulary(); words+tags > 0 || body(t, h) != "" {
		t.Errorf("%d words and %d tags are held, and the history is %q", words, tags, body(t, h))
	}
}

func TestABadImportChangesNothing(t *testing.T) {
	h := sample()
	exported := h.Export()
	for want, file := range map[error][]byte{
		model.ErrWrongFile: []byte("{}"), model.ErrCutOff: exported[:20], model.ErrMalformed: format.Seal([]byte("post\ta\tB\nlike\tb\n")),
	} {
		if err := h.Import(file); !errors.Is(err, want) || !bytes.Equal(h.Export(), exported) {
			t.Errorf("got %v, want %v, and the history is %q", err, want, body(t, h))
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add("post\t\tSolo\npost\tboots boots\tRain rain\ndismissed\tspam\npost\tuntagged\t\n")
	f.Fuzz(func(t *testing.T, lines string) {
		var h, again History
		if h.Import(format.Seal([]byte(lines))) != nil {
			return
		}
		if err := again.Import(h.Export()); err != nil || body(t, &again) != body(t, &h) {
			t.Fatalf("%q came back as %q, %v", body(t, &h), body(t, &again), err)
		}
		w := window.New(0)
		h.Writer(w)
		h.Reset(nil)
		if words, tags := w.Vocabulary(); words+tags > 0 {
			t.Errorf("%d words and %d tags are still held", words, tags)
		}
	})
}
