package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient accepts what real files have: a post cut in the middle of a surrogate pair, and a member written twice.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// documentOpening allows for a title or a comment above. That is an error, but the lines below are no records.
var documentOpening = regexp.MustCompile(`^([^{\n]*\n){0,3}\s*[{[]\s*\n`)

// isJSONLines reports whether a bad line can be passed over. It cannot inside an array or an indented object.
func isJSONLines(head []byte) bool {
	head = bytes.TrimSpace(head)
	if bytes.HasPrefix(head, []byte("[")) || documentOpening.Match(head) {
		return false
	}
	first, _, _ := bytes.Cut(head, []byte("\n"))
	value, err := jsontext.NewDecoder(bytes.NewReader(head), lenient).ReadValue()
	return err != nil || len(value) <= len(first)
}

// isOutbox reports whether the text starts an object that has Mastodon's list of activities.
func isOutbox(head []byte) bool {
	return enterMember(jsontext.NewDecoder(bytes.NewReader(head), lenient), outboxItems) == nil
}

// enterMember reads an object up to the value of the named member.
func enterMember(decoder *jsontext.Decoder, name string) error {
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return cmp.Or(err, errors.New("not an object"))
	}
	for decoder.PeekKind() != '}' {
		found, err := decoder.ReadToken()
		if err != nil || found.String() == name {
			return err
		}
		if err := decoder.SkipValue(); err != nil {
			return err
		}
	}
	return fmt.Errorf("no %q", name)
}

// frameJSON makes a record of each top-level value, or of each element where that is an array.
// Given the name of a member, it does so for just that member of the first object.
func frameJSON(in io.Reader, member string) framer {
	return func(emit func(record) error) error {
		read := &tape{in: in, limit: MaxRecordBytes, line: 1}
		decoder := jsontext.NewDecoder(read, lenient)
		var stopped error
		emitNext := func() error {
			value, err := decoder.ReadValue()
			if err != nil {
				return err
			}
			read.cut(decoder.InputOffset() - int64(len(value)))
			line := read.line
			stopped = emit(record{line: line, bytes: read.cut(decoder.InputOffset())})
			return stopped
		}
		var err error
		if member != "" {
			err = cmp.Or(enterMember(decoder, member), eachElement(decoder, emitNext), io.EOF)
		}
		for err == nil {
			err = eachElement(decoder, emitNext)
		}
		if stopped != nil || errors.Is(err, io.EOF) {
			return stopped
		}
		switch {
		case errors.Is(read.err, TooLong):
			return emit(record{line: read.line, err: fileError{errLongRecord}})
		case read.err != nil && !errors.Is(read.err, io.EOF):
			return read.err
		}
		if syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax {
			read.cut(syntax.ByteOffset)
		}
		return emit(record{line: read.line, err: fileError{describeJSONError(err)}})
	}
}

// eachElement calls read for each element of the next value, or once if that is no array.
func eachElement(decoder *jsontext.Decoder, read func() error) error {
	if decoder.PeekKind() != '[' {
		return read()
	}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		err = read()
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// describeJSONError leaves out Go's type names, and the path to the error, which can be as long as the input.
func describeJSONError(err error) error {
	if syntax, found := errors.AsType[*jsontext.SyntacticError](err); found {
		return fmt.Errorf("invalid JSON: %w", syntax.Err)
	}
	if semantic, found := errors.AsType[*json.SemanticError](err); found {
		return fmt.Errorf("unexpected value at %.80q", semantic.JSONPointer)
	}
	return err
}

func unmarshal(raw []byte, into any) error {
	if len(raw) > maxPostJSONBytes {
		return errLongPostJSON
	}
	return describeJSONError(json.Unmarshal(raw, into, lenient))
}
