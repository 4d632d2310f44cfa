// Package offensive tells which hashtags must never be offered.
//
// The words are those of github.com/TwiN/go-away, with slurs and other languages added. The matching is not:
// that library looks for every word anywhere, which in tags, written without spaces, finds "anal" in
// #PanamaCanal and "twat" in #FlintWater. Here each word has a reach.
package offensive

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	goaway "github.com/TwiN/go-away"

	"hashlight/shared/text"
)

// A reach says how much of a tag a word must be for the tag to be offensive.
type reach uint8

const (
	wholeWord reach = iota // between the tag's ends, capitals, digits or underscores
	anywhere
	wholeTag
)

type term struct {
	word  string
	reach reach
}

// Tag reports whether a tag, as written and without its sign, is obscene or a slur.
func Tag(tag string) bool {
	var letters [64]byte
	var starts [len(letters) + 1]bool
	s := spell(tag, spelling{letters[:0], starts[:0]})
	terms := termsByOpening()
	for at := range len(s.letters) - 1 {
		for _, t := range terms[opening(s.letters[at], s.letters[at+1])] {
			if end, found := s.match(at, t); found && s.reaches(at, end, t.reach) && !s.isInnocent(at, end) {
				return true
			}
		}
	}
	return false
}

const openings = 1 << 10

// opening hashes a word's first two bytes, so that most places in a tag have no term to try.
func opening(first, second byte) int { return int(unleet(first)&31)<<5 | int(unleet(second)&31) }

// A spelling is a tag's folded letters, and where its words start.
type spelling struct {
	letters []byte
	starts  []bool // one more than letters: the end counts as a start
}

func spell(tag string, s spelling) spelling {
	previous := '_'
	for i, r := range tag {
		if unicode.IsMark(r) {
			continue
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r < utf8.RuneSelf && unleet(byte(r)) != byte(r) {
			next, _ := utf8.DecodeRuneInString(tag[i+utf8.RuneLen(r):])
			s.starts = append(s.starts, startsWord(previous, r, next))
			if r < utf8.RuneSelf {
				s.letters = append(s.letters, byte(unicode.ToLower(r)))
			} else {
				s.letters = append(s.letters, fold(string(r))...)
			}
			for len(s.starts) < len(s.letters) {
				s.starts = append(s.starts, false)
			}
			s.starts = s.starts[:len(s.letters)]
		}
		previous = r
	}
	s.starts = append(s.starts, true)
	return s
}

// fold drops case, accents and all other marks.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, text.Letters(text.Identity(s)))
}

func startsWord(previous, r, next rune) bool {
	return !unicode.IsLetter(previous) || !unicode.IsLetter(r) ||
		unicode.IsUpper(r) && (!unicode.IsUpper(previous) || unicode.IsLower(next))
}

var leet = func() (letters [256]byte) {
	for sign, letter := range goaway.DefaultCharacterReplacements {
		if sign < utf8.RuneSelf && letter != ' ' {
			letters[sign] = byte(letter)
		}
	}
	return letters
}()

func unleet(b byte) byte {
	if leet[b] != 0 {
		return leet[b]
	}
	return b
}

// match finds a term's word at a place, even with a letter drawn out ("shiiit"). Digits stand for letters
// ("sh1t") only in the words that cannot be mistaken, since #A55 is a road.
func (s spelling) match(at int, t term) (end int, found bool) {
	end = at
	for i := range len(t.word) {
		letter := t.word[i]
		if end == len(s.letters) || s.letters[end] != letter && (t.reach != anywhere || unleet(s.letters[end]) != letter) {
			return 0, false
		}
		// The last letter is not drawn out into the next word.
		run, isLast := 1, i+1 == len(t.word)
		for end+run < len(s.letters) && s.letters[end+run] == letter && run < longestRun && (!isLast || !s.starts[end+run]) {
			run++
		}
		doubled := i+1 < len(t.word) && t.word[i+1] == letter
		if lastOfDouble := i > 0 && t.word[i-1] == letter; doubled || run < 3 && !lastOfDouble {
			run = 1
		}
		end += run
	}
	return end, true
}

// longestRun keeps the time linear in the length of a tag.
const longestRun = 32

func (s spelling) reaches(at, end int, r reach) bool {
	switch r {
	case anywhere:
		// A match that runs into the next word is an accident, as in #SushiTime, unless it fills its words.
		return !s.spansWords(at, end) || s.starts[at] && s.endsWord(end)
	case wholeWord:
		return s.starts[at] && !s.spansWords(at, end) && s.endsWord(end)
	}
	return at == 0 && !s.spansWords(at, end) && end == len(s.letters)
}

func (s spelling) spansWords(at, end int) bool {
	isLetter := func(i int) bool { return unleet(s.letters[i]) == s.letters[i] }
	for i := at + 1; i < end; i++ {
		if s.starts[i] && isLetter(i) && isLetter(i-1) {
			return true
		}
	}
	return false
}

var endings = []string{"", "s", "es", "z", "ed", "ing", "er", "ers"}

func (s spelling) endsWord(end int) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return s.has(end, ending) && s.starts[end+len(ending)] && !s.spansWords(end-1, end+len(ending))
	})
}

func (s spelling) has(at int, word string) bool {
	return at >= 0 && at+len(word) <= len(s.letters) && string(s.letters[at:at+len(word)]) == word
}

// isInnocent reports whether a match lies wholly inside an innocent word.
func (s spelling) isInnocent(at, end int) bool {
	for _, word := range innocentWords() {
		for start := end - len(word); start <= at; start++ {
			if s.has(start, word) {
				return true
			}
		}
	}
	return false
}
