package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// MaxChannels bounds the streams and the learners' memory.
const MaxChannels = 64

const channelNews = "hashlight.channels"

// ErrChannel is the refusal of a new channel.
var ErrChannel = errors.New("cannot make the channel")

var channelName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,31}$`)

// A Channel is the storage of one model: what goes in, what comes out, and the checkpoint that
// stands for everything older in both.
type Channel struct {
	Name string
	Log  Log
	Feed Feed

	store *Store
}

// Channels lists the channels' names, oldest first.
func (s *Store) Channels(ctx context.Context) ([]string, error) {
	return getJSON[[]string](ctx, s, "channels")
}

// WatchChannels calls changed whenever there may be a new channel, until ctx ends.
func (s *Store) WatchChannels(ctx context.Context, changed func()) error {
	news := make(chan *nats.Msg, MaxChannels)
	subscription, err := s.conn.ChanSubscribe(channelNews, news)
	if err != nil {
		return err
	}
	defer func() { _ = subscription.Unsubscribe() }()
	for {
		changed()
		select {
		case <-news:
		case <-time.After(attemptTime):
		case <-ctx.Done():
			return nil
		}
	}
}

// Channel opens a channel, and makes it if it is new.
func (s *Store) Channel(ctx context.Context, name string) (*Channel, error) {
	if !channelName.MatchString(name) {
		return nil, fmt.Errorf("%w %.40q: a name is 1 to 32 small letters, digits and hyphens", ErrChannel, name)
	}
	err := amendJSON(ctx, s, "channels", func(names *[]string) error {
		if slices.Contains(*names, name) {
			return nil
		}
		if len(*names) >= MaxChannels {
			return fmt.Errorf("%w %q: there are %d already", ErrChannel, name, MaxChannels)
		}
		*names = append(*names, name)
		return nil
	})
	if err != nil {
		return nil, err
	}
	c := &Channel{Name: name, store: s}
	err = persist(ctx, func(ctx context.Context) (err error) {
		if c.Log.tape, err = s.tape(ctx, "log", name, MaxLogBytes); err != nil {
			return err
		}
		c.Feed.tape, err = s.tape(ctx, "feed", name, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	_ = s.conn.Publish(channelNews, nil) // The watchers also poll.
	return c, nil
}

func (s *Store) tape(ctx context.Context, kind, channel string, maxBytes int64) (*tape, error) {
	subject := "hashlight." + kind + "." + channel
	stream, err := s.stream(ctx, jetstream.StreamConfig{
		Name:     "hashlight_" + kind + "_" + channel,
		Subjects: []string{subject},
		MaxBytes: maxBytes,
		Discard:  jetstream.DiscardNew,
	})
	if err != nil {
		return nil, err
	}
	return &tape{store: s, stream: stream, name: stream.CachedInfo().Config.Name, subject: subject}, nil
}
