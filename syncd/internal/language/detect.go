// Package language tells the language of a post, and gives each common language a channel of its own.
package language

import (
	"bytes"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"
	"golang.org/x/text/language"

	"hashlight/shared/text"
)

// code drops the region of a language tag, and refuses those that name no language, like X's "qme" and "zxx".
func code(tag string) string {
	if tag == "" {
		return ""
	}
	parsed, err := language.All.Parse(tag) // also turns X's "in" and "iw" into "id" and "he"
	base, confidence := parsed.Base()
	name := base.String()
	if err != nil || confidence != language.Exact || base.IsPrivateUse() || name == "zxx" || name == "art" || name == "mul" {
		return ""
	}
	return name
}

const (
	// Enough words to tell any language. The rest of a long post is not read.
	maxWords = 40
	// A text with under one common word in this many is in a language that has no profile.
	wordsPerCommonWord = 12
	// decisive is the lead that ends the vote early.
	decisive = 3 * fullVote
)

// detect returns a code such as "en", or "" if there is no telling. The library alone would take several times as
// long as learning the post, so common words vote first, and it gets only the posts that they leave open.
// Among close contenders, the expected ones are preferred.
func detect(s string, expected profileSet) (lang string, sure bool) {
	var (
		votes    tally
		prose    = make([]byte, 0, 256)
		words    int
		unspaced int // letters of scripts without spaces
	)
	for token := range text.Tokens(s) {
		switch {
		case token.Kind == text.Unspaced && strings.ContainsFunc(token.Text, isKana):
			return "ja", true
		case token.Kind == text.Unspaced:
			unspaced += utf8.RuneCountInString(token.Text)
			prose = append(append(prose, token.Text...), ' ')
		case token.Kind == text.Word:
			from := len(prose)
			prose = appendLower(prose, token.Text)
			votes.add(prose[from:])
			prose = append(prose, ' ')
			words++
		}
		if words+unspaced >= maxWords || votes.lead >= decisive && votes.commonWords > 0 {
			break
		}
	}
	switch {
	case unspaced > words:
		// Names and brands in Latin letters must not count.
		return askLibrary(strings.Map(dropASCII, string(prose)))
	case words >= wordsPerCommonWord && votes.commonWords*wordsPerCommonWord < words:
		return askLibrary(string(prose))
	case votes.lead >= fullVote/2:
		return profiles[votes.leader].code, votes.lead >= decisive
	case bytes.ContainsFunc(prose, isNonLatin) && whatlanggo.DetectScript(string(prose)) != unicode.Latin:
		return askLibrary(string(prose))
	}
	contenders := votes.contenders() & latinProfiles
	if likely := contenders & expected; likely != 0 {
		contenders = likely
	}
	if bits.OnesCount32(contenders) == 1 {
		return profiles[bits.TrailingZeros32(contenders)].code, false
	}
	return askAmong(string(prose), contenders), false
}

// The middle dot and the long-vowel mark are left out: Chinese borrows them.
func isKana(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) }

func isNonLatin(r rune) bool { return r >= utf8.RuneSelf && !unicode.Is(unicode.Latin, r) }

func appendLower(dst []byte, word string) []byte {
	for _, r := range word {
		if r == '’' {
			r = '\''
		}
		dst = utf8.AppendRune(dst, unicode.ToLower(r))
	}
	return dst
}

func dropASCII(r rune) rune {
	if r < utf8.RuneSelf {
		return -1
	}
	return r
}

// askLibrary chooses among all the library's languages. In Latin letters it is too often sure of a list of names.
func askLibrary(prose string) (lang string, sure bool) {
	found := whatlanggo.Detect(prose)
	return code(found.Lang.Iso6393()), found.IsReliable() && found.Script != unicode.Latin
}

func askAmong(prose string, among profileSet) string {
	whitelist := map[whatlanggo.Lang]bool{}
	for i, p := range profiles {
		if among>>i&1 != 0 {
			whitelist[p.lang] = true
		}
	}
	return code(whatlanggo.DetectLangWithOptions(prose, whatlanggo.Options{Whitelist: whitelist}).Iso6393())
}

// A tally counts votes by profile.
type tally struct {
	votes       [len(profiles)]int
	leader      int
	most, lead  int
	commonWords int
}

// fullVote is shared among the languages that have a word.
const fullVote = 60

func (t *tally) add(word []byte) {
	voters := profilesWithWord(word)
	if voters != 0 {
		t.commonWords++
	} else if voters = profilesWithLetters(word); voters == 0 {
		return
	}
	share := fullVote / bits.OnesCount32(voters)
	second := 0
	t.most = 0
	for i := range t.votes {
		t.votes[i] += share * int(voters>>i&1)
		if votes := t.votes[i]; votes > t.most {
			t.leader, t.most, second = i, votes, t.most
		} else {
			second = max(second, votes)
		}
	}
	t.lead = t.most - second
}

// contenders are the profiles near the lead or, with no votes at all, the widespread ones.
func (t *tally) contenders() (near profileSet) {
	for i, votes := range t.votes {
		if t.most-votes < fullVote/2 && (profiles[i].widespread || votes > 0 && t.most >= fullVote) {
			near |= 1 << i
		}
	}
	return near
}
