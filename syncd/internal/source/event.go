package source

// A Change is what an Event does to the set of public posts.
type Change uint8

// The changes that a live stream reports.
const (
	// Created adds the event's post.
	Created Change = iota
	// Edited replaces the post that has the same ID.
	Edited
	// Deleted withdraws a post; only its ID is set.
	Deleted
	// AccountClosed withdraws all posts of an author; only the Author is set.
	AccountClosed
)

// An Event is one step of a live stream.
type Event struct {
	Change Change
	Post   Post
	// Cursor resumes the stream at this event. Only the follower that made it can read it.
	Cursor string
}
