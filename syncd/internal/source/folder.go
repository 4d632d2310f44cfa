package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A folder is a directory, or the inside of a zip.
type folder struct {
	name    string
	files   fs.FS
	metered func(io.Reader) io.Reader
}

func (r *reading) diskFolder(name string) folder {
	return folder{name, os.DirFS(name), func(in io.Reader) io.Reader { return r.meter.countPacked(in) }}
}

func (f folder) read(file string, read func(name string, in io.Reader) error) error {
	if path.Base(file) == outboxFile {
		if err := f.checkArchiveSize(file); err != nil {
			return err
		}
	}
	name := filepath.Join(f.name, file)
	in, err := f.files.Open(file)
	if err != nil {
		return inFile(name, err)
	}
	defer in.Close()
	return inFile(name, read(name, in))
}

var postExtensions = []string{".csv", ".json", ".jsonl", ".ndjson", ".tab", ".tsv", ".txt", ".zip"}

// list returns the files to read, in order of name. Of an archive that is one file, which stands for all of it:
// the others hold likes, direct messages and the like.
func (f folder) list() ([]string, error) {
	var files []string
	err := fs.WalkDir(f.files, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			if !isClutter(entry.Name()) && slices.Contains(postExtensions, extension(file)) {
				files = append(files, file)
			}
			return nil
		case file != "." && isClutter(entry.Name()):
			return fs.SkipDir
		}
		if main := f.archiveIn(file); main != "" {
			files = append(files, main)
			return fs.SkipDir
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%w: it is no X or Mastodon archive, and has no file ending in %s", ErrNoPosts, strings.Join(postExtensions, ", "))
	}
	return files, inFile(f.name, err)
}

func isClutter(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return slices.Contains([]string{"", "__macosx", "readme", "license", "licence"}, stem)
}

func (f folder) archiveIn(dir string) (main string) {
	for _, name := range []string{outboxFile, "tweets.js", "tweet.js", "data/tweets.js", "data/tweet.js"} {
		if _, err := fs.Stat(f.files, path.Join(dir, name)); err == nil {
			return path.Join(dir, name)
		}
	}
	return ""
}

func (r *reading) folderInput(name string) (input, error) {
	dir := r.diskFolder(name)
	files, err := dir.list()
	if err != nil {
		return input{}, err
	}
	var size int64
	for _, file := range files {
		info, err := fs.Stat(dir.files, file)
		if err != nil {
			return input{}, inFile(name, err)
		}
		size += info.Size()
	}
	return input{name, size, func() error { return r.readFolder(dir, files, r.readPacked) }}, nil
}

func (r *reading) readFolder(dir folder, files []string, read func(name string, in io.Reader) error) error {
	var failures []error
	for _, file := range files {
		var err error
		if xTweetsFile.MatchString(path.Base(file)) {
			err = r.readXArchive(dir, path.Dir(file))
		} else {
			err = dir.read(file, read)
		}
		failures = append(failures, err)
		if r.interruption() != nil || errors.Is(err, ErrTooLarge) {
			break
		}
	}
	return errors.Join(failures...)
}
