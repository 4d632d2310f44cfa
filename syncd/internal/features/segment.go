package features

import (
	"maps"
	"slices"
	"unicode"
	"unicode/utf8"

	"hashlight/shared/text"
)

// SplitTag cuts a tag where its writer marked a boundary, and folds the pieces:
// NBAFinals_2024 is nba, finals and 2024.
func SplitTag(tag string) (pieces []string) {
	start, previous := 0, '_'
	cut := func(at int) {
		if at > start {
			pieces = append(pieces, text.Identity(tag[start:at]))
		}
		start = at
	}
	for at, r := range tag {
		next, _ := utf8.DecodeRuneInString(tag[min(at+utf8.RuneLen(r), len(tag)):])
		switch {
		case r == '_':
			cut(at)
			start++
		case unicode.IsDigit(r) != unicode.IsDigit(previous),
			unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsLower(next)):
			cut(at)
		}
		previous = r
	}
	cut(len(tag))
	return pieces
}

const (
	maxLexicon = 1 << 18
	// A segment has this many bytes. Shorter ones would let almost anything be cut up.
	shortestSegment, longestSegment = 3, 20
	longestSegmented                = 48
)

// A Lexicon counts the words of the posts so far, to cut up tags that are written in one case.
type Lexicon struct {
	Counts map[hash]uint32
	Total  float64
}

func (l *Lexicon) add(word hash) {
	l.Total++
	if l.Counts[word]++; len(l.Counts) <= maxLexicon {
		return
	}
	for word := range l.Counts {
		l.Counts[word] /= 2
	}
	maps.DeleteFunc(l.Counts, func(_ hash, count uint32) bool { return count == 0 })
	l.Total /= 2
}

// segment appends the likeliest known words that spell a piece, by a unigram model, or else the piece.
func (l *Lexicon) segment(words []string, piece string) []string {
	if len(piece) < 2*shortestSegment || len(piece) > longestSegmented || l.Counts[wordTerm.add(piece)] > 0 {
		return append(words, piece)
	}
	// likelihood[i] is that of the best reading of piece[:i], whose last word starts at from[i].
	var likelihood [longestSegmented + 1]float64
	var from [longestSegmented + 1]uint8
	likelihood[0] = 1
	for start := range len(piece) {
		word := wordTerm
		for end := start + 1; likelihood[start] > 0 && end <= min(len(piece), start+longestSegment); end++ {
			if word = word.addByte(piece[end-1]); end-start < shortestSegment {
				continue
			}
			if p := likelihood[start] * float64(l.Counts[word]) / (l.Total + 1); p > likelihood[end] {
				likelihood[end], from[end] = p, uint8(start)
			}
		}
	}
	if likelihood[len(piece)] == 0 {
		return append(words, piece)
	}
	first := len(words)
	for end := len(piece); end > 0; end = int(from[end]) {
		words = append(words, piece[from[end]:end])
	}
	slices.Reverse(words[first:])
	return words
}
