package source

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
)

// The limits on input. docs/sources.md states each one.
const (
	// MaxRecordBytes bounds a line or a JSON value. A twarc page of 500 tweets is about 3 MB.
	MaxRecordBytes = 16 << 20
	// MaxTextBytes bounds a post. X allows 25,000 characters, of up to four bytes.
	MaxTextBytes = 128 << 10

	maxSkippedLineBytes = 8 * MaxRecordBytes // past this, a line may have no end, and the file is given up
	maxRowBytes         = 1 << 20
	maxPostJSONBytes    = 4 << 20 // of a service's post, with its author, links and media
	maxFieldBytes       = 2 << 10 // an id, author, language or label
	maxTagBytes         = 640     // Bluesky's limit
	maxListedTags       = 1000
	maxPostsPerRecord   = 200_000
	maxListDepth        = 4       // of lists of posts within lists of posts; the JSON decoder stops at 10,000 levels
	maxArchiveBytes     = 2 << 30 // of its files of posts, and of those posts in memory
	maxBacklogBytes     = 64 << 20
	maxZstdWindow       = 128 << 20 // what the zstd command accepts by default

	// rememberedIDs is the default window. The learner itself catches a repeat in a larger one.
	rememberedIDs = 1_000_000

	// Real posts pack 3 to 30 times. Small files may exceed the ratio, as they cost little.
	maxUnpackRatio = 200
	unpackGrace    = 4 << 20
)

// ErrTooLarge is wrapped by the error for an input that is past a limit as a whole.
var ErrTooLarge = errors.New("too large")

var (
	errLongRecord   = fmt.Errorf("%w: a line or record may have %d MiB", TooLong, MaxRecordBytes>>20)
	errLongPostJSON = fmt.Errorf("%w: the JSON of one post may have %d MiB", TooLong, maxPostJSONBytes>>20)
	errLongRow      = fmt.Errorf("%w: a row may have %d MiB; a quote may be left open", TooLong, maxRowBytes>>20)
	errLongText     = fmt.Errorf("%w: a post may have %d KiB of text", TooLong, MaxTextBytes>>10)
	errLongField    = fmt.Errorf("%w: an id, author, language or label may have %d KiB", TooLong, maxFieldBytes>>10)
	errLargeArchive = fmt.Errorf("%w: the posts of an archive may take %d GiB", ErrTooLarge, maxArchiveBytes>>30)
	errManyTags     = fmt.Errorf("%w: a post may list %d tags", TooLong, maxListedTags)
	errManyPosts    = fmt.Errorf("%w: one JSON object may list %d posts; save them as an array or as JSON Lines", TooLong, maxPostsPerRecord)
)

// A meter counts the bytes of one input, for progress and to stop a decompression bomb.
type meter struct {
	limit            int64
	packed, unpacked atomic.Int64
}

func (m *meter) check() error {
	packed, unpacked := m.packed.Load(), m.unpacked.Load()
	switch {
	case m.limit > 0 && max(packed, unpacked) > m.limit:
		return fmt.Errorf("%w: the limit is %d bytes, unpacked", ErrTooLarge, m.limit)
	case unpacked > unpackGrace+maxUnpackRatio*packed:
		return fmt.Errorf("%w: it unpacks to over %d times its size; if that is right, unpack it first", ErrTooLarge, maxUnpackRatio)
	}
	return nil
}

func (m *meter) countPacked(in io.Reader) io.Reader   { return meteredReader{in, &m.packed, m} }
func (m *meter) countUnpacked(in io.Reader) io.Reader { return meteredReader{in, &m.unpacked, m} }

type meteredReader struct {
	in    io.Reader
	count *atomic.Int64
	meter *meter
}

func (r meteredReader) Read(p []byte) (int, error) {
	n, err := r.in.Read(p)
	r.count.Add(int64(n))
	if excess := r.meter.check(); excess != nil {
		return 0, excess
	}
	return n, err
}

type meteredReaderAt struct {
	in    io.ReaderAt
	meter *meter
}

func (r meteredReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.in.ReadAt(p, offset)
	r.meter.packed.Add(int64(n))
	return n, err
}
