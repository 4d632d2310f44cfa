package store

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

// embedded is a NATS server inside this process, with no port.
type embedded struct {
	server  *server.Server
	lock    *flock.Flock
	dir     string
	reserve uint64
}

func startEmbedded(options Options) (*embedded, error) {
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	e := &embedded{lock: flock.New(filepath.Join(options.Dir, "lock")), dir: options.Dir, reserve: options.Reserve}
	if locked, err := e.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another syncd is using the data folder %s: stop it, or choose another folder with --data", options.Dir)
	}
	var err error
	e.server, err = server.NewServer(&server.Options{
		DontListen: true,
		NoSigs:     true,
		JetStream:  true,
		StoreDir:   options.Dir,
		// By default JetStream acknowledges first and syncs up to two minutes later.
		SyncAlways: true,
		// The streams' own limits and the reserve bound the disk. The default here is a share of
		// the space that is free at the start, and would keep a store from opening on a full disk.
		JetStreamMaxStore:  math.MaxInt64 / 2,
		JetStreamMaxMemory: 1 << 30,
	})
	if err != nil {
		return nil, errors.Join(err, e.lock.Unlock())
	}
	log := &serverLog{log: options.Log}
	e.server.SetLogger(log, false, false)
	e.server.Start()
	if fatal := log.fatal.Load(); fatal != nil {
		e.stop()
		return nil, fmt.Errorf("opening the data folder %s: %s", options.Dir, *fatal)
	}
	if !e.server.ReadyForConnections(time.Minute) {
		e.stop()
		return nil, fmt.Errorf("opening the data folder %s: JetStream did not start", options.Dir)
	}
	return e, nil
}

// room refuses writes before the disk is really full, because JetStream stops a stream for good
// after one failed write.
func (e *embedded) room() error {
	free, err := freeSpace(e.dir)
	if err != nil {
		return fmt.Errorf("measuring free space: %w", err)
	}
	if free < e.reserve {
		return fmt.Errorf("%w: the data folder's disk has %s free, and %s is kept for checkpoints",
			ErrFull, humanize.Bytes(free), humanize.Bytes(e.reserve))
	}
	return nil
}

func (e *embedded) stop() {
	e.server.Shutdown()
	e.server.WaitForShutdown()
	_ = e.lock.Unlock() // The lock ends with the process in any case.
}

// serverLog passes on what the embedded server has to complain of.
type serverLog struct {
	log   *slog.Logger
	fatal atomic.Pointer[string]
}

func (l *serverLog) Noticef(string, ...any) {}
func (l *serverLog) Debugf(string, ...any)  {}
func (l *serverLog) Tracef(string, ...any)  {}

func (l *serverLog) Warnf(format string, args ...any) {
	l.log.Debug("JetStream", "warning", fmt.Sprintf(format, args...))
}

func (l *serverLog) Errorf(format string, args ...any) {
	l.log.Error("JetStream", "error", fmt.Sprintf(format, args...))
}

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.Store(new(fmt.Sprintf(format, args...)))
}
