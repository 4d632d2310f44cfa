package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxWordBytes is the length past which a run of letters is taken for noise.
const MaxWordBytes = 96

const minWordLength = 3

// Words returns what a model knows of a text, folded and in order: its words without stop words, numbers
// and words under three letters, initials aside; its mentions, cashtags and emoji; and the hosts of its links.
func Words(s string) []string {
	// All words share one string, which makes two allocations a post instead of one a word.
	joined, count := make([]byte, 0, 512), 0
	keep := func(from int, wanted bool) {
		if !wanted || len(joined)-from > MaxWordBytes {
			joined = joined[:from]
			return
		}
		joined = append(joined, 0)
		count++
	}
	for token := range Tokens(s) {
		from := len(joined)
		switch token.Kind {
		case Word:
			joined = AppendWord(joined, token.Text)
			keep(from, IsContentWord(joined[from:]) || IsInitials(token.Text))
		case Unspaced:
			for gram := range grams(Identity(token.Text)) {
				from = len(joined)
				joined = append(joined, gram...)
				keep(from, true)
			}
		case Link:
			joined = append(joined, linkHost(token.Text)...)
			keep(from, len(joined) > from)
		case Mention, Address, Cashtag, Emoji:
			joined = appendIdentity(joined, token.Text)
			keep(from, true)
		case Hashtag:
		}
	}
	words, rest := make([]string, count), string(joined)
	for i := range words {
		words[i], rest, _ = strings.Cut(rest, "\x00")
	}
	return words
}

// AppendWord appends the folded form of a Word token: "Don’t" is "dont", "Ohio's" is "ohio"
// and "l'été" is "été".
func AppendWord(dst []byte, word string) []byte {
	at := indexApostrophe(word)
	if at < 0 {
		return appendIdentity(dst, word)
	}
	before, after := word[:at], word[at+len(string(firstRune(word[at:]))):]
	after = without(after, isApostrophe)
	switch {
	case strings.EqualFold(after, "s"):
		after = ""
	case len(before) == 1 && strings.ContainsAny(before, "cdjlmnstCDJLMNST"), strings.EqualFold(before, "qu"):
		before = ""
	}
	return appendIdentity(appendIdentity(dst, before), after)
}

func indexApostrophe(word string) int {
	for i := range len(word) {
		if word[i] == '\'' || word[i] == "’"[0] && strings.HasPrefix(word[i:], "’") {
			return i
		}
	}
	return -1
}

// IsContentWord reports whether a folded word is neither a stop word, nor a number, nor too short.
func IsContentWord(word []byte) bool {
	letters, length := false, 0
	for rest := word; len(rest) > 0 && (!letters || length < minWordLength); length++ {
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		letters = letters || unicode.IsLetter(r)
		if r >= utf8.RuneSelf && unicode.Is(unicode.Hangul, r) {
			length++ // a block is a whole syllable
		}
	}
	return letters && length >= minWordLength && !IsStopWord(word)
}

// IsInitials reports whether a word, as written, is a short name such as NY, EU or G7.
func IsInitials(word string) bool {
	return len(word) == 2 && 'A' <= word[0] && word[0] <= 'Z' && word[1] <= 'Z' && word != "RT"
}
