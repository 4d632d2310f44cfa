package store

import (
	"context"
	"slices"
)

// maxCursors bounds the list, which grows with every file that is learned.
const maxCursors = 2000

// A Cursor says how far a source has been written to the log.
type Cursor struct {
	Source   string `json:"source"`
	Position string `json:"position"`
}

// Cursors lists every source's cursor, the least recently moved first.
func (s *Store) Cursors(ctx context.Context) ([]Cursor, error) {
	return getJSON[[]Cursor](ctx, s, "cursors")
}

// Cursor returns a source's position, or "" for a new source.
func (s *Store) Cursor(ctx context.Context, source string) (string, error) {
	cursors, err := s.Cursors(ctx)
	for _, cursor := range cursors {
		if cursor.Source == source {
			return cursor.Position, nil
		}
	}
	return "", err
}

// SetCursor moves one source's cursor.
func (s *Store) SetCursor(ctx context.Context, moved Cursor) error {
	return amendJSON(ctx, s, "cursors", func(cursors *[]Cursor) error {
		others := slices.DeleteFunc(*cursors, func(c Cursor) bool { return c.Source == moved.Source })
		others = append(others, moved)
		*cursors = others[max(0, len(others)-maxCursors):]
		return nil
	})
}

// ReplaceCursors sets all cursors at once.
func (s *Store) ReplaceCursors(ctx context.Context, cursors []Cursor) error {
	return amendJSON(ctx, s, "cursors", func(stored *[]Cursor) error {
		*stored = cursors
		return nil
	})
}
