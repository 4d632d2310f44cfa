package source

import (
	"cmp"
	"strings"
	"unicode"

	"hashlight/shared/text"
)

const hashSigns = "#＃"

// splitTags reads a cell such as "go, rust", "#go #rust" or "['go', 'rust']".
func splitTags(cell string) []string {
	if isMissing(cell) {
		return nil
	}
	separators := ",;|" + hashSigns
	if !strings.ContainsAny(cell, separators) {
		separators = " "
	}
	var tags []string
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if tag := strings.Join(strings.Fields(strings.Trim(item, `[]{}'" `)), ""); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

// spellTags returns the tags that a source lists, each as the text has it, if it does. Lists are often in lower case.
func spellTags(listed []string, body string) ([]string, error) {
	if len(listed) > maxListedTags {
		return nil, errManyTags
	}
	if len(listed) == 0 {
		return nil, nil
	}
	written := map[string]string{}
	for _, tag := range text.Hashtags(body) {
		written[tag] = tag
		if identity := text.Identity(tag); written[identity] == "" {
			written[identity] = tag
		}
	}
	var tags []string
	for _, tag := range listed {
		if tag = cmp.Or(written[tag], written[text.Identity(tag)], tag); isUsableTag(tag) {
			tags = append(tags, tag)
		}
	}
	return tags, nil
}

// isUsableTag is the widest rule of any site, for tags that a source vouches for: one visible word, and no number.
func isUsableTag(tag string) bool {
	const zeroWidthNonJoiner, zeroWidthJoiner = '\u200c', '\u200d'
	unfit := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == unicode.ReplacementChar ||
			unicode.Is(unicode.Cf, r) && r != zeroWidthNonJoiner && r != zeroWidthJoiner
	}
	meaningful := func(r rune) bool { return unicode.IsLetter(r) || unicode.Is(unicode.So, r) }
	return len(tag) <= maxTagBytes && !strings.ContainsFunc(tag, unfit) && strings.ContainsFunc(tag, meaningful)
}

// cutHashSign returns a span without its sign, if it is a hashtag.
func cutHashSign(span string) (tag string, found bool) {
	for _, sign := range hashSigns {
		if tag, found = strings.CutPrefix(span, string(sign)); found {
			break
		}
	}
	return tag, found
}
