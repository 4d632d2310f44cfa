package source

// A backlog delays the posts of a captured stream, so that a later deletion or edit can still reach them.
type backlog struct {
	queue    []*heldPost
	byID     map[string]*heldPost
	byAuthor map[string][]*heldPost // oldest first, like the queue
	bytes    int
}

type heldPost struct {
	Post
	withdrawn bool
}

func (b *backlog) empty() bool { return len(b.queue) == 0 }

func (b *backlog) add(event Event, skip func(Reason)) {
	held := b.byID[event.Post.ID]
	switch {
	case event.Change == AccountClosed:
		skip(NotAPost)
		for _, held := range b.byAuthor[event.Post.Author] {
			held.withdrawn = true
		}
	case event.Change == Deleted:
		skip(NotAPost)
		if held != nil {
			held.withdrawn = true
		}
	case held == nil:
		b.push(&heldPost{Post: event.Post})
	case event.Change == Edited:
		skip(Superseded)
		event.Post.Author = held.Author
		b.bytes += event.Post.size() - held.size()
		held.Post = event.Post
	default:
		skip(Repeat)
	}
}

func (b *backlog) push(held *heldPost) {
	if b.byID == nil {
		b.byID, b.byAuthor = map[string]*heldPost{}, map[string][]*heldPost{}
	}
	if held.ID != "" {
		b.byID[held.ID] = held
	}
	b.queue = append(b.queue, held)
	b.byAuthor[held.Author] = append(b.byAuthor[held.Author], held)
	b.bytes += held.size()
}

// release lets the oldest posts go until at most keep bytes are held.
func (b *backlog) release(keep int, deliver func(Post) error, skip func(Reason)) error {
	for b.bytes > keep {
		held := b.queue[0]
		b.queue[0], b.queue = nil, b.queue[1:]
		b.bytes -= held.size()
		delete(b.byID, held.ID)
		if rest := b.byAuthor[held.Author][1:]; len(rest) > 0 {
			b.byAuthor[held.Author] = rest
		} else {
			delete(b.byAuthor, held.Author)
		}
		if held.withdrawn {
			skip(Withdrawn)
		} else if err := deliver(held.Post); err != nil {
			return err
		}
	}
	return nil
}
