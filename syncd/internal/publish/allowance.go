package publish

import "time"

// A followed stream may cost a connected client 5 MB in any 24 hours: the burst, a day's rate, and
// 0.4 MB that is left for heartbeats.
const (
	// burstBytes lets a new channel fill quickly.
	burstBytes = 1_000_000
	dailyBytes = 3_600_000
	// batchBytes is the least that is worth a frame's own 50 bytes once the burst is spent.
	batchBytes = 1000
	// socketFrameBytes is what a WebSocket adds to a delta.
	socketFrameBytes = 4
)

// An allowance is a token bucket of bytes. It goes into debt for what must be sent, such as deletions.
type allowance struct {
	bytes float64
	at    time.Time
	// Nothing is counted before the first open row, so that loading files spends none of the burst.
	started bool
}

func newAllowance(now time.Time) allowance { return allowance{bytes: burstBytes, at: now} }

func (a *allowance) start() { a.started = true }

func (a *allowance) refill(now time.Time) {
	a.bytes, a.at = min(a.bytes+max(now.Sub(a.at).Hours(), 0)/24*dailyBytes, burstBytes), now
}

func (a *allowance) available() int {
	if a.bytes < batchBytes {
		return 0
	}
	return int(a.bytes * 0.7) // rows are chosen by an estimate that is too low
}

func (a *allowance) spend(bytes int) {
	if a.started {
		a.bytes = max(a.bytes-float64(bytes+socketFrameBytes), -dailyBytes)
	}
}
