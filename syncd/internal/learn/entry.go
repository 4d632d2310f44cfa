package learn

import (
	"slices"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"hashlight/shared/offensive"
	"hashlight/shared/text"
	"hashlight/syncd/internal/source"
)

// The server's log stores entries, so a change to Entry is a change of the store's format.
//go:generate go tool msgp -file $GOFILE -io=false -tests=false
//msgp:tuple Entry

// maxTagBytes is past what any network allows: 64 graphemes and 640 bytes on Bluesky.
const maxTagBytes = 640

// An Entry is a post made ready to learn.
type Entry struct {
	ID, Author uint64 // by Key
	Hour       uint32 // since 1970; 0 if unknown
	Words      []string
	Tags       []string // as written, without offensive ones
	// Text is what the ranker practises on. The window does not keep it.
	Text string
	// Open marks a post from an open stream, rather than from the operator's own data.
	Open bool
	// Sensitive and Stuffed keep an open post from being learned.
	Sensitive, Stuffed bool
}

// Key stands for a post's id or author. It is 0 for none.
func Key(s string) uint64 {
	if s == "" {
		return 0
	}
	return xxhash.Sum64String(s) | 1
}

// Prepare does the part of learning that needs no model, and so can run on all cores.
func Prepare(post source.Post) Entry {
	entry := Entry{
		ID: Key(post.ID), Author: Key(post.Author), Sensitive: post.Sensitive, Stuffed: len(post.Tags) > maxOpenTags,
		Tags: post.Tags,
	}
	if slices.ContainsFunc(post.Tags, isUnwanted) {
		entry.Tags = slices.DeleteFunc(slices.Clone(post.Tags), isUnwanted)
	}
	if len(entry.Tags) == 0 {
		return entry
	}
	if seconds := post.Time.Unix(); seconds > 0 {
		entry.Hour = uint32(seconds / 3600)
	}
	entry.Words, entry.Text = text.Words(post.Text), post.Text
	return entry
}

func isUnwanted(tag string) bool {
	return tag == "" || len(tag) > maxTagBytes || !utf8.ValidString(tag) || offensive.Tag(tag)
}
