package follow

// Polling shows no deletion or edit, so the posts that it brought are asked for again, a few times.
// A stream shows them, but not those of a gap, so its newest posts are asked for again after each.

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"hashlight/syncd/internal/source"
)

const (
	idsPerRecheck = 20 // the most that a server takes
	maxWatched    = 200_000
	maxStreamed   = 20_000 // twenty minutes of requests
)

type watchedPost struct {
	id          string
	fingerprint uint64
	round       int // of the pace's rechecks
	due         time.Time
}

// A watchList has a queue for each round, so that each queue is in order of time.
type watchList map[int][]watchedPost

func (w watchList) add(id string, post source.Post, round int, p pace) {
	if round < len(p.rechecks) && len(post.Tags) > 0 {
		queue := w[round]
		w[round] = append(queue[max(0, len(queue)+1-maxWatched):], watchedPost{id, fingerprint(post), round, time.Now().Add(p.rechecks[round])})
	}
}

// watch notes a new post.
func (m *mastodon) watch(id string, post source.Post, p pace) {
	if m.token == "" {
		m.watched.add(id, post, 0, p)
	} else if len(post.Tags) > 0 {
		// It is past the last round, so that it is asked for once after a gap.
		m.streamed = append(m.streamed[max(0, len(m.streamed)+1-maxStreamed):], watchedPost{id: id, fingerprint: fingerprint(post), round: len(p.rechecks)})
	}
}

// doubtStreamed makes the posts from before a gap due, newest first, as those are deleted most.
func (m *mastodon) doubtStreamed(p pace) {
	m.watched = watchList{len(p.rechecks): slices.Clone(m.streamed)}
	slices.Reverse(m.watched[len(p.rechecks)])
}

// recheckBetweenFrames never waits for the rate limit, and a failed request does not cost the stream.
func (m *mastodon) recheckBetweenFrames(ctx context.Context, s *session) error {
	if time.Now().After(m.nextRequest) {
		if _, err := m.recheck(ctx, s); err != nil && s.stopped == nil {
			s.log.Debug("could not ask for posts again", "source", s.Name(), "error", err)
			m.nextRequest = time.Now().Add(max(time.Until(m.nextRequest), s.pace.poll))
		}
	}
	return s.stopped
}

// due leaves the posts in their queues, in case the request fails.
func (w watchList) due() (posts []watchedPost) {
	now := time.Now()
	for _, queue := range w {
		for _, post := range queue {
			if len(posts) == idsPerRecheck || post.due.After(now) {
				break
			}
			posts = append(posts, post)
		}
	}
	return posts
}

func fingerprint(post source.Post) uint64 {
	return xxhash.Sum64String(fmt.Sprint(post.Text, post.Tags, post.Sensitive))
}

// recheck makes one request, if any post is due. The server leaves out what is deleted, or by a closed account.
func (m *mastodon) recheck(ctx context.Context, s *session) (full bool, err error) {
	posts := m.watched.due()
	if len(posts) == 0 {
		return false, nil
	}
	query := url.Values{}
	for _, post := range posts {
		query.Add("id[]", post.id)
	}
	statuses, err := m.statuses(ctx, s, "api/v1/statuses", query)
	if isRefusal(err) {
		s.log.Warn("cannot ask for posts again, to learn of missed deletions: that takes Mastodon 4.3", "source", s.Name(), "error", err)
		clear(m.watched)
		return false, nil
	} else if err != nil {
		return false, err
	}
	for _, post := range posts {
		m.watched[post.round] = m.watched[post.round][1:]
		now := status{Event: source.Event{Post: source.Post{ID: post.id}}, err: source.Withdrawn}
		if at := slices.IndexFunc(statuses, func(t status) bool { return t.Post.ID == post.id }); at >= 0 {
			now = statuses[at]
		}
		now.Change = source.Edited
		stands := now.objection() == nil
		if stands {
			m.watched.add(post.id, now.Post, post.round+1, s.pace)
		}
		if !stands || fingerprint(now.Post) != post.fingerprint {
			if err := m.take(s, now); err != nil {
				return false, err
			}
		}
	}
	return len(posts) == idsPerRecheck, nil
}
