package text

import (
	"strings"
	"unicode"
)

const (
	maxHandleLength = 20
	maxTickerLength = 6
)

func mentionEnd(s string, sign, name int) (kind Kind, end int, found bool) {
	end = skip(s[:min(len(s), name+maxHandleLength)], name, isHandleRune)
	after := firstRune(s[end:])
	if end == name || !mayStartMention(s[:sign]) || strings.HasPrefix(s[end:], "://") ||
		!isASCIILetter(after) && unicode.Is(unicode.Latin, after) {
		return Mention, name, false
	}
	if isAtSign(after) {
		server, dots := hostEnd(s, end+len(string(after)))
		if dots == 0 {
			return Mention, end, false
		}
		return Address, server, true
	}
	// A Bluesky handle is a host name. One dot is more often the end of a sentence.
	if handle, dots := hostEnd(s, name); dots >= 2 {
		return Address, handle, true
	}
	return Mention, end, true
}

func mayStartMention(before string) bool {
	r := lastRune(before)
	if !isHandleRune(r) {
		return !isAtSign(r) && !strings.ContainsRune("!#$%&*", r)
	}
	retweet := len(before) - len("rt")
	return retweet >= 0 && strings.EqualFold(before[retweet:], "rt") && !isHandleRune(lastRune(before[:retweet]))
}

func cashtagEnd(s string, sign, name int) (end int, found bool) {
	end = skip(s, name, isASCIILetter)
	startsWord := sign == 0 || unicode.IsSpace(lastRune(s[:sign]))
	if !startsWord || end == name || end-name > maxTickerLength || isSpacedLetter(firstRune(s[end:])) {
		return name, false
	}
	return end, true
}

func isAtSign(r rune) bool     { return r == '@' || r == '＠' }
func isHandleRune(r rune) bool { return isASCIIAlnum(r) || r == '_' }
