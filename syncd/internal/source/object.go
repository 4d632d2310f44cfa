package source

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// An object is the top level of a JSON object, with the values not yet decoded. One pass over it tells
// which service a record is from, and is all that a plain record needs.
type object []member

type member struct {
	name  []byte
	value jsontext.Value
}

// maxMembers is far more than a post has, and bounds the work on an object that is not one.
const maxMembers = 1000

type objectParser struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
}

var objectParsers = sync.Pool{New: func() any { return new(objectParser) }}

// parseObject appends the members of raw, which point into it.
func parseObject(members object, raw []byte) (object, error) {
	p := objectParsers.Get().(*objectParser)
	defer objectParsers.Put(p)
	p.input = *bytes.NewBuffer(raw)
	p.decoder.Reset(&p.input, lenient)
	if open, err := p.decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return nil, errors.New("not a JSON object")
	}
	next := func() (jsontext.Value, error) {
		value, err := p.decoder.ReadValue()
		end := int(p.decoder.InputOffset())
		return raw[end-len(value) : end], err
	}
	for p.decoder.PeekKind() != '}' {
		name, err := next()
		if err != nil {
			return nil, describeJSONError(err)
		}
		value, err := next()
		if err != nil {
			return nil, describeJSONError(err)
		}
		if members = append(members, member{unquote(name), value}); len(members) > maxMembers {
			return nil, fmt.Errorf("%w: a record may have %d members", TooLong, maxMembers)
		}
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return nil, describeJSONError(err)
	}
	// A comma is left on each line when an array loses its brackets.
	if rest := bytes.TrimSpace(raw[p.decoder.InputOffset():]); len(rest) > 0 && string(rest) != "," {
		return nil, errors.New("invalid JSON: more text after the object")
	}
	return members, nil
}

// get is nil if the member is missing.
func (o object) get(name string) jsontext.Value {
	for _, m := range o {
		if string(m.name) == name {
			return m.value
		}
	}
	return nil
}

func (o object) has(name string) bool { return o.get(name) != nil }

func (o object) hasObject(name string) bool { return o.get(name).Kind() == '{' }

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	// The only error left in a parsed string is half a surrogate pair, which becomes U+FFFD.
	unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted)
	return unquoted
}

// scalar returns a string, number or boolean as text, and anything else as nothing.
func scalar(value jsontext.Value) string {
	switch value.Kind() {
	case '"':
		return string(unquote(value))
	case '0', 't', 'f':
		return string(value)
	}
	return ""
}
