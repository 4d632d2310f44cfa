// Package backup copies a live server's channels to a zip file, and back.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/store"
)

const (
	format       = 1
	manifestName = "hashlight-backup.json"
	// maxFileBytes is the checkpoint of a window of some 40 million posts.
	maxFileBytes = 2 << 30
)

// ErrDamaged is wrapped by the error for a file that is no whole backup.
var ErrDamaged = errors.New("this is not a whole Hashlight backup")

type manifest struct {
	Format   int            `json:"format"`
	Time     time.Time      `json:"time"`
	Channels []entry        `json:"channels"`
	Cursors  []store.Cursor `json:"cursors"`
}

type entry struct {
	Name   string         `json:"name"`
	Ledger channel.Ledger `json:"ledger"`
}

func (e entry) learnerFile() string { return e.Name + "/learner" }
func (e entry) modelFile(at int) string {
	return fmt.Sprintf("%s/v%d", e.Name, e.Ledger.Versions[at].Number)
}

// Write backs up all that was acknowledged before the call. After an error, out holds no valid zip.
func Write(ctx context.Context, s *store.Store, out io.Writer) (outcome string, err error) {
	m := manifest{Format: format, Time: time.Now().UTC()}
	// The cursors come first: older than the posts, they only make a source repeat itself.
	if m.Cursors, err = s.Cursors(ctx); err != nil {
		return "", err
	}
	names, err := s.Channels(ctx)
	if err != nil {
		return "", err
	}
	files := zip.NewWriter(out)
	add := func(name string, content []byte) error {
		file, err := files.CreateHeader(&zip.FileHeader{Name: name, Modified: m.Time})
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	}
	for _, name := range names {
		stored, err := s.Channel(ctx, name)
		if err != nil {
			return "", err
		}
		taken, err := channel.TakeCopy(ctx, s, stored)
		if err != nil {
			return "", err
		}
		e := entry{name, taken.Ledger}
		m.Channels, err = append(m.Channels, e), add(e.learnerFile(), taken.Learner)
		for at, snapshot := range taken.Models {
			err = errors.Join(err, add(e.modelFile(at), snapshot))
		}
		if err != nil {
			return "", err
		}
	}
	encoded, err := json.MarshalIndent(m, "", "  ")
	if err == nil {
		err = add(manifestName, encoded)
	}
	if err != nil {
		return "", err
	}
	return "backed up " + strings.Join(names, ", "), files.Close()
}

// Restore replaces the channels that a backup holds. It reads the whole file before it changes anything.
func Restore(ctx context.Context, s *store.Store, file io.ReaderAt, size int64) (outcome string, err error) {
	files, err := zip.NewReader(file, size)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	m, err := check(files)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	var outcomes []string
	for _, e := range m.Channels {
		taken, err := e.read(files)
		if err != nil {
			return "", err
		}
		stored, err := s.Channel(ctx, e.Name)
		if err != nil {
			return "", err
		}
		receipt, err := taken.Put(ctx, s, stored)
		if err != nil {
			return "", fmt.Errorf("restoring %s, after %d other channels: %w", e.Name, len(outcomes), err)
		}
		outcomes = append(outcomes, receipt.Outcome)
	}
	outcome = fmt.Sprintf("restored the backup of %s: %s", m.Time.Format(time.RFC3339), strings.Join(outcomes, ", "))
	return outcome, s.ReplaceCursors(ctx, m.Cursors)
}

func check(files *zip.Reader) (m manifest, err error) {
	for _, file := range files.File {
		if file.UncompressedSize64 > maxFileBytes {
			return m, fmt.Errorf("%.80q is past the limit of %d bytes", file.Name, maxFileBytes)
		}
	}
	encoded, err := fs.ReadFile(files, manifestName)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(encoded, &m); err != nil {
		return m, err
	}
	if m.Format != format {
		return m, fmt.Errorf("it has format %d, and this syncd reads format %d", m.Format, format)
	}
	for _, e := range m.Channels {
		if _, err := e.read(files); err != nil {
			return m, err
		}
	}
	return m, nil
}

func (e entry) read(files fs.FS) (taken channel.Copy, err error) {
	taken.Ledger, taken.Models = e.Ledger, make([][]byte, len(e.Ledger.Versions))
	for at := range taken.Models {
		if taken.Models[at], err = fs.ReadFile(files, e.modelFile(at)); err != nil {
			return taken, err
		}
	}
	taken.Learner, err = fs.ReadFile(files, e.learnerFile())
	return taken, err
}
