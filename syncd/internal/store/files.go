package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Each file and each checkpoint has a bucket of its own. Deleting a bucket takes its bytes off the
// disk, while deleting an object leaves them in a block that others share.

// transferTime bounds the reading or writing of an object, which hangs if a node dies meanwhile.
func transferTime(size int) time.Duration {
	const slowestBytesPerSecond = 5_000_000
	return 3*attemptTime + time.Duration(size/slowestBytesPerSecond)*time.Second
}

func (c *Channel) bucketPrefix(kind string) string { return "hashlight_" + kind + "_" + c.Name + "_" }

// PutFile stores a pushed model, or a backup on its way to the learner, and returns its name.
func (c *Channel) PutFile(ctx context.Context, data []byte) (string, error) {
	if err := c.store.Room(); err != nil {
		return "", err
	}
	name := rand.Text()
	return name, c.store.putBucket(ctx, c.bucketPrefix("file")+name, map[string][]byte{"file": data})
}

// File returns what PutFile stored.
func (c *Channel) File(ctx context.Context, name string) ([]byte, error) {
	return c.store.getObject(ctx, c.bucketPrefix("file")+name, "file")
}

// DeleteFile removes a file, if it is still there.
func (c *Channel) DeleteFile(ctx context.Context, name string) error {
	return c.store.deleteBucket(ctx, c.bucketPrefix("file")+name)
}

// SweepFiles removes the files that have no owner. It spares new ones, which may be on their way
// to the learner.
func (c *Channel) SweepFiles(ctx context.Context, owned func(name string) bool) error {
	return c.store.sweep(ctx, c.bucketPrefix("file"), func(name string, made time.Time) bool {
		return !owned(name) && time.Since(made) > time.Hour
	})
}

func (s *Store) putBucket(ctx context.Context, bucket string, parts map[string][]byte) error {
	var objects jetstream.ObjectStore
	err := persist(ctx, func(ctx context.Context) (err error) {
		objects, err = s.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, Replicas: s.replicas})
		return err
	})
	if err != nil {
		return err
	}
	for name, data := range parts {
		transfer, cancel := context.WithTimeout(ctx, transferTime(len(data)))
		// Each chunk costs a sync of the disk.
		meta := jetstream.ObjectMeta{Name: name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: MaxMessage}}
		_, err := objects.Put(transfer, meta, bytes.NewReader(data))
		cancel()
		if err != nil {
			return errors.Join(fmt.Errorf("writing %s: %w", bucket, err), s.deleteBucket(ctx, bucket))
		}
	}
	return nil
}

func (s *Store) getObject(ctx context.Context, bucket, name string) ([]byte, error) {
	var objects jetstream.ObjectStore
	var info *jetstream.ObjectInfo
	err := persist(ctx, func(ctx context.Context) (err error) {
		if objects, err = s.js.ObjectStore(ctx, bucket); err == nil {
			info, err = objects.GetInfo(ctx, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", bucket, err)
	}
	ctx, cancel := context.WithTimeout(ctx, transferTime(int(info.Size)))
	defer cancel()
	data, err := objects.GetBytes(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", bucket, err)
	}
	return data, nil
}

func (s *Store) deleteBucket(ctx context.Context, bucket string) error {
	return persist(ctx, func(ctx context.Context) error {
		if err := s.js.DeleteObjectStore(ctx, bucket); !errors.Is(err, jetstream.ErrStreamNotFound) {
			return err
		}
		return nil
	})
}

// sweep deletes the unwanted among the buckets whose names have a prefix.
func (s *Store) sweep(ctx context.Context, prefix string, unwanted func(suffix string, made time.Time) bool) error {
	var buckets []string
	err := persist(ctx, func(ctx context.Context) error {
		streams := s.js.ListStreams(ctx)
		for stream := range streams.Info() {
			if suffix, ours := strings.CutPrefix(stream.Config.Name, "OBJ_"+prefix); ours && unwanted(suffix, stream.Created) {
				buckets = append(buckets, prefix+suffix)
			}
		}
		return streams.Err()
	})
	for _, bucket := range buckets {
		err = errors.Join(err, s.deleteBucket(ctx, bucket))
	}
	return err
}
