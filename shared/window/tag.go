package window

import (
	"slices"

	"hashlight/shared/text"
)

// A Tag is what the window knows of one hashtag, in all its spellings. Its fields are read-only.
type Tag struct {
	Identity string
	// Letters is the identity without accents and joiners.
	Letters string
	// Tags counts the other tags of the rows that hold this one.
	Tags Tally
	Postings
	// Adoptions counts the uses by an author who was not among the tag's latest users.
	Adoptions uint32

	// agreements counts, over all pairs of its rows, the words that both have.
	agreements     uint64
	totalRowLength uint64
	heat           Heat
	heatAt         uint32
	spellings      []uint32
}

// Cohesion is how many words two of the tag's rows share, on average: high for a slogan, low for a place.
func (t *Tag) Cohesion() float32 {
	uses := float32(t.Uses())
	return float32(t.agreements) / (uses*(uses-1)/2 + 0.5)
}

// MeanRowLength is the mean number of words in the rows that hold the tag.
func (t *Tag) MeanRowLength() float32 { return float32(t.totalRowLength) / float32(t.Uses()) }

type spelling struct {
	text string
	tag  uint32
	uses uint32
}

// Tag returns the tag with an id. The pointer is valid until the window changes.
func (w *Window) Tag(id uint32) *Tag { return &w.tags.entries[id] }

// TagIDs is one more than the highest tag id. Free ids have a Tag with no Identity.
func (w *Window) TagIDs() int { return len(w.tags.entries) }

// FindTag returns the id of the tag with an identity.
func (w *Window) FindTag(identity string) (id uint32, found bool) {
	id, found = w.tags.ids[identity]
	return id, found
}

// TagsWithLetters returns the tags whose Letters are the given ones.
func (w *Window) TagsWithLetters(letters string) []uint32 { return w.tagsByLetters[letters] }

// Spelled returns the text of a use, and the tag that it spells.
func (w *Window) Spelled(use Use) (written string, tag uint32) {
	entry := &w.spellings.entries[use>>1]
	return entry.text, entry.tag
}

// Spelling returns a tag as it should be shown: the commonest CamelCase spelling, else the commonest.
func (w *Window) Spelling(tag uint32) string {
	// A CamelCase spelling this much rarer than the usual one is a slip of the shift key.
	const camelCaseAdvantage = 20
	var best string
	bestVotes := -1
	for _, id := range w.Tag(tag).spellings {
		entry := &w.spellings.entries[id]
		votes := int(entry.uses)
		if text.IsCamelCase(entry.text) {
			votes *= camelCaseAdvantage
		}
		if votes > bestVotes || votes == bestVotes && entry.text < best {
			best, bestVotes = entry.text, votes
		}
	}
	return best
}

// HoldTag returns a use of the tag as written, which stays valid until ReleaseTag, even with no row using it.
func (w *Window) HoldTag(written string) Use {
	id, kept, isNew := w.spellings.hold(written)
	if isNew {
		tagID, identity, isNewTag := w.tags.hold(text.Identity(written))
		tag := w.Tag(tagID)
		if isNewTag {
			tag.Identity, tag.Letters = identity, text.Letters(identity)
			w.tagsByLetters[tag.Letters] = append(w.tagsByLetters[tag.Letters], tagID)
		}
		tag.spellings = append(tag.spellings, id)
		w.spellings.entries[id] = spelling{text: kept, tag: tagID}
	}
	return id << 1
}

// ReleaseTag undoes one HoldTag.
func (w *Window) ReleaseTag(use Use) {
	if !w.spellings.release(use >> 1) {
		return
	}
	written, tagID := w.Spelled(use)
	w.spellings.drop(use>>1, written)
	tag := w.Tag(tagID)
	tag.spellings = without(tag.spellings, use>>1)
	if !w.tags.release(tagID) {
		return
	}
	if others := without(w.tagsByLetters[tag.Letters], tagID); len(others) > 0 {
		w.tagsByLetters[tag.Letters] = others
	} else {
		delete(w.tagsByLetters, tag.Letters)
	}
	w.tags.drop(tagID, tag.Identity)
}

func without(ids []uint32, id uint32) []uint32 {
	at := slices.Index(ids, id)
	return slices.Delete(ids, at, at+1)
}
