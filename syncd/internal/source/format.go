package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Format is the way in which a file's text is cut into records.
type Format string

// The formats. JSON is any of JSON Lines, an array and indented objects, of any service.
const (
	JSON Format = "json"
	CSV  Format = "csv"
	TSV  Format = "tsv"
	Text Format = "text" // one post a line
)

// Formats lists them all.
var Formats = []Format{JSON, CSV, TSV, Text}

var formatByExtension = map[string]Format{
	".json": JSON, ".jsonl": JSON, ".ndjson": JSON, ".js": JSON, ".csv": CSV, ".tsv": TSV, ".tab": TSV,
}

var (
	jsonStart     = regexp.MustCompile(`^\s*(\{\s*("[^"]*"\s*:|\})|\[\s*(\{|"|\]\s*$))`)
	documentStart = regexp.MustCompile(`^\s*(?i:<\?xml|<!doctype|<html|%PDF-|\{\\rtf)`)
)

// A record is a line, a JSON value or a row.
type record struct {
	line  int
	bytes []byte
	cells []string
	err   error // why it could not be cut out
}

func (r record) size() int {
	size := len(r.bytes)
	for _, cell := range r.cells {
		size += len(cell)
	}
	return size
}

// An outcome is a post or another event of a record, or the reason why there is none.
type outcome struct {
	Event
	line     int
	captured bool // from a stream, where a later event may withdraw it
	err      error
}

// A framer cuts text into records.
type framer func(emit func(record) error) error

// readText reads an unpacked file. If that is tweets.js, x is what the rest of its archive adds.
func (r *reading) readText(name string, in io.Reader, x xArchive) error {
	text := bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(r.decoder.charset())), bufferBytes)
	head, err := peek(text, bufferBytes)
	if err != nil || len(bytes.TrimSpace(head)) == 0 && len(head) < bufferBytes {
		return err
	}
	if err := checkIsText(head); err != nil {
		return err
	}
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head[:len(head)-1], '\r') >= 0 {
		text = bufio.NewReaderSize(carriageReturns{text}, bufferBytes)
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	}
	if xAssignment.Match(head) {
		return r.readXTweets(name, text, head, x)
	}
	format := r.formatOf(name, head)
	switch {
	case format == JSON && isOutbox(head):
		return r.oldestFirst(func() error { return r.readRecords(name, frameJSON(text, outboxItems), r.decoder.outboxItem) })
	case format == JSON && isJSONLines(head):
		return r.readRecords(name, frameLines(text), r.decoder.json)
	case format == JSON:
		return r.readRecords(name, frameJSON(text, ""), r.decoder.json)
	}
	if format != Text {
		table, err := r.decoder.findTable(head, format)
		if err != nil {
			return err
		}
		if table != nil {
			return r.readRecords(name, table.frame(text), table.decode)
		}
	}
	return r.readRecords(name, frameLines(text), decodeLine)
}

func checkIsText(head []byte) error {
	// A stray NUL in a post is no reason to refuse a file. Binary files and UTF-16 are full of them.
	if zeros := bytes.Count(head, []byte{0}); zeros > 1+len(head)/500 {
		return errors.New("not text in a known format; if it is UTF-16 with no byte-order mark, add --encoding utf-16le")
	}
	if documentStart.Match(head) {
		return errors.New("a web page or document: save its posts as CSV, JSON or plain text")
	}
	return nil
}

// formatOf is empty where the text may be a table or one post a line.
func (r *reading) formatOf(name string, head []byte) Format {
	switch {
	case r.options.Format != "":
		return r.options.Format
	case jsonStart.Match(head), isMostlyJSONLines(head):
		return JSON
	}
	return formatByExtension[extension(name)]
}

// isMostlyJSONLines keeps a bad first line from making every record pass for a line of text.
func isMostlyJSONLines(head []byte) bool {
	balance := 0
	for line := range bytes.Lines(head) {
		if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte("{")) && jsonStart.Match(line) {
			balance++
		} else if len(line) > 0 {
			balance--
		}
	}
	return balance >= 0 && bytes.Contains(head, []byte("{"))
}

// carriageReturns reads the line ends of Excel's "CSV (Macintosh)".
type carriageReturns struct{ io.Reader }

func (c carriageReturns) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	for i, b := range p[:n] {
		if b == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// readRecords decodes records on all cores, and takes them in order.
func (r *reading) readRecords(name string, frame framer, decode func(record, []outcome) []outcome) error {
	work := func(records []record) []outcome {
		outcomes := make([]outcome, 0, len(records))
		for _, record := range records {
			from := len(outcomes)
			if record.err != nil {
				outcomes = append(outcomes, outcome{err: record.err})
			} else {
				outcomes = decode(record, outcomes)
			}
			for i := from; i < len(outcomes); i++ {
				outcomes[i].line = record.line
			}
		}
		return outcomes
	}
	return inOrder(r.ctx, frame, record.size, work, func(outcomes []outcome) error {
		for _, o := range outcomes {
			if err := r.take(name, o); err != nil {
				return err
			}
		}
		r.reportProgress()
		return nil
	})
}

func created(post Post, err error) outcome { return outcome{Event: Event{Post: post}, err: err} }
