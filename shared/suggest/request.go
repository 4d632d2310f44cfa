package suggest

import (
	"fmt"

	"hashlight/shared/choice"
	"hashlight/shared/window"
)

// Limits on a request.
const (
	// MaxDraftBytes is well above the longest post of any network: 25,000 characters on X.
	MaxDraftBytes  = 128 << 10
	MaxSuggestions = 50
	// DefaultSuggestions is how many a request gets that names no number.
	DefaultSuggestions = 3
)

// A Method is a way to choose tags. The numbers are part of the WebAssembly module's interface.
type Method uint8

// The methods.
const (
	Ranked Method = iota
	NB
	KNN
	Hybrid
	TH
	TV
)

// Methods lists them all.
var Methods = []Method{Ranked, NB, KNN, Hybrid, TH, TV}

var methodNames = []string{Ranked: "ranked", NB: "nb", KNN: "knn", Hybrid: "hybrid", TH: "th", TV: "tv"}

func (m Method) String() string { return methodNames[m] }

// Set parses a method's name. With Type, it makes a Method a command-line flag.
func (m *Method) Set(name string) (err error) {
	*m, err = choice.Parse("method", name, Methods)
	return err
}

// Type names the value in a flag's help.
func (*Method) Type() string { return "method" }

// A Request asks for tags for a draft.
type Request struct {
	Text   string
	N      int // 0 stands for DefaultSuggestions
	Method Method
	// Typing says that the writer is at the byte offset Caret, so that the word or tag there may be unfinished.
	Typing bool
	Caret  int
	// WideTags also allows tags that only Bluesky links, such as #🥳.
	WideTags bool
	// Writer is nil if nothing is known of them.
	Writer *Writer
}

// Check reports a request that is past a limit.
func (r *Request) Check() error {
	switch {
	case len(r.Text) > MaxDraftBytes:
		return fmt.Errorf("the draft has %d bytes, and the limit is %d", len(r.Text), MaxDraftBytes)
	case r.N < 0 || r.N > MaxSuggestions:
		return fmt.Errorf("n is %d, and must be from 1 to %d", r.N, MaxSuggestions)
	case int(r.Method) >= len(methodNames):
		return fmt.Errorf("there is no method number %d", r.Method)
	case r.Typing && (r.Caret < 0 || r.Caret > len(r.Text)):
		return fmt.Errorf("the caret, at %d, is outside the draft", r.Caret)
	}
	return nil
}

// A Writer is what is known of the person who writes, in the ids of the engine's window.
type Writer struct {
	// Posts are their own, newest first.
	Posts []window.Row
	// Dismissed counts, by identity, how often they turned a tag down since they last took it.
	Dismissed map[string]int
	// Muted holds the identities of tags that they never want.
	Muted map[string]bool
}

// A Suggestion is one tag, without its sign.
type Suggestion struct {
	Tag string `json:"tag"`
	// Score is from 0 to 1. Under Ranked it is the probability that the post gets the tag.
	Score float32 `json:"score"`
	// Because lists the draft's words that led to the tag, strongest first.
	Because []string `json:"because"`
	// New marks a tag that was coined from the draft, and that the model has never seen.
	New      bool `json:"new"`
	Trending bool `json:"trending"`
	// Likely says that the tag is worth showing unasked.
	Likely bool `json:"likely"`
}

// A Result holds the suggestions, best first.
type Result struct {
	Suggestions []Suggestion `json:"suggestions"`
	// Completing is set where the caret ends a hashtag, whose Prefix the suggestions complete.
	Completing bool   `json:"-"`
	Prefix     string `json:"-"`
}
