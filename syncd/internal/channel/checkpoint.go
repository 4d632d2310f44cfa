package channel

import (
	"encoding/json"
	"errors"
	"time"

	"hashlight/syncd/internal/store"
)

const (
	// longestReplay is the learning that a restart may have to repeat, unless checkpoints are slow.
	longestReplay = 2 * time.Second
	// longestBacklog is how many records the learner may be behind when it holds up the writers.
	longestBacklog  = 64
	checkpointRetry = 10 * time.Second
)

// A checkpointPlan decides when the next checkpoint is due.
type checkpointPlan struct {
	dirtySince time.Time // zero if the last checkpoint has everything
	// replay is the time that was spent learning since the last checkpoint, which took cost.
	replay, cost time.Duration
	notBefore    time.Time
	logBytes     int
}

func (p *checkpointPlan) touch(learning time.Duration) {
	if p.replay += learning; p.dirtySince.IsZero() {
		p.dirtySince = time.Now()
	}
}

// due keeps checkpoints to a sixth of a busy learner's time, and lets a file be learned in one go.
func (p *checkpointPlan) due(every time.Duration, lastBulk time.Time) bool {
	longest := max(longestReplay, 5*p.cost)
	if time.Since(lastBulk) < time.Second {
		longest *= 10
	}
	return !p.dirtySince.IsZero() && time.Now().After(p.notBefore) && (time.Since(p.dirtySince) > every || p.replay > longest || p.isUrgent())
}

// isUrgent reports that writers would soon find the log full.
func (p *checkpointPlan) isUrgent() bool { return p.logBytes > store.MaxLogBytes/2 }

func (t *term) checkpointIfDue() error {
	if !t.checkpoints.due(t.config.CheckpointEvery, t.bulkTime()) {
		return nil
	}
	last, err := t.channel.Log.Last(t.ctx)
	if err != nil {
		return err
	}
	if last > t.learned.get()+longestBacklog && !t.checkpoints.isUrgent() {
		t.checkpoints.notBefore = time.Now().Add(time.Second)
		return nil
	}
	return t.checkpointOrWarn()
}

func (t *term) checkpointOrWarn() error {
	err := t.checkpoint()
	if errors.As(err, new(Refusal)) {
		t.config.Log.Warn("the log keeps everything meanwhile", "error", err)
		t.checkpoints.notBefore = time.Now().Add(checkpointRetry)
		return nil
	}
	return err
}

// checkpoint replaces the whole log and feed, and so takes deleted posts off the disk. Writers wait
// meanwhile. If only the writing fails, the error is a Refusal.
func (t *term) checkpoint() (err error) {
	defer func() { err = errors.Join(err, t.channel.Log.Release(t.ctx)) }()
	last, err := t.channel.Log.Hold(t.ctx)
	if err != nil {
		return err
	}
	if err := t.learnUpTo(last); err != nil {
		return err
	}
	if err := t.publish(true); err != nil {
		return err
	}
	began := time.Now()
	clients := update{Log: t.learned.get(), NextRow: t.nextRow()}
	if clients.Ledger, err = json.Marshal(t.ledger); err != nil {
		return err
	}
	for _, e := range t.editions {
		clients.Editions = append(clients.Editions, e.whole())
	}
	encoded, _ := clients.MarshalMsg(nil) // Appending cannot fail.
	checkpoint := store.Checkpoint{Feed: t.feed.Last(), Log: clients.Log, Time: began.UTC()}
	err = t.channel.WriteCheckpoint(t.ctx, checkpoint, map[string][]byte{
		clientsPart: encoded, learnerPart: t.learner.Load().Checkpoint(),
	})
	if err != nil {
		return refuse("the checkpoint failed: %v", err)
	}
	t.checkpoints = checkpointPlan{cost: time.Since(began)}
	t.figures.checkpointed(checkpoint.Time)
	t.config.Log.Debug("wrote a checkpoint", "took", t.checkpoints.cost)
	t.removeUnusedFiles()
	// An edge that missed the end of the old feed learns of it from the gap before this.
	return t.feed.Append(t.ctx, nil)
}

func (t *term) removeUnusedFiles() {
	var err error
	if file := t.ledger.Restored.File; file != "" {
		t.ledger.Restored, err = Restored{}, t.channel.DeleteFile(t.ctx, file)
	}
	if err = errors.Join(err, t.channel.SweepFiles(t.ctx, t.ledger.owns)); err != nil {
		t.config.Log.Warn("cannot remove unused files until the next checkpoint", "error", err)
	}
}
