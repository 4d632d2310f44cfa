package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Identity returns the form in which two spellings of one tag are equal: NFKC with case folding.
// Accents count. It is a key, and is never shown.
func Identity(tag string) string {
	if isASCII(tag) {
		return strings.ToLower(tag)
	}
	if tag = norm.NFKC.String(tag); !strings.ContainsFunc(tag, isCased) {
		return tag
	}
	// Decomposed, all letters but ß fold one to one. Package x/text/cases would add 100 kB to the browser's module.
	folded := strings.Map(foldCase, norm.NFD.String(tag))
	return norm.NFC.String(strings.ReplaceAll(folded, "ß", "ss"))
}

func isCased(r rune) bool {
	return unicode.IsLower(r) || unicode.IsTitle(r) || foldCase(r) != r
}

func foldCase(r rune) rune {
	if r == 'ı' {
		return r // its capital is the I of i
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

func appendIdentity(dst []byte, s string) []byte {
	from := len(dst)
	for i := range len(s) {
		c := s[i]
		if c >= utf8.RuneSelf {
			return append(dst[:from], Identity(s)...)
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}

// WithoutJoiners returns an identity in the form that near-duplicates share, as covid19 and covid_19 do.
func WithoutJoiners(identity string) string {
	if isASCII(identity) {
		return strings.ReplaceAll(identity, "_", "")
	}
	return without(identity, func(r rune) bool { return isTagJoiner(r) || isVariationSelector(r) })
}

// Letters returns an identity without joiners and accents, to match it against what someone types.
func Letters(identity string) string {
	identity = WithoutJoiners(identity)
	if isASCII(identity) {
		return identity
	}
	// Only Latin, Greek and Cyrillic accents go: in other scripts a mark is a vowel.
	return without(norm.NFD.String(identity), func(r rune) bool { return 0x300 <= r && r <= 0x36F })
}

// IsCamelCase reports whether a tag marks its words with capitals, which screen readers need.
func IsCamelCase(tag string) bool {
	lower, innerCapital := false, false
	for i, r := range tag {
		lower = lower || unicode.IsLower(r)
		innerCapital = innerCapital || i > 0 && unicode.IsUpper(r)
	}
	return lower && innerCapital
}

func without(s string, unwanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if unwanted(r) {
			return -1
		}
		return r
	}, s)
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
