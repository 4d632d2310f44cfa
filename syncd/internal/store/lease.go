package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// leaseTime is how long a job stays undone after its process dies.
	leaseTime = 6 * time.Second
	renewTime = leaseTime / 4
	// campaignTime is how often a standby asks for the lease.
	campaignTime = 500 * time.Millisecond
)

// ErrLeaseLost means that another process may be doing the job now.
var ErrLeaseLost = errors.New("the lease has passed to another process")

// A Lease is the right to do a job that only one process should do. It does not stop a process
// that was paused from acting once more: a writer also needs the feed's fence.
type Lease struct {
	leases jetstream.KeyValue
	key    string
	holder string

	mutex    sync.Mutex
	revision uint64
}

// WithLease waits for the named lease, and runs job with a context that ends if it is lost.
func (s *Store) WithLease(ctx context.Context, name string, job func(context.Context, *Lease) error) error {
	digest := sha256.Sum256([]byte(name))
	lease := &Lease{leases: s.leases, key: hex.EncodeToString(digest[:16]), holder: rand.Text()}
	for {
		err := lease.renew(ctx)
		if err == nil {
			break
		}
		if !errors.Is(err, ErrLeaseLost) {
			return err
		}
		if err := pause(ctx, campaignTime); err != nil {
			return err
		}
	}
	defer lease.release(ctx)

	held, lose := context.WithCancelCause(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for pause(held, renewTime) == nil {
			if err := lease.renew(held); err != nil {
				lose(fmt.Errorf("renewing the lease: %w", err))
			}
		}
	})
	defer renewing.Wait()
	defer lose(nil)
	return job(held, lease)
}

// renew takes the lease if it is free, or extends it if it is ours.
func (l *Lease) renew(ctx context.Context) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return persist(ctx, func(ctx context.Context) error {
		if l.revision != 0 {
			if err := l.swap(ctx, l.revision); !overtaken(err) {
				return err
			}
		}
		// The revision also moves on when our own write is stored and its answer is lost.
		entry, err := l.leases.Get(ctx, l.key)
		switch {
		case errors.Is(err, jetstream.ErrKeyNotFound):
			err = l.swap(ctx, 0)
		case err != nil:
			return err
		case len(entry.Value()) == 0 || string(entry.Value()) == l.holder:
			err = l.swap(ctx, entry.Revision())
		default:
			return ErrLeaseLost
		}
		if overtaken(err) {
			return ErrLeaseLost
		}
		return err
	})
}

func (l *Lease) swap(ctx context.Context, expected uint64) error {
	revision, err := l.leases.Update(ctx, l.key, []byte(l.holder), expected)
	if err == nil {
		l.revision = revision
	}
	return err
}

// release spares the successor its wait. If it fails, the lease runs out by itself.
func (l *Lease) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), attemptTime)
	defer cancel()
	_, _ = l.leases.Update(ctx, l.key, nil, l.revision)
}
