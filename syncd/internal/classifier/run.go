package classifier

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/source"
)

// A Run is one classifier's training and test.
type Run struct {
	Mode     Mode          `json:"mode,omitempty"`
	Learner  Learner       `json:"learner"`
	Features features.Kind `json:"features"`
	Folds    int           `json:"folds,omitzero"`
	// Batch is how many posts trained before the first test.
	Batch int `json:"batch"`
	// Unseen counts the tested posts whose label the model never learned.
	Unseen  int     `json:"unseen,omitzero"`
	Seconds float64 `json:"seconds"`
	// Predictions are those of the tested posts, in their order.
	Predictions []Prediction `json:"-"`
	// Model is as the run left it. Cross-validation leaves none.
	Model *Model `json:"-"`
}

// Test trains and tests a classifier. Posts with no label are predicted, and are not learned.
func Test(ctx context.Context, posts []source.Post, options Options) (*Run, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	o, began := options.withDefaults(), time.Now()
	run := &Run{Mode: o.Mode, Learner: o.Learner, Features: o.Features, Folds: o.Folds}
	defer func() { run.Seconds = time.Since(began).Seconds() }()
	if o.Folds > 0 {
		return run, run.crossValidate(ctx, posts, o)
	}
	run.Batch = o.batchSize(len(posts))
	if o.Mode == Batch && !slices.ContainsFunc(posts[:run.Batch], func(post source.Post) bool { return post.Label != "" }) {
		return nil, fmt.Errorf("none of the first %d posts, which are the training set, has a label", run.Batch)
	}
	var err error
	run.Model, run.Predictions, err = trainAndTest(ctx, posts[:run.Batch], posts[run.Batch:], o)
	for _, prediction := range run.Predictions {
		if _, learned := run.Model.classes.ids[prediction.Truth]; !learned && prediction.Truth != "" {
			run.Unseen++
		}
	}
	return run, err
}

func trainAndTest(ctx context.Context, batch, tested []source.Post, o Options) (*Model, []Prediction, error) {
	model, predictions := newModel(o), make([]Prediction, 0, len(tested))
	if err := model.fit(ctx, batch, o.Progress); err != nil {
		return nil, nil, err
	}
	test := model.testThenTrain
	if o.Mode == Batch {
		test = model.Apply
	}
	err := test(ctx, postsOf(tested), func(prediction Prediction) error {
		predictions = append(predictions, prediction)
		o.Progress(1)
		return nil
	})
	return model, predictions, err
}

// crossValidate deals the posts into folds by a fixed shuffle.
func (r *Run) crossValidate(ctx context.Context, posts []source.Post, o Options) error {
	if len(posts) < o.Folds {
		return fmt.Errorf("%d posts cannot make %d folds", len(posts), o.Folds)
	}
	order := rand.New(rand.NewPCG(1, 0)).Perm(len(posts))
	r.Predictions = make([]Prediction, len(posts))
	for fold := range o.Folds {
		var batch, tested []source.Post
		var places []int
		for i, post := range posts {
			if order[i]%o.Folds == fold {
				tested, places = append(tested, post), append(places, i)
			} else {
				batch = append(batch, post)
			}
		}
		_, predictions, err := trainAndTest(ctx, batch, tested, o)
		if err != nil {
			return err
		}
		for i, prediction := range predictions {
			r.Predictions[places[i]] = prediction
		}
		r.Batch = len(batch)
	}
	return nil
}
