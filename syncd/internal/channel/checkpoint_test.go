package channel

import (
	"testing"
	"time"

	"hashlight/syncd/internal/store"
)

func TestALongFileIsCheckpointedBeforeTheLogIsFull(t *testing.T) {
	var plan checkpointPlan
	plan.touch(5 * time.Second)
	if plan.logBytes = store.MaxLogBytes / 4; plan.due(time.Hour, time.Now()) {
		t.Error("a short file is interrupted")
	}
	if plan.logBytes = store.MaxLogBytes * 3 / 5; !plan.due(time.Hour, time.Now()) {
		t.Error("the log is left to fill")
	}
}
