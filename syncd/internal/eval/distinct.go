package eval

import (
	"hashlight/shared/text"
	"hashlight/syncd/internal/learn"
)

// Distinct passes on the tagged posts whose text, links aside, has not come before. A repeated text is no
// test of a suggester.
func Distinct(yield func(learn.Entry) error) func(learn.Entry) error {
	seen := make(map[uint64]struct{})
	return func(entry learn.Entry) error {
		var key uint64
		for token := range text.Tokens(entry.Text) {
			if token.Kind != text.Link {
				key = key*31 + learn.Key(token.Text)
			}
		}
		if _, repeated := seen[key]; repeated || len(entry.Tags) == 0 {
			return nil
		}
		seen[key] = struct{}{}
		return yield(entry)
	}
}
