package eval

import (
	"strings"

	"hashlight/shared/text"
	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/learn"
)

// A Variation changes the words of posts and drafts alike, in the two ways that the NB and KNN paper tried.
type Variation struct {
	// Stem reduces words by Porter's English stemmer, in its Snowball revision.
	Stem bool
	// KeepTags leaves hashtags in as words, which gives the answer away.
	KeepTags bool
}

func (v Variation) draft(post string) string {
	draft := text.WithoutHashtags(post)
	if v.KeepTags {
		draft += " " + strings.Join(text.Hashtags(post), " ")
	}
	if !v.Stem {
		return draft
	}
	words := text.Words(draft)
	for i, word := range words {
		if !strings.HasPrefix(word, "@") {
			words[i] = features.Stem(word)
		}
	}
	return strings.Join(words, " ")
}

func (v Variation) apply(entry learn.Entry) learn.Entry {
	if v != (Variation{}) {
		entry.Text = v.draft(entry.Text)
		entry.Words = text.Words(entry.Text)
	}
	return entry
}
