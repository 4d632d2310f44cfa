// Package history is what a device knows of its writer: their own posts, and the tags that they took or
// turned down. It holds words and tags, not ids, so it outlives any model. It never leaves the device.
package history

import (
	"slices"
	"strings"

	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/shared/window"
)

const (
	// MaxPosts is how many of the newest posts are kept.
	MaxPosts = 1000
	// maxDismissed bounds the dismissed tags, the longest untouched of which are forgiven.
	maxDismissed = 1000
)

// A Post is the sorted, distinct words of a post, and its tags as written.
type Post struct{ Words, Tags []string }

// A History is empty at its zero value. It is for one goroutine.
type History struct {
	posts     []Post   // oldest first
	dismissed []string // an identity for each dismissal, oldest first
	muted     map[string]bool

	// The ids of writer are held in window until the history or the window changes.
	writer *suggest.Writer
	window *window.Window
}

// Remember adds a post that the writer sent. One with no tags, or that is there already, adds nothing.
func (h *History) Remember(sent string) {
	tags := text.Hashtags(sent)
	if len(tags) == 0 {
		return
	}
	words := text.Words(sent)
	slices.Sort(words)
	h.add(Post{Words: slices.Compact(words), Tags: tags})
}

func (h *History) add(post Post) {
	post.Words = post.Words[:min(len(post.Words), window.MaxRowWords)]
	post.Tags = post.Tags[:min(len(post.Tags), window.MaxRowTags)]
	h.release()
	// The tags that were accepted while this post was written are now in the post itself.
	h.posts = slices.DeleteFunc(h.posts, func(kept Post) bool {
		if len(kept.Words) == 0 && len(kept.Tags) == 1 {
			return slices.Contains(post.Tags, kept.Tags[0])
		}
		return slices.Equal(kept.Words, post.Words) && slices.Equal(kept.Tags, post.Tags)
	})
	h.posts = newest(append(h.posts, post), MaxPosts)
	for _, tag := range post.Tags {
		identity := text.Identity(tag)
		h.dismissed = slices.DeleteFunc(h.dismissed, func(dismissed string) bool { return dismissed == identity })
	}
}

// Accept notes that the writer took a suggestion. It counts as a post with no words, since not every
// site tells when a post is sent.
func (h *History) Accept(tag string) { h.add(Post{Tags: []string{tag}}) }

// Dismiss notes that the writer turned a suggestion down.
func (h *History) Dismiss(tag string) {
	h.release()
	h.dismissed = newest(append(h.dismissed, text.Identity(tag)), maxDismissed)
}

// Mute replaces the tags that are never offered. They are a setting, and not part of Export.
func (h *History) Mute(tags []string) {
	h.release()
	h.muted = make(map[string]bool, len(tags))
	for _, tag := range tags {
		h.muted[text.Identity(strings.TrimLeft(tag, "#＃"))] = true
	}
}

// Writer returns the history in a window's ids, which it holds there.
func (h *History) Writer(w *window.Window) *suggest.Writer {
	if h.window == w {
		return h.writer
	}
	h.release()
	h.window, h.writer = w, &suggest.Writer{Muted: h.muted, Dismissed: make(map[string]int)}
	for _, post := range slices.Backward(h.posts) {
		var row window.Row
		for _, word := range post.Words {
			row.Words = append(row.Words, w.HoldWord(word))
		}
		for _, written := range post.Tags {
			use := w.HoldTag(written)
			if _, tag := w.Spelled(use); slices.Contains(row.Tags, tag) {
				w.ReleaseTag(use)
			} else {
				row.Tags, row.Uses = append(row.Tags, tag), append(row.Uses, use)
			}
		}
		h.writer.Posts = append(h.writer.Posts, row)
	}
	for _, identity := range h.dismissed {
		h.writer.Dismissed[identity]++
	}
	return h.writer
}

// Reset replaces the posts, oldest first, and forgets all dismissals.
func (h *History) Reset(posts []Post) {
	h.release()
	h.posts, h.dismissed = newest(posts, MaxPosts), nil
}

func (h *History) release() {
	if h.window == nil {
		return
	}
	for _, row := range h.writer.Posts {
		for _, word := range row.Words {
			h.window.ReleaseWord(word)
		}
		for _, use := range row.Uses {
			h.window.ReleaseTag(use)
		}
	}
	h.window, h.writer = nil, nil
}

func newest[T any](items []T, most int) []T { return items[max(0, len(items)-most):] }
