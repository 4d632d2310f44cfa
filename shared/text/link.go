package text

import (
	"slices"
	"strings"
	"unicode"
)

// maxHostLength is DNS's limit. It also keeps "a.a.a.…" from being rescanned at every dot.
const maxHostLength = 253

// shorteners hide where a link leads, so their names say nothing about a post.
var shorteners = []string{"t.co", "bit.ly", "ow.ly", "buff.ly", "goo.gl", "tinyurl.com", "lnkd.in", "dlvr.it", "ift.tt"}

// linkEnd accepts http(s)://…, www.… and a bare host with a path.
func linkEnd(s string, at int) (end int, found bool) {
	if rest, hasScheme := cutScheme(s[at:]); hasScheme {
		return skip(s, len(s)-len(rest), isLinkRune), true
	}
	end, dots := hostEnd(s, at)
	suffix := s[at+strings.LastIndexByte(s[at:end], '.')+1 : end]
	if dots == 0 || len(suffix) < 2 || skip(suffix, 0, isASCIILetter) < len(suffix) {
		return 0, false
	}
	if strings.HasPrefix(s[end:], "/") {
		return skip(s, end, isLinkRune), true
	}
	return end, strings.HasPrefix(s[at:], "www.")
}

func cutScheme(s string) (rest string, found bool) {
	for _, scheme := range [...]string{"https://", "http://"} {
		if len(s) >= len(scheme) && strings.EqualFold(s[:len(scheme)], scheme) {
			return s[len(scheme):], true
		}
	}
	return s, false
}

// hostEnd returns the end of the host name at s[at:], and how many dots it holds.
func hostEnd(s string, at int) (end, dots int) {
	s = s[:min(len(s), at+maxHostLength)]
	for end = at; end < len(s); end++ {
		if s[end] == '.' && end > at && isASCIIAlnum(firstRune(s[end+1:])) {
			dots++
		} else if !isASCIIAlnum(rune(s[end])) && s[end] != '-' {
			break
		}
	}
	return end, dots
}

// isLinkRune stops at typographic punctuation, emoji and CJK, which follow a link with no space.
func isLinkRune(r rune) bool {
	return r < 0x2000 && r != '<' && r != '>' && r != '"' && !unicode.IsSpace(r)
}

// linkHost returns the site that a link leads to, or "" if that is unknown.
func linkHost(link string) string {
	link, _ = cutScheme(link)
	end, dots := hostEnd(link, 0)
	host := strings.TrimPrefix(strings.ToLower(link[:end]), "www.")
	if dots == 0 || slices.Contains(shorteners, host) {
		return ""
	}
	return host
}
