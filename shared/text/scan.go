// Package text finds the words and hashtags of a post. The server and the browser both use it,
// so a draft is cut exactly as the posts that were learned.
package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind says what a Token is.
type Kind uint8

// The kinds of token. Spaces and punctuation make none.
const (
	Word     Kind = iota // letters and digits, stop words and numbers too
	Unspaced             // a run of a script that is written without spaces
	Emoji
	Hashtag
	Mention
	Address // a mention with its server, as in @name@example.org
	Cashtag
	Link
)

// A Token is a piece of the text as it was written, with its sign.
type Token struct {
	Kind  Kind
	Text  string
	Start int // in bytes
}

// End is the offset just after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Name is a hashtag, mention or cashtag without its sign.
func (t Token) Name() string {
	_, sign := utf8.DecodeRuneInString(t.Text)
	return t.Text[sign:]
}

// Tokens yields the tokens of s in order, in time linear in its length.
func Tokens(s string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for at := 0; at < len(s); {
			if s[at] == ' ' {
				at++
				continue
			}
			kind, end, found := tokenAt(s, at)
			if found && !yield(Token{kind, s[at:end], at}) {
				return
			}
			at = end
		}
	}
}

// tokenAt returns where the token at s[at:] ends or, if none starts there, where to look next.
func tokenAt(s string, at int) (kind Kind, end int, found bool) {
	r, size := utf8.DecodeRuneInString(s[at:])
	next := at + size
	switch {
	case isSpacedLetter(r):
		end = wordEnd(s, at)
		if end < len(s) && (s[end] == ':' || s[end] == '.' || s[end] == '-') {
			if end, found := linkEnd(s, at); found {
				return Link, end, true
			}
		}
		return Word, end, true
	case isHashSign(r):
		end, found = hashtagEnd(s, at, next)
		return Hashtag, end, found
	case isAtSign(r):
		return mentionEnd(s, at, next)
	case r == '$':
		end, found = cashtagEnd(s, at, next)
		return Cashtag, end, found
	case r < utf8.RuneSelf:
		return 0, next, false
	case scriptOf(r) != spaced:
		return Unspaced, skip(s, at, func(r rune) bool { return scriptOf(r) != spaced || isWordMark(r) }), true
	case isFlagHalf(r) && isFlagHalf(firstRune(s[next:])):
		return Emoji, next + size, true
	}
	return Emoji, next, isEmoji(r)
}

// wordEnd goes over apostrophes that have a letter on both sides.
func wordEnd(s string, at int) int {
	for at < len(s) {
		if isASCIIAlnum(rune(s[at])) {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[at:])
		inside := (isApostrophe(r) || r == zeroWidthNonJoiner) && isSpacedLetter(firstRune(s[at+size:]))
		if !inside && !isSpacedLetter(r) && !isWordMark(r) {
			break
		}
		at += size
	}
	return at
}

// skip returns the end of the run of runes from s[at:] that all satisfy keep.
func skip(s string, at int, keep func(rune) bool) int {
	if n := strings.IndexFunc(s[at:], func(r rune) bool { return !keep(r) }); n >= 0 {
		return at + n
	}
	return len(s)
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

const zeroWidthNonJoiner = '\u200c'

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
func isASCIIAlnum(r rune) bool  { return isASCIILetter(r) || '0' <= r && r <= '9' }
func isApostrophe(r rune) bool  { return r == '\'' || r == '’' }
func isFlagHalf(r rune) bool    { return 0x1F1E6 <= r && r <= 0x1F1FF }

func isVariationSelector(r rune) bool { return r == '\ufe0e' || r == '\ufe0f' }

func isWordMark(r rune) bool {
	return r >= 0x300 && !isVariationSelector(r) && r != keycap && unicode.IsMark(r)
}

func isSpacedLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIIAlnum(r)
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && scriptOf(r) == spaced
}

// isEmoji leaves out skin tones, so that all shades of a gesture are one word.
func isEmoji(r rune) bool {
	const firstTone, lastTone = 0x1F3FB, 0x1F3FF
	return 0x2300 <= r && r <= 0x23FF || 0x2600 <= r && r <= 0x27BF || 0x2B00 <= r && r <= 0x2BFF ||
		0x1F300 <= r && r <= 0x1FAFF && (r < firstTone || r > lastTone)
}
