package store

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// persist repeats a short request through a leader election or a reconnection. The request must
// be safe to repeat, since one that timed out may have been carried out.
func persist(ctx context.Context, request func(context.Context) error) error {
	giveUp := time.Now().Add(outageTime)
	for {
		attempt, cancel := context.WithTimeout(ctx, attemptTime)
		err := request(attempt)
		cancel()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case hasCode(err, server.JSStreamStoreFailedF, server.JSAccountResourcesExceededErr,
			server.JSInsufficientResourcesErr, server.JSStorageResourcesExceededErr):
			return fmt.Errorf("%w: %w", ErrFull, err)
		case !passing(err):
			return err
		case time.Now().After(giveUp):
			return fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		if err := pause(ctx, retryPause); err != nil {
			return err
		}
	}
}

// passing reports whether an error is of the kind that a failover causes.
func passing(err error) bool {
	for _, kind := range []error{
		context.DeadlineExceeded, nats.ErrTimeout, nats.ErrNoResponders, nats.ErrReconnectBufExceeded,
		nats.ErrDisconnected, jetstream.ErrNoStreamResponse,
	} {
		if errors.Is(err, kind) {
			return true
		}
	}
	if api, ok := errors.AsType[*jetstream.APIError](err); ok && api.Code == http.StatusServiceUnavailable {
		return true
	}
	return hasCode(err, server.JSStreamDuplicateMessageConflict, server.JSStreamWrongLastSequenceConstantErr,
		server.JSStreamOfflineErr, server.JSClusterNoPeersErrF, server.JSStreamTooManyRequests)
}

func hasCode(err error, codes ...server.ErrorIdentifier) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	for _, code := range codes {
		if ok && api.ErrorCode == jetstream.ErrorCode(code) {
			return true
		}
	}
	return false
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
