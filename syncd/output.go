package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// An outputFile is opened before the long work that fills it, so that a wrong path fails at once, and takes
// the place of an earlier file only when it is whole.
type outputFile struct {
	path      string
	temporary *os.File
}

func createOutput(path string) (*outputFile, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0) // such as /dev/stdout, which cannot be replaced
		return &outputFile{temporary: file}, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return &outputFile{path, file}, nil
}

func (o *outputFile) write(content []byte) error {
	_, err := o.temporary.Write(content)
	if o.path == "" {
		return err
	}
	if err := errors.Join(err, o.temporary.Chmod(0o644), o.temporary.Sync(), o.temporary.Close()); err != nil {
		return err
	}
	return os.Rename(o.temporary.Name(), o.path)
}

// discard cleans up, unless write has succeeded.
func (o *outputFile) discard() {
	o.temporary.Close()
	if o.path != "" {
		os.Remove(o.temporary.Name())
	}
}
