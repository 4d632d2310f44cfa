package hub

import (
	"time"

	"hashlight/shared/model"
	"hashlight/syncd/internal/publish"
)

// A Snapshot is a whole model, gzipped.
type Snapshot struct {
	Position model.Position
	Gzipped  []byte
}

// Snapshot returns a cohort's model, no older than the call. One is made at a time, and serves all
// who asked before it was begun.
func (c *Channel) Snapshot(cohort int) (Snapshot, error) {
	asked := time.Now()
	c.mutex.RLock()
	l := c.lane(cohort)
	c.mutex.RUnlock()
	if l == nil {
		return Snapshot{}, ErrNoModel
	}
	l.snapshotMutex.Lock()
	defer l.snapshotMutex.Unlock()
	if l.snapshotBegun.After(asked) {
		return l.snapshot, nil
	}
	l.snapshotBegun = time.Now()
	var encoded []byte
	c.mutex.RLock()
	at := l.state.Position()
	if at != l.snapshot.Position {
		encoded = l.state.Snapshot()
	}
	c.mutex.RUnlock()
	if encoded != nil {
		l.snapshot = Snapshot{at, publish.Compress(encoded)}
	}
	return l.snapshot, nil
}

// CountSnapshot records that a snapshot of some bytes was sent.
func (c *Channel) CountSnapshot(size int) {
	c.hub.snapshots.Add(1)
	c.hub.bytesSent.Add(int64(size))
}
