package text

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/goccy/go-yaml"
)

const conformanceSuite = "../../../shared/formats/twitter-text/extract.yml"

func TestTwitterTextConformance(t *testing.T) {
	file, err := os.ReadFile(conformanceSuite)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("twitter-text's suite is not at", conformanceSuite)
	}
	var suite struct {
		Tests map[string][]struct {
			Description, Text string
			Expected          any
		}
	}
	if err := errors.Join(err, yaml.Unmarshal(file, &suite)); err != nil {
		t.Fatal(err)
	}
	for section, kind := range map[string]Kind{
		"hashtags": Hashtag, "hashtags_from_astral": Hashtag, "hashtags_with_indices": Hashtag,
		"mentions": Mention, "mentions_with_indices": Mention,
	} {
		if len(suite.Tests[section]) == 0 {
			t.Errorf("the suite has no section %s", section)
		}
		for _, test := range suite.Tests[section] {
			var want []string
			for _, item := range test.Expected.([]any) {
				if entity, indexed := item.(map[string]any); indexed {
					item = entity[map[Kind]string{Hashtag: "hashtag", Mention: "screen_name"}[kind]]
					start, end := entity["indices"].([]any)[0].(uint64), entity["indices"].([]any)[1].(uint64)
					runes := []rune(test.Text)
					token := Token{kind, string(runes[start:end]), len(string(runes[:start]))}
					if !slices.Contains(slices.Collect(Tokens(test.Text)), token) {
						t.Errorf("%s: no token %+v", test.Description, token)
					}
				}
				want = append(want, item.(string))
			}
			if got := names(test.Text, kind); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", test.Description, got, want)
			}
		}
	}
}
