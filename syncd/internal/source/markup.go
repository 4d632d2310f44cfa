package source

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	// Only whole entities count: html.UnescapeString alone turns a link's "&copy=1" into "©=1".
	entity     = regexp.MustCompile(`^&(#\d{1,7}|#[xX][[:xdigit:]]{1,6}|[[:alpha:]][[:alnum:]]{1,31});`)
	htmlMarkup = regexp.MustCompile(`(?i)</(p|a|div|span|b|i|em|strong)>|<br ?/?>`)
)

func decodeEntities(s string) string {
	at := strings.IndexByte(s, '&')
	if at < 0 {
		return s
	}
	var decoded strings.Builder
	decoded.Grow(len(s))
	for ; at >= 0; at = strings.IndexByte(s, '&') {
		decoded.WriteString(s[:at])
		s = s[at:]
		length := len("&amp;") // by far the commonest
		if !strings.HasPrefix(s, "&amp;") {
			length = max(1, len(entity.FindString(s)))
		}
		if plain := html.UnescapeString(s[:length]); plain == ";" || !strings.HasSuffix(plain, ";") {
			decoded.WriteString(plain)
		} else {
			decoded.WriteString(s[:length])
		}
		s = s[length:]
	}
	decoded.WriteString(s)
	return decoded.String()
}

func looksLikeHTML(s string) bool { return strings.Contains(s, "<") && htmlMarkup.MatchString(s) }

// htmlText returns what a reader sees of some HTML, and the tags that are links in it.
// It builds no tree, so nesting costs nothing.
func htmlText(markup string) (plain string, linkedTags []string) {
	var seen strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	linkStart, hidden, gap := -1, false, ""
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			if !hidden {
				seen.WriteString(gap)
				seen.Write(tokens.Text())
				gap = ""
			}
			continue
		}
		name, _ := tokens.TagName()
		switch atom.Lookup(name) {
		case atom.Br:
			gap += "\n"[:min(1, 2-len(gap))]
		case atom.P, atom.Div, atom.Blockquote, atom.Pre, atom.Ul, atom.Ol, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			gap = "\n\n"
		case atom.Li, atom.Tr, atom.Td:
			gap = cmp.Or(gap, "\n")
		case atom.Script, atom.Style:
			hidden = kind == html.StartTagToken
		case atom.A:
			if kind == html.StartTagToken {
				linkStart = seen.Len()
			} else if linkStart >= 0 {
				if tag, found := cutHashSign(strings.TrimSpace(seen.String()[linkStart:])); found {
					linkedTags = append(linkedTags, tag)
				}
				linkStart = -1
			}
		}
	}
	return strings.TrimSpace(seen.String()), linkedTags
}
