// Package source turns files and live streams into public posts.
package source

import (
	"strings"
	"time"
)

// A Post is one public post. Only Text is always there.
type Post struct {
	ID     string    `json:"id,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	Author string    `json:"author,omitempty"`
	Lang   string    `json:"lang,omitempty"`
	Text   string    `json:"text"`
	// Tags are as written, without the sign.
	Tags  []string `json:"tags"`
	Label string   `json:"label,omitempty"`
	// Sensitive is set where the author or the service put a warning on the post.
	Sensitive bool `json:"-"`
}

// size is roughly the memory that holding the post takes.
func (p Post) size() int {
	const overhead, perTag = 250, 32
	return overhead + len(p.ID) + len(p.Author) + len(p.Text) + len(p.Label) + perTag*len(p.Tags)
}

// check is the last step of every decoder.
func (p Post) check() error {
	switch {
	case len(p.Text) > MaxTextBytes:
		return errLongText
	case max(len(p.ID), len(p.Author), len(p.Lang), len(p.Label)) > maxFieldBytes:
		return errLongField
	case len(p.Tags) == 0 && strings.TrimSpace(p.Text) == "":
		return NoText
	}
	return nil
}
