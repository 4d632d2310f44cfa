package store

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func options(t *testing.T) Options {
	return Options{Dir: t.TempDir(), Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
}

func open(t *testing.T, options Options) (*Store, *Channel) {
	s, err := Open(t.Context(), options)
	check(t, err)
	t.Cleanup(s.Close)
	c, err := s.Channel(t.Context(), "default")
	check(t, err)
	return s, c
}

func claim(t *testing.T, c *Channel) (writer *FeedWriter) {
	check(t, c.store.WithLease(t.Context(), "learner", func(ctx context.Context, lease *Lease) (err error) {
		writer, err = c.Feed.Claim(ctx, lease)
		return err
	}))
	return writer
}

func TestTwoServersCannotOpenOneFolder(t *testing.T) {
	o := options(t)
	open(t, o)
	if _, err := Open(t.Context(), o); err == nil || !strings.Contains(err.Error(), "another syncd") {
		t.Fatalf("got %v", err)
	}
}

func TestEveryWriteIsSynced(t *testing.T) {
	s, _ := open(t, options(t))
	if !s.embedded.server.JetStreamConfig().SyncAlways {
		t.Fatal("JetStream would acknowledge before the disk has the post")
	}
}

func TestAnotherFormatIsRefused(t *testing.T) {
	o := options(t)
	s, _ := open(t, o)
	_, err := s.settings.PutString(t.Context(), "format", "99")
	check(t, err)
	s.Close()
	if _, err := Open(t.Context(), o); err == nil || !strings.Contains(err.Error(), "format 99") {
		t.Fatalf("got %v", err)
	}
}

// The first writer stands for a learner that slept through its lease, and does not know.
func TestAClaimFencesOffTheEarlierWriter(t *testing.T) {
	_, c := open(t, options(t))
	sleeper := claim(t, c)
	check(t, sleeper.Append(t.Context(), []byte("before")))
	successor := claim(t, c)
	if err := sleeper.Append(t.Context(), []byte("stale")); !errors.Is(err, ErrFenced) {
		t.Fatalf("the earlier writer got %v", err)
	}
	check(t, successor.Append(t.Context(), []byte("after")))
	check(t, c.WriteCheckpoint(t.Context(), Checkpoint{Feed: successor.Last()}, nil))
	if err := c.WriteCheckpoint(t.Context(), Checkpoint{Feed: sleeper.Last()}, nil); !errors.Is(err, ErrFenced) {
		t.Fatalf("an older checkpoint got %v", err)
	}
	if err := sleeper.Append(t.Context(), []byte("stale")); !errors.Is(err, ErrFenced) {
		t.Fatalf("on an emptied feed the earlier writer got %v", err)
	}
}

func TestAnUpdateIsReadWholeOrNotAtAll(t *testing.T) {
	_, c := open(t, options(t))
	dying := claim(t, c)
	half := c.Feed.part([]byte("half"), true, false)
	check(t, dying.send(t.Context(), half))
	large := bytes.Repeat([]byte("large"), MaxMessage/2)
	check(t, claim(t, c).Append(t.Context(), large))

	done := errors.New("done")
	err := c.Feed.Follow(t.Context(), 0, func(_ uint64, update []byte) error {
		if len(update) == 0 {
			return nil
		}
		if !bytes.Equal(update, large) {
			t.Errorf("read %.20q of %d bytes", update, len(update))
		}
		return done
	})
	if !errors.Is(err, done) {
		t.Fatal(err)
	}
}

func TestAReaderBehindACheckpointIsToldSo(t *testing.T) {
	_, c := open(t, options(t))
	for range 2 {
		_, err := c.Log.Append(t.Context(), []byte("record"))
		check(t, err)
	}
	check(t, c.WriteCheckpoint(t.Context(), Checkpoint{Feed: claim(t, c).Last(), Log: 1}, nil))
	if err := c.Log.Follow(t.Context(), 0, func(uint64, []byte) error { return errors.New("skipped a record") }); !errors.Is(err, ErrTrimmed) {
		t.Fatal(err)
	}
}
