// Package source turns files and live streams into public posts.
package source

import "time"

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
