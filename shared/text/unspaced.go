package text

import (
	"iter"
	"unicode"
)

type script uint8

const (
	spaced script = iota
	han
	hiragana
	katakana
	southeastAsian // Thai, Lao, Myanmar, Khmer
)

// gramLength is how many characters make a word, where no dictionary is at hand: most Han words have
// two, and the alphabets need three to mean something. A katakana run is a whole loanword already.
var gramLength = [...]int{han: 2, hiragana: 3, katakana: MaxWordBytes, southeastAsian: 3}

func scriptOf(r rune) script {
	switch {
	case r < 0x0E00 || !unicode.IsLetter(r):
		return spaced
	case r <= 0x0EFF || 0x1000 <= r && r <= 0x109F || 0x1780 <= r && r <= 0x17FF:
		return southeastAsian
	case 0x3040 <= r && r <= 0x309F:
		return hiragana
	case 0x30A0 <= r && r <= 0x30FF || 0xFF66 <= r && r <= 0xFF9F:
		return katakana
	case unicode.Is(unicode.Han, r):
		return han
	}
	return spaced
}

// grams cuts an Unspaced token where its script changes, and each part into overlapping words.
func grams(run string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(run); {
			current := scriptOf(firstRune(run[at:]))
			end := skip(run, at, func(r rune) bool { return scriptOf(r) == current || scriptOf(r) == spaced })
			part := run[at:end]
			at = end
			if current == spaced {
				continue // marks with no letter before them
			}
			from, characters := 0, 0
			for to := 0; to < len(part); {
				last := to
				to = characterEnd(part, to)
				// A Han character means something alone, and joins words that pairs would keep apart.
				if current == han && !yield(part[last:to]) {
					return
				}
				if characters++; characters > gramLength[current] {
					from = characterEnd(part, from)
				}
				// Short hiragana runs are particles and endings; a lone katakana is decoration.
				short := to == len(part) && current != hiragana && characters > 1
				if (characters >= gramLength[current] || short) && !yield(part[from:to]) {
					return
				}
			}
		}
	}
}

// characterEnd keeps a letter together with its marks.
func characterEnd(s string, at int) int {
	return skip(s, at+len(string(firstRune(s[at:]))), isWordMark)
}
