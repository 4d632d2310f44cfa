package ingest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"hashlight/syncd/internal/store"
)

// ImportFiles imports those of the files and folders that it has not imported before, and returns the
// others. Ids alone would not do: they are forgotten with their posts, so a file that is longer than the
// window would be learned again, and a deleted post would come back.
//
// A file is known by its content and by settings, which stands for the way it is read.
func (w *Writer) ImportFiles(
	ctx context.Context, to string, paths []string, settings string, read func(paths []string) Posts,
) (tally Tally, known []string, err error) {
	var fresh []string
	var marks []store.Cursor
	for _, path := range paths {
		key, err := fileKey(path, to+"\x00"+settings)
		if err != nil {
			return tally, nil, err
		}
		mark, err := w.store.Cursor(ctx, key)
		if err != nil {
			return tally, nil, err
		}
		if mark != "" {
			known = append(known, path)
		} else if fresh = append(fresh, path); key != "" {
			marks = append(marks, store.Cursor{Source: key, Position: "learned"})
		}
	}
	if len(fresh) == 0 {
		return tally, known, nil
	}
	if tally, err = w.Import(ctx, to, read(fresh)); err != nil || tally.Accepted == 0 {
		return tally, known, err
	}
	for _, mark := range marks {
		if err := w.store.SetCursor(ctx, mark); err != nil {
			return tally, known, err
		}
	}
	return tally, known, nil
}

// fileKey returns "" for what can be read only once, such as a pipe.
func fileKey(path, settings string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return "", nil //nolint:nilerr // Reading reports a missing file, and knows the name of stdin.
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	digest := sha256.New()
	digest.Write([]byte(settings))
	err = filepath.WalkDir(path, func(path string, _ fs.DirEntry, err error) error {
		if info, statErr := os.Stat(path); err != nil || statErr != nil || !info.Mode().IsRegular() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(digest, file)
		return err
	})
	return fmt.Sprintf("file %x", digest.Sum(nil)[:16]), err
}
