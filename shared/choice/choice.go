// Package choice takes a setting's list of allowed values, so that its parser, its help and its shell
// completion cannot disagree.
package choice

import (
	"fmt"
	"slices"
	"strings"
)

// Names returns the values as they are typed.
func Names[T any](values []T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = fmt.Sprint(value)
	}
	return names
}

// List names two or more values in a sentence: "csv, tsv or text".
func List[T any](values []T) string {
	names, last := Names(values), len(values)-1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// Parse returns the value that has a name. Its error says what the setting is.
func Parse[T any](setting, name string, values []T) (value T, err error) {
	if at := slices.Index(Names(values), name); at >= 0 {
		return values[at], nil
	}
	return value, fmt.Errorf("unknown %s %q: choose from %s", setting, name, List(values))
}

// Check is Parse for a value that is its own name. An empty one stands for the default, and passes.
func Check[T ~string](setting string, value T, values []T) (err error) {
	if value != "" {
		_, err = Parse(setting, string(value), values)
	}
	return err
}
