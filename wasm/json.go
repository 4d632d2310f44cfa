//go:build wasip1

package main

// Replies are written with fmt, which the module has anyway: encoding/json would make it a sixth larger.

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

func encode(format string, values ...any) []byte { return fmt.Appendf(nil, format, values...) }

func array[T any](items []T, encodeItem func(T) []byte) []byte {
	encoded := make([][]byte, len(items))
	for i, item := range items {
		encoded[i] = encodeItem(item)
	}
	return encode("[%s]", bytes.Join(encoded, []byte(",")))
}

func quote(s string) []byte {
	quoted := []byte{'"'}
	for _, r := range s {
		if r < ' ' || r == '"' || r == '\\' {
			quoted = fmt.Appendf(quoted, `\u%04x`, r)
		} else {
			quoted = utf8.AppendRune(quoted, r)
		}
	}
	return append(quoted, '"')
}
