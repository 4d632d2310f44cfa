package follow

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"hashlight/syncd/internal/source"
)

const (
	jetstreamV1Path = "/subscribe"
	jetstreamV2Path = "/xrpc/network.bsky.jetstream.subscribeEvents"

	// rewind covers events that came out of order, and another server behind the same name.
	rewind = 5 * time.Second
)

// A jetstream is Bluesky's stream of all public records.
type jetstream struct{ address url.URL }

func (j jetstream) read(ctx context.Context, s *session) error {
	socket, err := s.dial(ctx, j.addressFrom(s.cursor), "", false)
	if err != nil {
		return err
	}
	defer socket.close()
	s.connected()
	return socket.each(func(frame []byte) error {
		event, err := source.DecodeJetstream(frame)
		if _, last := errors.AsType[source.JetstreamError](err); last {
			return err
		}
		s.advance(event.Cursor)
		if err != nil {
			s.skip(err)
			return nil
		}
		if !s.seen.Add(fmt.Sprint(event.Change, event.Post.ID, event.Post.Author, event.Cursor)) {
			return nil
		}
		return s.emit(event)
	})
}

func (j jetstream) addressFrom(cursor string) string {
	query := j.address.Query()
	if strings.HasSuffix(j.address.Path, jetstreamV2Path) {
		query.Set("collections", source.BlueskyPosts)
	} else {
		query.Set("wantedCollections", source.BlueskyPosts)
	}
	if micros, err := strconv.ParseInt(cursor, 10, 64); err == nil {
		query.Set("cursor", strconv.FormatInt(micros-rewind.Microseconds(), 10))
	}
	j.address.RawQuery = query.Encode()
	return j.address.String()
}
