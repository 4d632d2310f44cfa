package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

const ownPostsKey = "own-posts"

// NoteOwnPosts records for good that the store has more than what open streams gave it.
func (s *Store) NoteOwnPosts(ctx context.Context) error {
	return amendJSON(ctx, s, ownPostsKey, func(own *bool) error {
		*own = true
		return nil
	})
}

// HasOwnPosts reports whether NoteOwnPosts was ever called.
func (s *Store) HasOwnPosts(ctx context.Context) (bool, error) {
	return getJSON[bool](ctx, s, ownPostsKey)
}

// setting returns a small stored value and its revision, or nil and zero.
func (s *Store) setting(ctx context.Context, key string) (value []byte, revision uint64, err error) {
	err = persist(ctx, func(ctx context.Context) error {
		entry, err := s.settings.Get(ctx, key)
		if errors.Is(err, jetstream.ErrKeyNotFound) {
			return nil
		}
		if err == nil {
			value, revision = entry.Value(), entry.Revision()
		}
		return err
	})
	return value, revision, err
}

// amend replaces a setting by compare-and-swap, and starts over if another process got in between.
func (s *Store) amend(ctx context.Context, key string, change func(stored []byte) ([]byte, error)) error {
	for {
		stored, revision, err := s.setting(ctx, key)
		if err != nil {
			return err
		}
		next, err := change(stored)
		if err != nil || bytes.Equal(next, stored) {
			return err
		}
		err = persist(ctx, func(ctx context.Context) error {
			_, err := s.settings.Update(ctx, key, next, revision)
			return err
		})
		if !overtaken(err) {
			return err
		}
	}
}

func getJSON[T any](ctx context.Context, s *Store, key string) (value T, err error) {
	stored, _, err := s.setting(ctx, key)
	if stored != nil {
		err = json.Unmarshal(stored, &value)
	}
	return value, err
}

func amendJSON[T any](ctx context.Context, s *Store, key string, change func(*T) error) error {
	return s.amend(ctx, key, func(stored []byte) ([]byte, error) {
		var value T
		if stored != nil {
			if err := json.Unmarshal(stored, &value); err != nil {
				return nil, err
			}
		}
		if err := change(&value); err != nil {
			return nil, err
		}
		return json.Marshal(value)
	})
}
