package ontology

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const example = `version: 1
otherwise: other
classes:
  entertainment:
    seeds: [Música, "#film"]
    can be:
      music:
        has genre: [pop, Hip-Hop]
      cinema:
  sports: [tennis, 49ers, Formula One]
`

func parse(t *testing.T, content string) *Ontology {
	t.Helper()
	o, err := Parse("topics.yaml", []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestParse(t *testing.T) {
	genre, seeds := []string{"can be", "music", "has genre"}, []string{"seeds"}
	want := &Ontology{
		Classes: []string{"entertainment", "sports"}, Otherwise: "other",
		Concepts: []Concept{
			{"pop", "pop", 0, genre}, {"Hip-Hop", "hiphop", 0, genre}, {"cinema", "cinema", 0, []string{"can be"}},
			{"Música", "música", 0, seeds}, {"#film", "film", 0, seeds},
			{"tennis", "tennis", 1, nil}, {"49ers", "49ers", 1, nil}, {"Formula One", "formulaone", 1, nil},
		},
		Seeds: map[string]int{"música": 0, "film": 0, "tennis": 1, "49ers": 1, "formulaone": 1},
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(example)
	for name, content := range map[string]string{
		"plain": example, "byte-order mark": "\ufeff" + example, "CRLF": strings.ReplaceAll(example, "\n", "\r\n"),
		"UTF-16": wide, "document marker": "# topics\n---\n" + example,
	} {
		if got := parse(t, content); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for content, want := range map[string]string{
		"":                                             `:1: no class`,
		"classes:\n  a: [x\n  b: [y]\n":                `:3: `,
		"classes:\n\ta: [x]\n":                         `:2: `,
		"\nsports: [x]\n":                              `:2: "sports" is not a key`,
		"version: 2\nclasses:\n  a: [x]\n":             `:1: version 2`,
		"classes:\n  - a\n":                            `:2: expected a class name`,
		"classes:\n  a: [x]\n  b:\n":                   `:3: the class "b" has no concepts`,
		"classes:\n  a: [x]\n  a: [y]\n":               `:3: `,
		"classes:\n  a: [x]\n  b:\n    - X\n":          `:4: "X" already belongs to the class "a", at topics.yaml:2`,
		"classes:\n  a:\n    - x\n    - #nba\n":        `:4: an item is empty`,
		"classes:\n  a:\n    has: x, y\n":              `:3: "x, y" cannot be a hashtag`,
		"classes:\n  a:\n    is: [x]\n    has:\n":      `:4: the relation "has" leads to no concept`,
		"classes:\n  a:\n    is: [x]\n    seeds: #x\n": `:4: no seed is listed`,
		"classes:\n  a: &all [x]\n  b: *all\n":         `:2: expected a name`,
		"classes:\n  a: [caf\xe9]\n":                   `:2: the text is not UTF-8`,
		"\na: " + strings.Repeat("[", 50_000):          `:2: this is nested too deeply`,
		strings.Repeat("- ", 50_000):                   `:1: this is nested too deeply`,
		strings.Repeat("x", 201) + ": [a]":             `:1: a name may have at most`,
		strings.Repeat("#\n", MaxBytes):                `: an ontology may have at most`,
	} {
		if _, err := Parse("topics.yaml", []byte(content)); err == nil || !strings.HasPrefix(err.Error(), "topics.yaml"+want) {
			t.Errorf("%.60q: got %v, want %s", content, err, want)
		}
	}
}

func TestLabel(t *testing.T) {
	o := parse(t, example)
	for tags, want := range map[string]string{
		"TENNIS": "sports", "film tennis 49ers": "sports", "film tennis": "", "pop": "other", "": "",
	} {
		if got := o.Label(strings.Fields(tags)); got != want {
			t.Errorf("%q: got %q, want %q", tags, got, want)
		}
	}
}

func TestShipped(t *testing.T) {
	pair, err := Load("sports", "entertainment")
	if err != nil {
		t.Fatal(err)
	}
	if got := pair.Label([]string{"pizza"}); got != "other" {
		t.Errorf("sports and entertainment label pizza %q", got)
	}
	if general := General(); general.Label([]string{"pizza"}) != "food" || general.Label([]string{"xyzzy"}) != "" {
		t.Error("the general ontology should know pizza, and have no class for the rest")
	}
	if _, err := Load("general", "sports"); err == nil {
		t.Error("a class was loaded twice")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(example)
	f.Fuzz(func(t *testing.T, content string) {
		o, err := Parse("topics.yaml", []byte(content))
		if err == nil && len(o.Concepts) < len(o.Classes) || err != nil && !strings.HasPrefix(err.Error(), "topics.yaml:") {
			t.Errorf("got %+v, %v", o, err)
		}
	})
}
