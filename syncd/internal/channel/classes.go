package channel

import (
	"time"

	"hashlight/shared/model"
	"hashlight/shared/text"
	"hashlight/syncd/internal/census"
	"hashlight/syncd/internal/hybridtags"
	"hashlight/syncd/internal/learn"
)

// takeCensus classifies new posts beside the loop, until the term ends. It lets a file be learned first.
func (t *term) takeCensus() {
	for tick := time.Tick(idleSpacing); t.ctx.Err() == nil; {
		select {
		case <-tick:
			if time.Since(t.bulkTime()) > idleSpacing {
				_, _ = t.updateCensus() // It fails only when the term ends.
			}
		case <-t.ctx.Done():
		}
	}
}

func (t *term) updateCensus() (*census.Census, error) {
	// In this order, a census never meets a learner that is older than itself.
	current := t.census.Load()
	return current, current.Update(t.ctx, t.learner.Load())
}

// offerClassifier leaves a pushed model and the starter their own.
func (t *term) offerClassifier() {
	if part := t.census.Load().Part(); part != "" && t.ledger.Stable.Version == Learned && !t.ledger.Starter {
		t.editions[t.ledger.Stable.Epoch].SetPart(model.ClassifierPart, part)
	}
}

func (t *term) classes(struct{}) (census.Report, error) {
	current, err := t.updateCensus()
	return current.Report(), err
}

// A Kin asks for the N tags that correlate best with one.
type Kin struct {
	Tag string
	N   int
}

func (t *term) related(kin Kin) (relatives hybridtags.Relatives, _ error) {
	name, err := tagName(kin.Tag)
	if err == nil {
		t.learner.Load().Read(func(view learn.View) { relatives = hybridtags.RelativesOf(view.Window, text.Identity(name), kin.N) })
	}
	return relatives, err
}
