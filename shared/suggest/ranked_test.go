package suggest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hashlight/shared/text"
)

// town knows some subjects well, among many made-up ones.
func town() *Engine {
	posts, _ := madeUp(1, 1500)
	for i := range 12 {
		posts = slices.Insert(posts, 120*i,
			"Sourdough loaf with a crisp crust #Baking",
			"Rain over the harbour, ferries delayed #Weather #Ferries",
			"Vaccine clinic opens downtown #"+[]string{"COVID19", "COVID19", "covid_19"}[i%3],
			[]string{"Marching for the planet", "Our planet needs us", "Act today", "Cleaner air, greener jobs"}[i%4]+" #ClimateAction",
			"Bouldering session at the crag #Climbing",
			"Carbon emissions fell again #NetZero",
			"My car broke down #Traffic",
			"Aprenent la llengua #català",
			[]string{"Watching tonight", "A long speech", "My guest is here", "Fact check"}[i%4]+" #SOTU",
		)
	}
	return learned(posts...)
}

func ask(t *testing.T, engine *Engine, request Request) []Suggestion {
	t.Helper()
	result, err := engine.Suggest(request)
	if err != nil {
		t.Fatal(err)
	}
	return result.Suggestions
}

func typing(draft string) Request { return Request{Text: draft, Typing: true, Caret: len(draft)} }

func tagsOf(suggestions []Suggestion) (tags []string) {
	for _, suggestion := range suggestions {
		tags = append(tags, suggestion.Tag)
	}
	return tags
}

func TestWhatIsOffered(t *testing.T) {
	engine := town()
	for name, c := range map[string]struct {
		request        Request
		first, has, no string
	}{
		"words that came with a tag":     {request: Request{Text: "My first sourdough loaf"}, first: "Baking"},
		"words that spell a tag":         {request: Request{Text: "Time for Climate Action", N: 8}, has: "ClimateAction"},
		"a name's initials":              {request: Request{Text: "State of the Union", N: 8}, has: "SOTU"},
		"a written tag's companion":      {request: Request{Text: "Oh dear #weather"}, first: "Ferries", no: "Weather"},
		"near-duplicates":                {request: Request{Text: "The vaccine clinic"}, first: "COVID19", no: "covid_19"},
		"a written tag's near-duplicate": {request: Request{Text: "The vaccine clinic #covid_19"}, no: "COVID19"},
		"a muted tag":                    {request: Request{Text: "sourdough", Writer: &Writer{Muted: map[string]bool{"baking": true}}}, no: "Baking"},
		"a tag turned down often":        {request: Request{Text: "sourdough", Writer: &Writer{Dismissed: map[string]int{"baking": 12}}}, no: "Baking"},
		"an offensive word of the draft": {request: Request{Text: "Porn", N: 20}, no: "Porn"},
		"a prefix, by context":           {request: typing("At the crag, bouldering #cli"), first: "Climbing", has: "ClimateAction"},
		"a prefix, by other context":     {request: typing("Marching for the planet #cli"), first: "ClimateAction"},
		"a prefix without its accent":    {request: typing("#catala"), first: "català"},
		"a prefix with a typo":           {request: typing("#bkain"), first: "Baking"},
		"a prefix with two typos":        {request: typing("#bkian"), no: "Baking"},
		"a short prefix with a typo":     {request: typing("#bka"), no: "Baking"},
	} {
		tags := tagsOf(ask(t, engine, c.request))
		if c.first != "" && slices.Index(tags, c.first) != 0 || c.has != "" && !slices.Contains(tags, c.has) || slices.Contains(tags, c.no) {
			t.Errorf("%s: %q gave %v", name, c.request.Text, tags)
		}
	}
}

func TestAHandfulOfPostsIsEnough(t *testing.T) {
	posts := []string{"fresh espresso #Coffee", "my sourdough loaf came out great #Baking", "Die Zähler laufen heute schnell #Strom"}
	for i, draft := range []string{"espresso", "Feeding my sourdough starter", "Zähler ablesen"} {
		if got := ask(t, learned(posts[:i+1]...), Request{Text: draft})[0]; got.Tag != text.Hashtags(posts[i])[0] || !got.Likely {
			t.Errorf("%q gave %+v", draft, got)
		}
	}
}

func TestANewTagIsCoinedFromAName(t *testing.T) {
	got := ask(t, town(), Request{Text: "Loved the Lantern Festival", N: 20})
	at := slices.Index(tagsOf(got), "LanternFestival")
	if at < 0 || !got[at].New || !slices.Equal(got[at].Because, []string{"lantern", "festival"}) || slices.Contains(tagsOf(got), "Lantern") {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyATagWithAReasonIsLikely(t *testing.T) {
	engine := town()
	if got := ask(t, engine, Request{Text: "A sourdough"})[0]; !got.Likely || got.New || !slices.Equal(got.Because, []string{"sourdough"}) {
		t.Errorf("got %+v", got)
	}
	for _, draft := range []string{"", "well, that is that"} {
		got := ask(t, engine, Request{Text: draft})
		if len(got) != DefaultSuggestions || slices.ContainsFunc(got, func(s Suggestion) bool { return s.Likely }) {
			t.Errorf("%q gave %+v", draft, got)
		}
	}
}

func TestAHalfTypedWordChangesNothing(t *testing.T) {
	engine := town()
	want := tagsOf(ask(t, engine, typing("Rain again, and ")))
	for end := range len("carbon") {
		if got := tagsOf(ask(t, engine, typing("Rain again, and "+"carbon"[:end]))); !slices.Equal(got, want) {
			t.Errorf("at %q: %v, want %v", "carbon"[:end], got, want)
		}
	}
	if got := tagsOf(ask(t, engine, typing("Rain again, and carbon"))); !slices.Contains(got, "NetZero") {
		t.Errorf("the whole word gave %v", got)
	}
}

func TestOneTypoIsOneEdit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	letters := func(count int) string {
		word := make([]byte, count)
		for i := range word {
			word[i] = "abc"[random.IntN(3)]
		}
		return string(word)
	}
	for range 5000 {
		tag, typed := letters(1+random.IntN(7)), letters(minTypoLength+random.IntN(2))
		// Who types on past the end of a tag means a longer one.
		want := tag != typed[:len(typed)-1] && slices.ContainsFunc(edits(typed), func(meant string) bool { return strings.HasPrefix(tag, meant) })
		if got := !opensOtherwise(tag, typed) && beginsButForOneTypo(tag, typed); got != want && !strings.HasPrefix(tag, typed) {
			t.Fatalf("%q for #%s: %v, want %v", typed, tag, got, want)
		}
	}
}

func edits(word string) (all []string) {
	for i := range len(word) {
		all = append(all, word[:i]+word[i+1:])
		for _, letter := range []string{"a", "b", "c"} {
			all = append(all, word[:i]+letter+word[i+1:], word[:i]+letter+word[i:])
		}
		if i > 0 {
			all = append(all, word[:i-1]+word[i:i+1]+word[i-1:i]+word[i+1:])
		}
	}
	return all
}

func TestRequestsPastALimitAreRefused(t *testing.T) {
	for cause, request := range map[string]Request{
		"the limit is": {Text: strings.Repeat("a", MaxDraftBytes+1)},
		"n is 51":      {N: MaxSuggestions + 1},
		"no method":    {Method: TV + 1},
		"the caret":    {Text: "a", Typing: true, Caret: 2},
	} {
		if _, err := learned().Suggest(request); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want an error with %q, got %v", cause, err)
		}
	}
}

func TestDescribeNamesRelatedTags(t *testing.T) {
	if got := town().Describe("weather", nil); !slices.Equal(got.Related, []string{"Ferries"}) {
		t.Errorf("got %+v", got)
	}
}

func FuzzSuggest(f *testing.F) {
	for _, draft := range []string{"State of the Union’s “New Deal” @friend #cli", "雨の港 #天", "A B C D E F G 1 2", "ß ﷺ e\u0301 #"} {
		f.Add(draft, uint(len(draft)))
	}
	engine := town()
	f.Fuzz(func(t *testing.T, draft string, caret uint) {
		draft = draft[:min(len(draft), MaxDraftBytes)]
		last := float32(1)
		for _, got := range ask(t, engine, Request{Text: draft, Typing: true, Caret: int(caret % uint(len(draft)+1)), N: 10}) {
			if !text.IsHashtag(got.Tag) || !(got.Score > 0 && got.Score <= last) {
				t.Fatalf("%+v after a score of %v", got, last)
			}
			last = got.Score
		}
	})
}
