package classify

import (
	"math"
	"testing"
)

var example = Encode([]string{"sports", "food"}, []Term{
	{"cup", []Weight{{0, Steps}, {1, Steps}}},
	{"goal", []Weight{{0, 3 * Steps}}},
	{"icecream", []Weight{{1, 4 * Steps}}},
	{"nba", []Weight{{0, 4 * Steps}}},
})

func TestTopic(t *testing.T) {
	model, err := Decode(example)
	if err != nil {
		t.Fatal(err)
	}
	softmax := func(own, other float64) float64 {
		return math.Exp(own) / (math.Exp(own) + math.Exp(other) + math.Exp(noTopicScore))
	}
	for draft, want := range map[string]Topic{
		"What a GOAL":                 {"sports", softmax(3, 0)},
		"goal goal goal":              {"sports", softmax(3, 0)},
		"a goal for the cup #ＮＢＡ":     {"sports", softmax(8, 1)},
		"Ice cream, and a cup of tea": {"food", softmax(5, 1)},
		"a cup":                       {},
		"":                            {},
	} {
		got, found := model.Topic(draft)
		if found != (want != Topic{}) || got.Name != want.Name || math.Abs(got.Probability-want.Probability) > 1e-9 {
			t.Errorf("%q: got %v, want %v", draft, got, want)
		}
	}
}

func TestNoClassifierNamesNoTopic(t *testing.T) {
	model, err := Decode("")
	if _, found := model.Topic("What a goal"); found || err != nil {
		t.Errorf("found %v, error %v", found, err)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for name, encoded := range map[string]string{
		"another version":    "\x02" + example[1:],
		"a cut":              example[:len(example)-1],
		"a class not listed": Encode([]string{"sports"}, []Term{{"goal", []Weight{{1, 1}}}}),
		"a count too large":  "\x01\xff\xff\xff\xff\x0f",
	} {
		if _, err := Decode(encoded); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(example)
	f.Fuzz(func(t *testing.T, encoded string) {
		model, _ := Decode(encoded)
		if topic, found := model.Topic("a goal for the cup"); found && !(topic.Probability > 0 && topic.Probability <= 1) {
			t.Errorf("got %v", topic)
		}
	})
}
