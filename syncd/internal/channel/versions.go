package channel

import (
	"cmp"
	"time"

	"hashlight/syncd/internal/hub"
)

// A Candidate is a model that is to be pushed. File names its snapshot in the store.
type Candidate struct {
	File, Name string
	Bytes      int
	Share      int
	Force      bool
}

// A Share is a percentage of the clients.
type Share struct {
	Share int `json:"share"`
}

// A Target is the version to roll back to. With none, it is the one before.
type Target struct {
	Version *int `json:"version"`
}

func checkShare(share int) error {
	if share < 1 || share > hub.Cohorts {
		return refuse("the share is %d, and must be from 1 to 100 percent", share)
	}
	return nil
}

// push scores the model outside the loop, so that learning goes on.
func (t *term) push(candidate Candidate) (r Receipt, err error) {
	if err := checkShare(candidate.Share); err != nil {
		return r, err
	}
	snapshot, err := t.channel.File(t.ctx, candidate.File)
	if err != nil {
		return r, err
	}
	pushed, err := loadCandidate(snapshot)
	if err != nil {
		return r, err
	}
	var test exam
	if err := t.do(func() error { test = t.setExam(); return nil }); err != nil {
		return r, err
	}
	score, err := test.take(pushed)
	if err != nil {
		return r, err
	}
	if score.clearlyWorse() && !candidate.Force {
		return r, refuse("the model is clearly worse than the live one (%s); force the push to serve it anyway", score)
	}
	version := Version{
		Name: cmp.Or(candidate.Name, "unnamed"), Pushed: time.Now().UTC(), Posts: pushed.Window().Len(),
		Bytes: candidate.Bytes, Score: score, File: candidate.File,
	}
	err = t.do(func() (err error) {
		r, err = t.serve(version, candidate.Share)
		return err
	})
	return r, err
}

func (t *term) serve(version Version, share int) (Receipt, error) {
	t.ledger.Pushes++
	version.Number = t.ledger.Pushes
	unusedFile := t.ledger.add(version)
	edition, err := t.begin(version.Number)
	if err != nil {
		return Receipt{}, err
	}
	t.ledger.Canary = edition
	if err := t.setShare(share); err != nil {
		return Receipt{}, err
	}
	if unusedFile != "" {
		_ = t.channel.DeleteFile(t.ctx, unusedFile) // A later checkpoint sweeps up what this leaves.
	}
	return receipt("pushed %s as %s to %d%% of clients (%s)", version.Name, Label(version.Number), share, version.Score), nil
}

func (t *term) rollout(to Share) (Receipt, error) {
	if err := checkShare(to.Share); err != nil {
		return Receipt{}, err
	}
	if t.ledger.Share == 0 {
		return Receipt{}, refuse("no rollout is under way: push a model to a share of clients first")
	}
	r := receipt("%s goes to %d%% of clients", Label(t.ledger.Canary.Version), to.Share)
	return r, t.setShare(to.Share)
}

func (t *term) setShare(share int) error {
	if t.ledger.Share = share; share == hub.Cohorts {
		t.ledger.promote(t.ledger.Canary)
	}
	return t.publish(true)
}

func (t *term) rollback(target Target) (Receipt, error) {
	ledger := &t.ledger
	switch {
	case ledger.Share > 0 && (target.Version == nil || *target.Version == ledger.Stable.Version):
		r := receipt("ended the rollout of %s; all clients get %s", Label(ledger.Canary.Version), Label(ledger.Stable.Version))
		ledger.endRollout()
		return r, t.publish(true)
	case target.Version == nil && len(ledger.Earlier) == 0:
		return Receipt{}, refuse("there is no earlier version to roll back to")
	case target.Version != nil && *target.Version == ledger.Stable.Version:
		return Receipt{}, refuse("all clients get %s already", Label(*target.Version))
	}
	version := target.Version
	if version == nil {
		version = &ledger.Earlier[len(ledger.Earlier)-1]
	}
	edition, err := t.begin(*version)
	if err != nil {
		return Receipt{}, err
	}
	r := receipt("rolled back from %s to %s", Label(ledger.Stable.Version), Label(edition.Version))
	if target.Version == nil {
		ledger.Stable, ledger.Earlier = edition, ledger.Earlier[:len(ledger.Earlier)-1]
	} else {
		ledger.promote(edition)
	}
	return r, t.publish(true)
}
