package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const keycap = '\u20e3'

// tagJoiners are what twitter-text allows in a hashtag besides letters, marks and digits.
const tagJoiners = "_\u200c\u200d\ua67e\u05be\u05f3\u05f4\uff5e\u301c\u309b\u309c\u30a0\u30fb\u3003\u0f0b\u0f0c\u00b7"

// Hashtags returns the hashtags of s by twitter-text's rule, as written and without the sign.
func Hashtags(s string) []string {
	if strings.Contains(s, "＃") {
		return names(s, Hashtag)
	}
	// No token goes over a space, so only the pieces with a sign are read.
	var found []string
	for at := strings.IndexByte(s, '#'); at >= 0; at = strings.IndexByte(s, '#') {
		var piece string
		piece, s, _ = strings.Cut(s[strings.LastIndexByte(s[:at], ' ')+1:], " ")
		for token := range Tokens(piece) {
			if token.Kind == Hashtag {
				found = append(found, token.Name())
			}
		}
	}
	return found
}

// IsHashtag reports whether a name, with a sign before it, is one whole hashtag.
func IsHashtag(name string) bool {
	end, found := hashtagEnd(name, 0, 0)
	return found && end == len(name)
}

func names(s string, kind Kind) []string {
	var found []string
	for token := range Tokens(s) {
		if token.Kind == kind {
			found = append(found, token.Name())
		}
	}
	return found
}

// WithoutHashtags returns s as its writer would have typed it with no hashtags.
func WithoutHashtags(s string) string {
	var kept strings.Builder
	from := 0
	for token := range Tokens(s) {
		if token.Kind == Hashtag {
			kept.WriteString(s[from:token.Start])
			from = token.End()
		}
	}
	kept.WriteString(s[from:])
	return kept.String()
}

// OpenHashtag finds the hashtag that ends at the caret, which may be just a sign or digits so far.
func OpenHashtag(s string, caret int) (tag Token, found bool) {
	before := strings.TrimRightFunc(s[:caret], isTagRune)
	sign, size := utf8.DecodeLastRuneInString(before)
	start := len(before) - size
	if !isHashSign(sign) || !mayStartHashtag(s, start) || isTagRune(firstRune(s[caret:])) {
		return Token{}, false
	}
	for token := range Tokens(s[:caret]) {
		if token.Kind == Link && token.End() > start {
			return Token{}, false
		}
	}
	return Token{Hashtag, s[start:caret], start}, true
}

func hashtagEnd(s string, sign, name int) (end int, found bool) {
	end = skip(s, name, isTagRune)
	if strings.HasPrefix(s[end:], "://") {
		return name, false
	}
	first := firstRune(s[name:])
	// What follows a void sign is skipped too: it was meant as a tag, and is no word of the text.
	return end, mayStartHashtag(s, sign) && first != '\ufe0f' && first != keycap &&
		!isHashSign(firstRune(s[end:])) && strings.ContainsFunc(s[name:end], isLetterOrMark)
}

func mayStartHashtag(s string, sign int) bool {
	before := lastRune(s[:sign])
	return isVariationSelector(before) || before != '&' && !isTagRune(before)
}

func isHashSign(r rune) bool { return r == '#' || r == '＃' }

func isLetterOrMark(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func isTagRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIIAlnum(r) || r == '_'
	}
	return isLetterOrMark(r) || unicode.IsDigit(r) || isTagJoiner(r)
}

func isTagJoiner(r rune) bool { return strings.ContainsRune(tagJoiners, r) }
