package source

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const bufferBytes = 64 << 10

var (
	gzipMagic          = []byte{0x1f, 0x8b}
	zstdMagic          = []byte{0x28, 0xb5, 0x2f, 0xfd}
	zstdSkippableMagic = []byte{0x50, 0x2a, 0x4d, 0x18} // pzstd starts with such a frame
	zipMagic           = []byte("PK\x03\x04")
	tarMagic           = []byte("ustar")
)

const tarMagicOffset = 257

// readPacked reads a file as it lies on disk or arrives.
func (r *reading) readPacked(name string, in io.Reader) error {
	buffered := bufio.NewReader(r.meter.countPacked(in)) // small, since bytes read ahead widen the ratio limit
	head, err := peek(buffered, len(zipMagic))
	switch {
	case err != nil:
	case !bytes.Equal(head, zipMagic):
		err = r.readCompressed(name, buffered)
	default:
		if file, size := regularFile(in); file != nil {
			err = r.readZip(name, file, size)
		} else {
			err = r.readZipStream(name, buffered)
		}
	}
	return inFile(name, err)
}

// peek is Peek for which a short input is no error.
func peek(in *bufio.Reader, n int) ([]byte, error) {
	head, err := in.Peek(n)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

func regularFile(in io.Reader) (*os.File, int64) {
	if file, isFile := in.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size()
		}
	}
	return nil, 0
}

// readZipStream goes through a temporary file, since a zip's index is at its end.
func (r *reading) readZipStream(name string, in io.Reader) error {
	spool, err := os.CreateTemp("", "hashlight-*.zip")
	if err != nil {
		return err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	size, err := io.Copy(spool, in)
	if err != nil {
		return err
	}
	r.meter.packed.Store(0)
	return r.readZip(name, spool, size)
}

func (r *reading) readZip(name string, file io.ReaderAt, size int64) error {
	entries, err := zip.NewReader(meteredReaderAt{file, r.meter}, size)
	if err != nil {
		return fmt.Errorf("a cut-off or damaged zip: %w", err)
	}
	for _, marker := range []string{"[Content_Types].xml", "mimetype"} {
		if _, err := fs.Stat(entries, marker); err == nil {
			return errors.New("a workbook or document: save it as CSV UTF-8")
		}
	}
	zipped := folder{name, entries, r.meter.countUnpacked}
	files, err := zipped.list()
	if err != nil {
		return err
	}
	return r.readFolder(zipped, files, func(name string, in io.Reader) error {
		return inFile(name, r.readCompressed(name, bufio.NewReaderSize(r.meter.countUnpacked(in), bufferBytes)))
	})
}

// readCompressed takes off one layer of gzip or zstd, if there is one.
func (r *reading) readCompressed(name string, in *bufio.Reader) error {
	head, err := peek(in, len(zstdMagic))
	switch {
	case err != nil:
		return err
	case bytes.HasPrefix(head, gzipMagic):
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return damaged(err)
		}
		in = r.unpacking(unpacked)
	case bytes.Equal(head, zstdMagic), bytes.Equal(head, zstdSkippableMagic):
		// With a concurrency of one the decoder has no goroutines, and need not be closed.
		unpacked, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return damaged(err)
		}
		in = r.unpacking(unpacked)
	}
	if head, err = peek(in, tarMagicOffset+len(tarMagic)); err != nil {
		return err
	}
	if bytes.HasSuffix(head, tarMagic) && bytes.IndexByte(head, 0) >= 0 {
		return r.readTar(name, tar.NewReader(in))
	}
	return r.readText(name, in, xArchive{})
}

func (r *reading) unpacking(decompressor io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(r.meter.countUnpacked(damageReporter{decompressor}), bufferBytes)
}

// A damageReporter keeps a decompressor's "unexpected EOF" from being blamed on the format inside.
type damageReporter struct{ io.Reader }

func (d damageReporter) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, ErrTooLarge) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	return fmt.Errorf("cannot unpack it, so it may be cut off or damaged: %w", err)
}

// readTar reads the kind of archive that Mastodon made until 2023.
func (r *reading) readTar(name string, entries *tar.Reader) error {
	for {
		entry, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return fmt.Errorf("a tar with no %s, so not a Mastodon archive: unpack it, and name the folder", outboxFile)
		case err != nil:
			return err
		case path.Base(entry.Name) == outboxFile:
			name = path.Join(name, outboxFile)
			return inFile(name, r.readText(name, entries, xArchive{}))
		}
	}
}

// extension is that of the file inside any compression, in lower case.
func extension(name string) string {
	name = strings.ToLower(name)
	for _, compression := range []string{".gz", ".zst"} {
		name = strings.TrimSuffix(name, compression)
	}
	return path.Ext(name)
}
