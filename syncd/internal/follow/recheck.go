package follow

// Polling shows no deletion or edit, so the posts that it brought are asked for again, a few times.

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
)

type watchedPost struct {
	id          string
	fingerprint uint64
	due         time.Time
}

// A watchList has a queue for each of the pace's rechecks.
type watchList struct {
	queues [][]watchedPost
}

func (w *watchList) add(round int, post watchedPost) {
	if round == len(w.queues) {
		w.queues = append(w.queues, nil)
	}
	queue := w.queues[round]
	w.queues[round] = append(queue[max(0, len(queue)+1-maxWatched):], post)
}

// due fills a request with posts that are nearly due, since it costs the same.
func (w *watchList) due() (round int, posts []watchedPost) {
	for round, queue := range w.queues {
		if len(queue) > 0 && time.Now().After(queue[0].due) {
			return round, queue[:min(len(queue), idsPerRecheck)]
		}
	}
	return 0, nil
}

func fingerprint(post source.Post) uint64 {
	return xxhash.Sum64String(fmt.Sprint(post.Text, post.Tags, post.Sensitive))
}

// recheck makes one request, if any post is due. The server leaves out what is deleted, or by a closed account.
func (m *mastodon) recheck(ctx context.Context, s *session) error {
	round, posts := m.watched.due()
	if len(posts) == 0 {
		return nil
	}
	query := url.Values{}
	for _, post := range posts {
		query.Add("id[]", post.id)
	}
	statuses, err := m.statuses(ctx, s, "api/v1/statuses", query)
	if isRefusal(err) {
		s.log.Warn("cannot learn of deleted posts: that takes Mastodon 4.3, or a token", "source", s.Name(), "error", err)
		m.watched = watchList{}
		return nil
	} else if err != nil {
		return err
	}
	m.watched.queues[round] = m.watched.queues[round][len(posts):]
	for _, post := range posts {
		now := status{Event: source.Event{Post: source.Post{ID: post.id}}, err: source.Withdrawn}
		if at := slices.IndexFunc(statuses, func(t status) bool { return t.Post.ID == post.id }); at >= 0 {
			now = statuses[at]
		}
		if now.Change = source.Edited; now.objection() != nil || fingerprint(now.Post) != post.fingerprint {
			if err := m.take(s, now); err != nil {
				return err
			}
		}
		if next := round + 1; now.objection() == nil && next < len(s.pace.rechecks) {
			m.watched.add(next, watchedPost{post.id, fingerprint(now.Post), time.Now().Add(s.pace.rechecks[next])})
		}
	}
	return nil
}
