package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"
)

var errEncoding = errors.New("not UTF-8: save the file as UTF-8, or name its encoding, as in --encoding windows-1252")

// frameLines makes a record of each line that is not blank.
func frameLines(in *bufio.Reader) framer {
	return func(emit func(record) error) error {
		for number, last := 1, false; !last; number++ {
			line, length, err := readLine(in)
			if length > maxSkippedLineBytes {
				return emit(record{line: number, err: fileError{errLongRecord}})
			}
			if last = errors.Is(err, io.EOF); err != nil && !last {
				return err
			}
			// Files that were joined have a byte-order mark at each seam.
			next := record{line: number, bytes: bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))}
			if length > MaxRecordBytes {
				next = record{line: number, err: errLongRecord}
			} else if len(next.bytes) == 0 {
				continue
			}
			if err := emit(next); err != nil {
				return err
			}
		}
		return nil
	}
}

// readLine returns a copy of the next line. It reads past one that is too long, without keeping it.
func readLine(in *bufio.Reader) (line []byte, length int, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull) && length <= maxSkippedLineBytes; {
		var piece []byte
		piece, err = in.ReadSlice('\n')
		if length += len(piece); length <= MaxRecordBytes {
			line = append(line, piece...)
		}
	}
	return line, length, err
}

// decodeLine reads a line of a plain text file.
func decodeLine(line record, outcomes []outcome) []outcome {
	if !utf8.Valid(line.bytes) {
		return append(outcomes, outcome{err: fileError{errEncoding}})
	}
	return append(outcomes, created(plainPost(Post{Text: string(line.bytes)})))
}

// A tape lets a streaming parser read while it keeps the bytes since the last record,
// to bound their size and count their lines.
type tape struct {
	in     io.Reader
	limit  int
	kept   []byte
	offset int64 // of kept[0] in the input
	line   int   // of kept[0], from 1
	err    error // of the last read, which a parser may pass off as bad syntax
}

func (t *tape) Read(p []byte) (int, error) {
	if len(t.kept) > t.limit {
		t.err = TooLong
		return 0, t.err
	}
	n, err := t.in.Read(p[:min(len(p), bufferBytes)])
	t.kept, t.err = append(t.kept, p[:n]...), err
	return n, err
}

// cut drops and returns the bytes before an offset of the input. They are never written again.
func (t *tape) cut(offset int64) []byte {
	n := min(max(int(offset-t.offset), 0), len(t.kept))
	before := t.kept[:n:n]
	t.kept, t.offset = t.kept[n:], t.offset+int64(n)
	t.line += bytes.Count(before, []byte("\n"))
	return before
}
