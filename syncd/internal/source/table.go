package source

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A table is the layout of a CSV or TSV file.
type table struct {
	decoder    *recordDecoder
	separator  rune
	header     []string // nil if there is none
	headerLine int
	width      int
	columns    [roleCount]int // from 1; 0 where no column has the role
	known      int            // how many roles have a column
}

const (
	// A title, an empty row and a few lines of notes may come before the header.
	maxRowsAboveHeader = 30
	// noSeparator reads a file of one column, whose posts may have bare commas.
	noSeparator = '\x1f'
)

var separatorLine = regexp.MustCompile(`^"?sep=(.)"?\r?\n`)

// findTable looks for the separator and the row that give the most known column names. With no format,
// it returns nil for text that is one post a line.
func (d *recordDecoder) findTable(head []byte, format Format) (*table, error) {
	separators := []rune{',', ';', '\t', '|'}
	if stated := separatorLine.FindSubmatch(head); stated != nil && bytes.ContainsAny(stated[1], ",;\t|:^~") {
		separators = []rune(string(stated[1]))
	}
	textColumn, err := strconv.Atoi(d.named[textRole])
	numbered := err == nil && textColumn > 0
	var best *table
	for _, separator := range separators {
		rows := newRowReader(bytes.NewReader(head), separator)
		rows.LazyQuotes = true
		for range maxRowsAboveHeader {
			row, err := rows.Read()
			if err != nil {
				break
			}
			candidate := d.tableOf(row, separator, numbered)
			if !numbered {
				candidate.header = row
				candidate.headerLine, _ = rows.FieldPos(0)
			}
			if best == nil || candidate.beats(best) {
				best = candidate
			}
			if numbered {
				break
			}
		}
	}
	if best == nil || format == "" && d.named[textRole] == "" && !best.isEvident() {
		return nil, nil
	}
	if best.width == 1 {
		best.separator = noSeparator
	}
	best.settleDateOrder(head)
	return best, best.checkColumns()
}

// settleDateOrder lets a date such as 17/03/2024, in the first rows, say how to read 05/03/2024.
func (t *table) settleDateOrder(head []byte) {
	shown := map[DateOrder]bool{}
	rows := newRowReader(bytes.NewReader(head), t.separator)
	for row, err := rows.Read(); !errors.Is(err, io.EOF); row, err = rows.Read() {
		for _, column := range []int{t.columns[timeRole], t.columns[dateRole]} {
			if 0 < column && column <= len(row) {
				shown[evidentOrder(strings.TrimSpace(row[column-1]))] = true
			}
		}
	}
	if t.decoder.dateOrder == "" && shown[DayFirst] != shown[MonthFirst] {
		settled := *t.decoder
		if settled.dateOrder = MonthFirst; shown[DayFirst] {
			settled.dateOrder = DayFirst
		}
		t.decoder = &settled
	}
}

func newRowReader(in io.Reader, separator rune) *csv.Reader {
	rows := csv.NewReader(in)
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = separator, -1, separator != '\t'
	return rows
}

func (d *recordDecoder) tableOf(row []string, separator rune, numbered bool) *table {
	t := &table{decoder: d, separator: separator, width: len(row)}
	var ranks [roleCount]int
	for i, name := range row {
		if numbered {
			name = strconv.Itoa(i + 1)
		}
		if use, found := d.usage([]byte(name)); found && use.rank > ranks[use.role] && !strings.HasPrefix(name, "#") {
			if ranks[use.role] == 0 {
				t.known++
			}
			t.columns[use.role], ranks[use.role] = i+1, use.rank
		}
	}
	return t
}

func (t *table) beats(other *table) bool {
	hasText := func(t *table) int { return min(t.columns[textRole], 1) }
	order := cmp.Or(cmp.Compare(t.known, other.known), cmp.Compare(hasText(t), hasText(other)))
	return order > 0 || order == 0 && t.headerLine == other.headerLine && t.width > other.width
}

// isEvident reports whether the header is too like one to be a post, in a file whose name says nothing.
func (t *table) isEvident() bool {
	spaced := func(name string) bool { return strings.Contains(name, " ") }
	return t.known >= 2 || t.known == 1 && t.headerLine == 1 &&
		(t.columns[textRole] > 0 || t.width > 1 && !slices.ContainsFunc(t.header, spaced))
}

func (t *table) checkColumns() error {
	if t.columns[textRole] == 0 {
		return fmt.Errorf("%w (by its number, if there is no header)", t.decoder.errNoText("column", t.header))
	}
	for role, name := range t.decoder.named {
		if name != "" && name != NoColumn && t.columns[role] == 0 {
			return fmt.Errorf("no column %q among %.200q", name, strings.Join(t.header, ", "))
		}
	}
	return nil
}

// frame makes a record of each row under the header.
func (t *table) frame(in io.Reader) framer {
	return func(emit func(record) error) error {
		read := &tape{in: in, limit: maxRowBytes, line: 1}
		rows := newRowReader(read, t.separator)
		for {
			cells, err := rows.Read()
			line := read.line
			raw := read.cut(rows.InputOffset())
			_, badQuote := errors.AsType[*csv.ParseError](err)
			switch {
			case errors.Is(err, io.EOF):
				return nil
			case errors.Is(err, TooLong):
				return emit(record{line: line, err: fileError{errLongRow}})
			case badQuote:
				err = t.salvage(raw, line, emit)
			case err == nil:
				if line, _ = rows.FieldPos(0); line > t.headerLine {
					err = emit(record{line: line, cells: cells})
				}
			}
			if err != nil {
				return err
			}
		}
	}
}

// salvage reads one by one the lines that a stray quote ran together. Many TSV files have no quoting at all.
func (t *table) salvage(raw []byte, line int, emit func(record) error) error {
	for text := range bytes.Lines(raw) {
		row := record{line: line}
		line++
		if row.line <= t.headerLine || len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		var err error
		if row.cells, err = newRowReader(bytes.NewReader(text), t.separator).Read(); err != nil {
			row.cells = strings.Split(string(text), string(t.separator))
			unquoted := t.separator == '\t' || errors.Is(err, csv.ErrBareQuote)
			if !unquoted || len(row.cells) != t.width {
				row.err = errors.New("a quote is left open, or is not doubled inside quotes")
			}
		}
		if err := emit(row); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) decode(row record, outcomes []outcome) []outcome {
	filled := 0
	for i, cell := range row.cells {
		if !utf8.ValidString(cell) {
			return append(outcomes, outcome{err: fileError{errEncoding}})
		}
		if strings.TrimSpace(cell) != "" {
			filled = i + 1
		}
	}
	switch {
	case filled == 0, slices.Equal(row.cells, t.header):
		return outcomes
	case filled > t.width, len(row.cells) < slices.Max(t.columns[:]):
		return append(outcomes, outcome{err: fmt.Errorf("%d cells where the table has %d columns", len(row.cells), t.width)})
	}
	var v values
	for role, column := range t.columns {
		if column > 0 {
			v[role] = strings.TrimSpace(row.cells[column-1])
		}
	}
	if v[textRole] == "" {
		return append(outcomes, outcome{err: NoText})
	}
	return append(outcomes, created(t.decoder.plain(v)))
}
