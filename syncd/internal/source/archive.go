package source

import (
	"cmp"
	"io/fs"
	"slices"
)

// An archive collects one account's posts, which its files keep in no reliable order.
type archive struct {
	posts []Post
	bytes int
}

func (a *archive) add(post Post) error {
	if a.bytes += post.size(); a.bytes > maxArchiveBytes {
		return errLargeArchive
	}
	a.posts = append(a.posts, post)
	return nil
}

// checkArchiveSize refuses before any work what add would refuse only after much of it.
func (f folder) checkArchiveSize(files ...string) error {
	var size int64
	for _, file := range files {
		if info, err := fs.Stat(f.files, file); err == nil {
			size += info.Size()
		}
	}
	if size > maxArchiveBytes {
		return inFile(f.name, errLargeArchive)
	}
	return nil
}

// oldestFirst delivers the posts that read finds, in order of time.
func (r *reading) oldestFirst(read func() error) error {
	if r.archive != nil {
		return read()
	}
	collected := &archive{}
	r.archive = collected
	err := read()
	r.archive = nil
	if err != nil {
		return err
	}
	slices.SortStableFunc(collected.posts, func(a, b Post) int {
		return cmp.Or(a.Time.Compare(b.Time), CompareIDs(a.ID, b.ID))
	})
	for _, post := range collected.posts {
		if err := cmp.Or(r.ctx.Err(), r.deliver(post)); err != nil {
			return err
		}
	}
	return nil
}

// CompareIDs orders the ids of X and Mastodon, which are numbers of any length and grow with time.
func CompareIDs(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
