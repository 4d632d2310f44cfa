package learn

import (
	"slices"

	"hashlight/shared/history"
	"hashlight/shared/suggest"
	"hashlight/shared/window"
)

// A View reads a Learner that is held still.
type View struct {
	*window.Window
	learner *Learner
}

// Read calls read with the model held still. Learning waits meanwhile; queries do not.
func (l *Learner) Read(read func(View)) {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	read(View{l.window, l})
}

// Len is the number of posts in the window.
func (l *Learner) Len() int {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	return l.window.Len()
}

// Withdrawals changes whenever a row leaves before its time.
func (v View) Withdrawals() uint64 { return v.learner.withdrawals }

// IsOpen reports whether a row came from an open stream.
func (v View) IsOpen(number uint32) bool { return v.learner.origins.of(number).open }

// Author returns the Key of a row's author.
func (v View) Author(number uint32) uint64 { return v.learner.origins.of(number).author }

// MayPublishWord reports whether enough posts, or on an open stream enough authors, used a word.
func (v View) MayPublishWord(id uint32) bool { return v.learner.hasQuorum(v.Word(id).Rows(), 1) }

// MayPublishTag reports whether the operator's own posts, or enough authors, used a tag.
func (v View) MayPublishTag(id uint32) bool { return v.learner.hasQuorum(v.Tag(id).Rows(), quorum) }

// History returns the posts that an author's device would remember, oldest first.
func (v View) History(author uint64) []history.Post {
	var posts []history.Post
	for _, row := range slices.Backward(v.learner.writer(author, nil).Posts) {
		post := history.Post{Words: make([]string, len(row.Words)), Tags: make([]string, len(row.Uses))}
		for i, word := range row.Words {
			post.Words[i] = v.Word(word).Text
		}
		for i, use := range row.Uses {
			post.Tags[i], _ = v.Spelled(use)
		}
		posts = append(posts, post)
	}
	return posts
}

// writer returns an author's posts, in the array of reuse if that is large enough.
func (l *Learner) writer(author uint64, reuse []window.Row) *suggest.Writer {
	writer := &suggest.Writer{Posts: reuse[:0]}
	for number := range l.origins.byAuthor(author) {
		if len(writer.Posts) == history.MaxPosts {
			break
		}
		if l.window.Has(number) {
			writer.Posts = append(writer.Posts, l.window.Row(number))
		}
	}
	return writer
}
