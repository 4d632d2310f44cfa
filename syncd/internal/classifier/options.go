// Package classifier trains and tests topic classifiers on posts: in batch, on a stream, or both, which the
// Hybrid Hashtags paper calls HHTC-Batch, HHTC-Stream and HHTC.
package classifier

import (
	"cmp"
	"errors"
	"fmt"

	"hashlight/shared/choice"
	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/hybridtags"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/supervised"
)

// A Mode says which posts train and which are tested.
type Mode string

// The modes.
const (
	Batch    Mode = "batch"    // the first posts train, and the rest are tested
	Stream   Mode = "stream"   // each post is tested, then learned
	Combined Mode = "combined" // the first posts train as a batch, and the rest are a stream
)

// A Learner names an algorithm.
type Learner string

// The learners.
const (
	Bayes        Learner = "nb"
	SVM          Learner = "svm"
	Neighbors    Learner = "knn"
	Tree         Learner = "ht"
	AdaptiveTree Learner = "hat"
	Linear       Learner = "linear"
)

// The choices.
var (
	Modes    = []Mode{Batch, Stream, Combined}
	Learners = []Learner{Bayes, SVM, Neighbors, Tree, AdaptiveTree, Linear}
)

func (l Learner) new() supervised.Learner {
	switch l {
	case Bayes:
		return new(supervised.Bayes)
	case SVM:
		return new(supervised.SVM)
	case Neighbors:
		return new(supervised.Neighbors)
	case Tree, AdaptiveTree:
		return &supervised.Tree{Adaptive: l == AdaptiveTree}
	}
	return new(supervised.AROW)
}

// Limits.
const (
	MaxFolds = 100
	MaxK     = 100
)

// Options give the defaults as their zero value.
type Options struct {
	Mode     Mode
	Learner  Learner
	Features features.Kind
	Ontology *ontology.Ontology
	// K is that of Hybrid Hashtags.
	K int
	// Train is how many of the first posts are the batch or, up to 1, what share of them.
	Train float64
	// Folds, in batch mode, tests every post by k-fold cross-validation instead.
	Folds int
	// Progress is called with the number of posts done since its last call, out of Steps.
	Progress func(posts int)
}

func (o Options) withDefaults() Options {
	o.Mode, o.Features, o.K = cmp.Or(o.Mode, Batch), cmp.Or(o.Features, features.Rich), cmp.Or(o.K, hybridtags.DefaultK)
	if o.Mode == Batch {
		o.Learner, o.Train = cmp.Or(o.Learner, SVM), cmp.Or(o.Train, 0.8)
	} else {
		o.Learner, o.Train = cmp.Or(o.Learner, Linear), cmp.Or(o.Train, 0.2)
	}
	if o.Ontology == nil {
		o.Ontology = ontology.General()
	}
	if o.Progress == nil {
		o.Progress = func(int) {}
	}
	return o
}

// Steps is what Progress adds up to, for a number of posts.
func (o Options) Steps(posts int) int { return posts * max(o.Folds, 1) }

// Check reports options that cannot work, whatever the posts.
func (o Options) Check() error {
	full := o.withDefaults()
	if err := cmp.Or(choice.Check("mode", full.Mode, Modes), choice.Check("learner", full.Learner, Learners),
		choice.Check("features", full.Features, features.Kinds)); err != nil {
		return err
	}
	_, isOnline := full.Learner.new().(supervised.Online)
	switch {
	case full.Mode != Batch && !isOnline:
		return fmt.Errorf("%s learns only in batch mode: on a stream, choose from linear, nb, ht, hat", full.Learner)
	case o.Folds != 0 && (o.Folds < 2 || o.Folds > MaxFolds):
		return fmt.Errorf("folds is %d, and must be from 2 to %d", o.Folds, MaxFolds)
	case o.Folds != 0 && full.Mode != Batch:
		return errors.New("folds are for batch mode")
	case o.Train != 0 && (o.Folds != 0 || full.Mode == Stream):
		return errors.New("with folds, or in stream mode, every post is tested, so there is no training set to size")
	case !(o.Train >= 0) || o.Train > 1 && o.Train != float64(int(o.Train)):
		return fmt.Errorf("train is %g, and must be a share up to 1 or a number of posts", o.Train)
	case o.K < 0 || o.K > MaxK:
		return fmt.Errorf("k is %d, and must be from 1 to %d", o.K, MaxK)
	}
	return nil
}

// batchSize is how many of the first posts train as a batch.
func (o Options) batchSize(posts int) int {
	switch {
	case o.Mode == Stream:
		return 0
	case o.Train > 1:
		return min(int(o.Train), posts)
	}
	return int(o.Train*float64(posts) + 1e-9)
}
