package ingest

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"hashlight/syncd/internal/source"
)

// Posts calls yield with each post of some input.
type Posts func(yield func(source.Post) error) error

// A Tally counts the posts that were stored, and those that had no hashtag to learn.
type Tally struct {
	Accepted int `json:"accepted"`
	Untagged int `json:"untagged"`
}

// Send stores new posts of the operator's own, and returns once they are on disk. If reading fails
// halfway, the posts up to there are stored and counted.
func (w *Writer) Send(ctx context.Context, to string, posts Posts) (Tally, error) {
	return w.write(ctx, to, posts, false)
}

// Import is Send for an archive. It returns once clients can get the posts, and the same archive
// again adds nothing, even if its posts have no ids.
func (w *Writer) Import(ctx context.Context, to string, posts Posts) (Tally, error) {
	return w.write(ctx, to, withIDs(posts), true)
}

func (w *Writer) write(ctx context.Context, to string, posts Posts, archive bool) (tally Tally, _ error) {
	b := w.newBatch(ctx, archive)
	var failed error
	readErr := source.Prepare(ctx, posts,
		func(post source.Post) routed { return w.prepare(post, to, !archive) },
		func(step routed) error {
			if len(step.Entry.Tags) == 0 {
				tally.Untagged++
				return nil
			}
			tally.Accepted++
			failed = b.add(step.channel, &step.Step)
			return failed
		})
	if failed == nil {
		failed = b.finish()
	}
	if failed != nil {
		return Tally{}, failed
	}
	if readErr != nil && tally.Accepted > 0 && !errors.Is(readErr, context.Canceled) {
		readErr = fmt.Errorf("%w (%d other posts were stored)", readErr, tally.Accepted)
	}
	return tally, readErr
}

// withIDs names a post that has no id by its content, and by how often that content came before.
func withIDs(posts Posts) Posts {
	return func(yield func(source.Post) error) error {
		// Only repeats within a window matter, so the count may start again now and then.
		const mostCounted = 4_000_000
		seen := map[uint64]uint32{}
		return posts(func(post source.Post) error {
			if post.ID == "" && len(post.Tags) > 0 {
				if len(seen) == mostCounted {
					clear(seen)
				}
				content := xxhash.Sum64String(post.Author + "\x00" + strconv.FormatInt(post.Time.Unix(), 10) + "\x00" + post.Text)
				seen[content]++
				post.ID = "\x00" + strconv.FormatUint(content, 36) + "." + strconv.FormatUint(uint64(seen[content]), 36)
			}
			return yield(post)
		})
	}
}
