package suggest

import (
	"cmp"
	"slices"
	"strings"

	"hashlight/shared/text"
	"hashlight/shared/window"
)

// maxTerms bounds the work for a very long draft, whose rarest words say most.
const maxTerms = 48

// A draft is a request's text, as the window knows it.
type draft struct {
	// terms are its distinct known words, rarest first.
	terms []term
	// written are the identities of the tags that it has already.
	written    []string
	writtenIDs []uint32

	pieces  []piece
	letters string

	// While completing, prefix is the unfinished tag as written, and typed is its letters.
	completing    bool
	prefix, typed string
}

type term struct {
	id uint32
	*window.Word
	rarity, weight float32
}

func (q *query) readDraft() {
	q.draft = draft{terms: q.terms[:0], written: q.written[:0], writtenIDs: q.writtenIDs[:0], pieces: q.pieces[:0]}
	body := q.Text
	if q.Typing {
		body = q.withoutUnfinished()
	}
	for _, word := range text.Words(body) {
		if id, known := q.window.FindWord(word); known && q.wordWeights[id] == 0 && (q.window.Word(id).Uses() > 0 || q.isRanked()) {
			q.terms, q.wordWeights[id] = append(q.terms, term{id: id, Word: q.window.Word(id)}), 1
		}
	}
	q.clearWordWeights()
	slices.SortFunc(q.terms, func(a, b term) int {
		return cmp.Or(a.Uses()-b.Uses(), strings.Compare(a.Text, b.Text))
	})
	q.terms = q.terms[:min(len(q.terms), maxTerms)]
	for _, tag := range text.Hashtags(body) {
		identity := text.Identity(tag)
		if len(q.written) == window.MaxRowTags || slices.Contains(q.written, identity) {
			continue
		}
		q.written = append(q.written, identity)
		if id, known := q.window.FindTag(identity); known {
			q.writtenIDs = append(q.writtenIDs, id)
		}
	}
	if q.isRanked() {
		q.readPieces(body)
	}
}

// isRanked reports whether the ranker answers. It alone can complete, and use words that only the writer has.
func (q *query) isRanked() bool { return q.Method == Ranked || q.completing }

func (q *query) clearWordWeights() {
	for _, term := range q.terms {
		q.wordWeights[term.id] = 0
	}
}

// withoutUnfinished cuts out the hashtag or word that the writer is in the middle of.
func (q *query) withoutUnfinished() string {
	if tag, open := text.OpenHashtag(q.Text, q.Caret); open {
		q.completing, q.prefix, q.typed = true, tag.Name(), text.Letters(text.Identity(tag.Name()))
		return q.Text[:tag.Start] + q.Text[tag.End():]
	}
	for token := range text.Tokens(q.Text) {
		if token.End() == q.Caret && token.Kind == text.Word && !q.isFinished(string(text.AppendWord(nil, token.Text))) {
			return q.Text[:token.Start] + q.Text[token.End():]
		}
	}
	return q.Text
}

// isFinished reports whether a word is known and begins no other. On the way to "carbon", "car" would
// otherwise bring up its own tags for one keystroke.
func (q *query) isFinished(word string) bool {
	if _, known := q.window.FindWord(word); !known {
		return false
	}
	for id := range uint32(q.window.WordIDs()) {
		if rest, begins := strings.CutPrefix(q.window.Word(id).Text, word); begins && rest != "" && rest != "s" {
			return false
		}
	}
	return true
}
