// Package store keeps everything that must outlive a process in NATS JetStream, embedded or in a
// cluster. It moves bytes, and knows nothing of what they mean.
package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// format names the streams' layout and the encoding of everything in them.
	format = "1"

	// attemptTime is how long one request may take before it is sent again: a request to a node
	// that has just died is never answered.
	attemptTime = 2 * time.Second
	retryPause  = 50 * time.Millisecond
	// outageTime is how long a call waits for JetStream to come back.
	outageTime = 20 * time.Second
)

// Errors that callers tell apart.
var (
	ErrFull        = errors.New("storage is full")
	ErrUnavailable = errors.New("JetStream is unavailable")
)

// Options say where the store is: in the cluster at URL, or else embedded in Dir.
type Options struct {
	Dir string
	// Reserve is the free space, in bytes, that an embedded store keeps for checkpoints and
	// moderation. Below it, new posts and models are refused.
	Reserve uint64

	URL string
	// Credentials, CA, Cert and Key are file names, as in the nats command.
	Credentials, CA, Cert, Key string
	// Replicas is the number of copies of each stream. Zero means three in a cluster, else one.
	Replicas int

	Log *slog.Logger
}

// A Store is safe for concurrent use.
type Store struct {
	embedded *embedded // nil with an outside cluster
	conn     *nats.Conn
	js       jetstream.JetStream
	replicas int

	settings jetstream.KeyValue
	leases   jetstream.KeyValue
	audit    jetstream.Stream
}

// Open connects to the store, and sets it up if it is new.
func Open(ctx context.Context, options Options) (_ *Store, err error) {
	s := &Store{replicas: max(options.Replicas, 1)}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if options.URL == "" {
		if s.embedded, err = startEmbedded(options); err != nil {
			return nil, err
		}
		s.conn, err = nats.Connect("", nats.InProcessServer(s.embedded.server))
	} else {
		s.conn, err = nats.Connect(options.URL, clusterOptions(options)...)
	}
	if err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	if options.Replicas == 0 && s.conn.ConnectedClusterName() != "" {
		s.replicas = 3
	}
	if s.js, err = jetstream.New(s.conn); err != nil {
		return nil, err
	}
	if err := persist(ctx, s.setUp); err != nil {
		return nil, fmt.Errorf("setting up JetStream: %w", err)
	}
	return s, s.checkFormat(ctx)
}

func clusterOptions(options Options) []nats.Option {
	all := []nats.Option{
		nats.Name("syncd"),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(250 * time.Millisecond),
		nats.PingInterval(attemptTime),
		// A write must not wait in a buffer and arrive after its sender has given up.
		nats.ReconnectBufSize(-1),
		nats.ReconnectHandler(func(conn *nats.Conn) {
			options.Log.Warn("reconnected to NATS", "server", conn.ConnectedUrlRedacted())
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			options.Log.Warn("NATS reports an error", "error", err)
		}),
	}
	if options.Credentials != "" {
		all = append(all, nats.UserCredentials(options.Credentials))
	}
	if options.CA != "" {
		all = append(all, nats.RootCAs(options.CA))
	}
	if options.Cert != "" {
		all = append(all, nats.ClientCert(options.Cert, options.Key))
	}
	return all
}

func (s *Store) setUp(ctx context.Context) (err error) {
	if s.settings, err = s.bucket(ctx, jetstream.KeyValueConfig{Bucket: "hashlight_settings"}); err != nil {
		return err
	}
	// Leases live in memory, so an embedded store that was killed starts with none to wait out.
	leases := jetstream.KeyValueConfig{Bucket: "hashlight_leases", TTL: leaseTime, Storage: jetstream.MemoryStorage}
	if s.leases, err = s.bucket(ctx, leases); err != nil {
		return err
	}
	s.audit, err = s.stream(ctx, auditConfig)
	return err
}

func (s *Store) checkFormat(ctx context.Context) error {
	return s.amend(ctx, "format", func(stored []byte) ([]byte, error) {
		if stored != nil && string(stored) != format {
			return nil, fmt.Errorf("the store has format %s, and this syncd reads format %s", stored, format)
		}
		return []byte(format), nil
	})
}

// stream and bucket look before they create, so that a store opens on a full disk.

func (s *Store) stream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	stream, err := s.js.Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		config.Replicas, config.AllowDirect = s.replicas, true
		return s.js.CreateStream(ctx, config)
	}
	return stream, err
}

func (s *Store) bucket(ctx context.Context, config jetstream.KeyValueConfig) (jetstream.KeyValue, error) {
	bucket, err := s.js.KeyValue(ctx, config.Bucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		config.Replicas = s.replicas
		return s.js.CreateKeyValue(ctx, config)
	}
	return bucket, err
}

// Room returns an ErrFull if the store should not be given more posts or models.
func (s *Store) Room() error {
	if s.embedded == nil {
		return nil
	}
	return s.embedded.room()
}

// Connected reports whether the store can be reached right now.
func (s *Store) Connected() bool { return s.conn.IsConnected() }

// Close ends the connection, and the embedded server if there is one.
func (s *Store) Close() {
	if s.conn != nil {
		s.conn.Close()
	}
	if s.embedded != nil {
		s.embedded.stop()
	}
}
