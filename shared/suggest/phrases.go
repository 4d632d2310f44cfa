package suggest

// Tags that the draft spells out: "climate action" is #ClimateAction, whether or not anyone has used it.

import (
	"math"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"hashlight/shared/rank"
	"hashlight/shared/text"
)

const (
	maxPieces      = 160 // of a long draft, the first are looked at
	maxPhraseWords = 4
	maxCoinedWords = 3
	maxAcronym     = 6
	minPartLength  = 3
	stemLength     = 5
)

// A piece is a word of the draft as it stands, stop words and numbers too.
type piece struct {
	written string
	// from and to bound its letters in draft.letters, where the pieces follow one another.
	from, to int
	uses     int
	pairs    uint64
	content  bool
	capital  bool
	// opens is set after punctuation, and marked after an at sign or a quotation mark.
	opens, marked bool
}

// A spelledTag is a known tag that a phrase spells.
type spelledTag struct {
	id     uint32
	weight float32
}

// A phrase is the pieces from first to last.
type phrase struct{ first, last int }

func (q *query) readPieces(body string) {
	letters, end := make([]byte, 0, 256), 0
	for token := range text.Tokens(body) {
		gap := strings.Trim(body[end:token.Start], " -")
		if token.Kind == text.Mention {
			token.Text, gap = token.Name(), "@"
			token.Start++
		} else if token.Kind != text.Word || len(token.Text) > text.MaxWordBytes {
			continue
		}
		if len(q.pieces) == maxPieces {
			break
		}
		first, _ := utf8.DecodeRuneInString(token.Text)
		p := piece{written: token.Text, from: len(letters), capital: unicode.IsUpper(first), opens: gap != "" || end == 0}
		p.marked, end = strings.ContainsAny(gap, `@"“«`), token.End()
		letters = text.AppendWord(letters, token.Text)
		p.content = text.IsContentWord(letters[p.from:]) || text.IsInitials(token.Text)
		if id, known := q.window.FindWord(string(letters[p.from:])); known {
			p.uses = q.window.Word(id).Uses()
		}
		letters = append(letters[:p.from], text.Letters(string(letters[p.from:]))...)
		p.to, p.pairs = len(letters), letterPairs(letters[p.from:min(len(letters), p.from+stemLength)])
		q.pieces = append(q.pieces, p)
	}
	q.letters = string(letters)
}

// letterPairs is a Bloom filter of neighbouring bytes, which rules out most substring searches.
func letterPairs[T string | []byte](letters T) (pairs uint64) {
	for i := 1; i < len(letters); i++ {
		pairs |= 1 << ((letters[i-1]*11 + letters[i]) & 63)
	}
	return pairs
}

// phraseLetters takes one more than an index of phrases, as evidence and candidates hold it.
func (q *query) phraseLetters(number int16) string {
	p := q.phrases[number-1]
	return q.letters[q.pieces[p.first].from:q.pieces[p.last].to]
}

func (q *query) proposeFromPhrases() {
	q.phrases, q.spelled = q.phrases[:0], q.spelled[:0]
	q.leaders.reset(coinedMost)
	for first := range q.pieces {
		content := false
		for last := first; last < min(first+maxPhraseWords, len(q.pieces)); last++ {
			content = content || q.pieces[last].content || q.pieces[last].capital
			if content {
				q.proposePhrase(phrase{first, last})
			}
		}
		q.proposeAcronyms(first)
	}
	for _, key := range q.leaders.heap {
		number := ^int16(key)
		if !q.isCoined(q.phraseLetters(number)) {
			q.candidates = append(q.candidates, candidate{coined: number})
			q.evidence = append(q.evidence, evidence{promise: 1, phrase: number})
		}
	}
}

func (q *query) proposePhrase(p phrase) {
	q.phrases = append(q.phrases, p)
	number := int16(len(q.phrases))
	tags := q.window.TagsWithLetters(q.phraseLetters(number))
	rarity, capitals := q.describePhrase(p)
	for _, tag := range tags {
		if e := q.gather(tag); e.phrase == 0 {
			strength := rarity * rarity * float32(1+p.last-p.first)
			e.phrase, e.promise = number, e.promise+strength*(0.06+0.15*capitals)
			if len(q.spelled) < maxSpelled && q.window.Tag(tag).Uses() > 0 {
				q.spelled = append(q.spelled, spelledTag{tag, strength * (1 + capitals)})
				q.proposeCompanions(tag, 0.3*strength*(1+capitals))
			}
		}
	}
	if len(tags) == 0 && q.mayCoin(p) {
		promise := rarity * (1 + 2*capitals)
		if q.isWhole(p) {
			promise *= 2
		}
		q.leaders.offer(uint64(math.Float32bits(promise))<<32 | uint64(uint16(^number)))
	}
}

// describePhrase returns the rarity of its rarest word, from 0 to 1, and its share of capitalised words.
func (q *query) describePhrase(p phrase) (rarity, capitals float32) {
	uses := math.MaxInt
	for _, piece := range q.pieces[p.first : p.last+1] {
		if piece.content {
			uses = min(uses, piece.uses)
		}
		if piece.capital {
			capitals++
		}
	}
	return q.rarity(min(uses, q.window.Len()/16)) / q.logPosts, capitals / float32(1+p.last-p.first)
}

// isWhole reports whether a phrase is all of a name, or all that stands between punctuation.
func (q *query) isWhole(p phrase) bool {
	first, last := &q.pieces[p.first], &q.pieces[p.last]
	starts := first.opens || first.capital && !q.pieces[p.first-1].capital
	ends := p.last+1 == len(q.pieces) || q.pieces[p.last+1].opens || last.capital && !q.pieces[p.last+1].capital
	return starts && ends
}

func (q *query) mayCoin(p phrase) bool {
	if p.last-p.first >= maxCoinedWords || !q.pieces[p.first].content || !q.pieces[p.last].content {
		return false
	}
	for _, piece := range q.pieces[p.first+1 : p.last+1] {
		if piece.opens {
			return false
		}
	}
	return true
}

func (q *query) isCoined(letters string) bool {
	for i := len(q.candidates) - 1; i >= 0 && q.candidates[i].coined != 0; i-- {
		if q.phraseLetters(q.candidates[i].coined) == letters {
			return true
		}
	}
	return false
}

// proposeAcronyms reads the initials of a name, with and without its small words: SOTU, but ACA.
func (q *query) proposeAcronyms(first int) {
	if !q.pieces[first].capital {
		return
	}
	var allArray, capitalsArray [maxAcronym]byte
	all, capitals := allArray[:0], capitalsArray[:0]
	for i, piece := range q.pieces[first:min(first+maxAcronym, len(q.pieces))] {
		if piece.from == piece.to || i > 0 && piece.opens || piece.content && !piece.capital {
			return
		}
		if all = append(all, q.letters[piece.from]); !piece.capital {
			continue
		}
		capitals = append(capitals, q.letters[piece.from])
		for _, initials := range [...][]byte{all, capitals} {
			for _, tag := range q.window.TagsWithLetters(string(initials)) {
				if e := q.gather(tag); e.acronym == 0 && len(initials) > 1 {
					e.acronym = int16(len(initials))
					e.promise += 0.01 * float32(len(initials)*len(initials))
				}
			}
		}
	}
}

func (q *query) fillLetterSignals(s *rank.Signals, e *evidence, letters string) {
	s[rank.TagLength] = log2(float32(1+len(letters))) / 4
	s[rank.Acronym] = float32(e.acronym) / 3
	if e.phrase != 0 {
		p := q.phrases[e.phrase-1]
		s[rank.PhraseWords] = float32(2+p.last-p.first) / 3
		s[rank.PhraseRarity], s[rank.PhraseCapitals] = q.describePhrase(p)
		s[rank.PhrasePlace] = float32(1+p.last) / float32(len(q.pieces))
		if q.isWhole(p) {
			s[rank.PhraseMarked] = 0.5
		}
		if q.pieces[p.first].marked {
			s[rank.PhraseMarked]++
		}
	}
	var covered uint64 // a bit for each of the tag's first 64 bytes
	pairs := letterPairs(letters)
	for i := range q.pieces {
		piece := &q.pieces[i]
		if piece.pairs&^pairs != 0 || piece.to-piece.from < minPartLength {
			continue
		}
		at, length := q.findPart(letters, piece)
		if length == 0 {
			continue
		}
		covered |= (1<<length - 1) << at
		if signal := &s[rank.RarestPart]; piece.content {
			if length < piece.to-piece.from {
				signal = &s[rank.SharedStem]
			}
			*signal = max(*signal, q.rarity(piece.uses)/q.logPosts*float32(min(length, 8))/6)
		}
	}
	s[rank.LettersCovered] = float32(bits.OnesCount64(covered)) / float32(max(len(letters), 1))
}

// findPart returns where a tag holds a word, or at least its stem, and how much of it.
func (q *query) findPart(letters string, p *piece) (at, length int) {
	word := q.letters[p.from:p.to]
	length = min(len(word), stemLength)
	if at = strings.Index(letters, word[:length]); at < 0 {
		return 0, 0
	}
	for length < len(word) && at+length < len(letters) && word[length] == letters[at+length] {
		length++
	}
	return at, length
}

// coin writes a phrase in CamelCase, keeping the capitals that it has.
func (q *query) coin(number int16) string {
	var tag strings.Builder
	p := q.phrases[number-1]
	for _, piece := range q.pieces[p.first : p.last+1] {
		word := strings.TrimSuffix(strings.TrimSuffix(piece.written, "'s"), "’s")
		for i, r := range word {
			if i == 0 {
				r = unicode.ToTitle(r)
			}
			if r != '\'' && r != '’' {
				tag.WriteRune(r)
			}
		}
	}
	return tag.String()
}
