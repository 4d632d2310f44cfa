package suggest

import (
	"math"
	"strings"
	"unicode/utf8"
)

const (
	// minTypoLength keeps "#ca" from bringing up everything that has a c or an a in front.
	minTypoLength = 4
	// typoChance is how much less likely a tag is that needs a typo forgiven.
	typoChance = 1.0 / 200
)

// proposeCompletions keeps the candidates that the typed prefix leads to, and adds all other such tags.
func (q *query) proposeCompletions() {
	for i := range q.candidates {
		q.evidence[i].promise *= q.completionChance(&q.candidates[i])
	}
	for id := range uint32(q.window.TagIDs()) {
		tag := q.window.Tag(id)
		if tag.Uses() == 0 || opensOtherwise(tag.Letters, q.typed) {
			continue
		}
		if chance := q.completionChance(&candidate{tag: id}); chance > 0 {
			rows := tag.Rows()
			share := float32(len(rows)) / float32(q.window.Len())
			q.gather(id).promise += chance * (share + 0.1*fade(q.window.Next()-rows[len(rows)-1], 1))
		}
	}
}

// opensOtherwise rules out most tags at once: after one typo, one of the first two letters is still among the tag's.
func opensOtherwise(tag, typed string) bool {
	if len(tag) < 2 || len(typed) < 2 || tag[0]|tag[1]|typed[0]|typed[1] >= utf8.RuneSelf {
		return false
	}
	return tag[0] != typed[0] && tag[1] != typed[1] && tag[0] != typed[1] && tag[1] != typed[0]
}

func (q *query) completionChance(c *candidate) float32 {
	switch letters := q.lettersOf(c); {
	case strings.HasPrefix(letters, q.typed):
		return 1
	case c.coined == 0 && beginsButForOneTypo(letters, q.typed):
		return typoChance
	}
	return 0
}

// beginsButForOneTypo forgives a wrong, extra or missing letter, or two that are swapped.
func beginsButForOneTypo(tag, typed string) bool {
	if utf8.RuneCountInString(typed) < minTypoLength {
		return false
	}
	wanted, tagRest := cutRune(tag)
	got, typedRest := cutRune(typed)
	for wanted == got && got != "" {
		tag, typed = tagRest, typedRest
		wanted, tagRest = cutRune(tag)
		got, typedRest = cutRune(typed)
	}
	afterSwap, tagSwapped := strings.CutPrefix(tagRest, got)
	typedAfterSwap, typedSwapped := strings.CutPrefix(typedRest, wanted)
	return wanted != "" && strings.HasPrefix(tagRest, typedRest) || strings.HasPrefix(tagRest, typed) ||
		typedRest != "" && strings.HasPrefix(tag, typedRest) ||
		tagSwapped && typedSwapped && strings.HasPrefix(afterSwap, typedAfterSwap) && wanted != ""
}

func cutRune(s string) (first, rest string) {
	_, size := utf8.DecodeRuneInString(s)
	return s[:size], s[size:]
}

// shareOutCompletions turns the merits into each tag's chance to be the one meant, if any of them is.
func (q *query) shareOutCompletions() {
	var total float32
	for i, at := range q.shortlist {
		q.merits[i] = float32(math.Exp(float64(min(q.merits[i], 60)))) * q.completionChance(&q.candidates[at])
		total += q.merits[i]
	}
	for i := range q.merits {
		q.merits[i] /= total + math.SmallestNonzeroFloat32
	}
}
