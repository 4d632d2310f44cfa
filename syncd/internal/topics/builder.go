package topics

import (
	"strings"

	"hashlight/shared/text"
)

// A Builder makes a Corpus of posts that are still text. The zero value is empty.
type Builder struct {
	Corpus
	wordIDs, tagIDs, authorIDs numbering
	post                       Post
}

// AddText appends a post. Its tags are as written, and its author may be "".
func (b *Builder) AddText(words, tags []string, author string) {
	b.post = Post{Words: b.post.Words[:0], Tags: b.post.Tags[:0]}
	for _, word := range words {
		id := b.wordIDs.of(word)
		if b.post.Words = append(b.post.Words, id); int(id) == len(b.Spellings) {
			b.Spellings = append(b.Spellings, strings.Clone(word))
		}
	}
	for _, tag := range tags {
		id := b.tagIDs.of(text.Identity(tag))
		if b.post.Tags = append(b.post.Tags, id); int(id) == len(b.TagSpellings) {
			b.TagSpellings = append(b.TagSpellings, strings.Clone(tag))
		}
	}
	if author != "" {
		b.post.Author = b.authorIDs.of(author) + 1
	}
	b.Add(b.post)
}

// FindWord returns the id of a word.
func (b *Builder) FindWord(word string) (id uint32, found bool) {
	id, found = b.wordIDs[word]
	return id, found
}

// A numbering gives strings the numbers from zero up, as they come.
type numbering map[string]uint32

func (n *numbering) of(s string) uint32 {
	id, found := (*n)[s]
	if !found {
		if *n == nil {
			*n = make(numbering)
		}
		id = uint32(len(*n))
		(*n)[strings.Clone(s)] = id
	}
	return id
}
