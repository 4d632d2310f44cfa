package classifier

import (
	"context"
	"slices"

	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/supervised"
)

// A Model is a trained classifier. It is for one goroutine.
type Model struct {
	name      Learner
	classes   numbering
	extractor *features.Extractor
	learner   supervised.Learner
}

func newModel(o Options) *Model {
	return &Model{name: o.Learner, extractor: features.NewExtractor(o.Features, o.Ontology, o.K), learner: o.Learner.new()}
}

// Posts calls its argument with each of some posts.
type Posts func(yield func(source.Post) error) error

func postsOf(posts []source.Post) Posts {
	return func(yield func(source.Post) error) error {
		for _, post := range posts {
			if err := yield(post); err != nil {
				return err
			}
		}
		return nil
	}
}

type readPost struct {
	id, label string
	terms     *features.Terms
}

// read is the paper's topology: workers read posts side by side, and one takes their terms in order.
// So the number of workers cannot change a result.
func (m *Model) read(ctx context.Context, posts Posts, yield func(readPost) error) error {
	reader := m.extractor.Reader()
	return source.Prepare(ctx, posts, func(post source.Post) readPost {
		return readPost{post.ID, post.Label, reader.Read(post.Text, post.Tags)}
	}, yield)
}

// fit learns a batch. The posts with no label still count for IDF, the lexicon and Hybrid Hashtags.
func (m *Model) fit(ctx context.Context, posts []source.Post, progress func(int)) error {
	var labelled []readPost
	err := m.read(ctx, postsOf(posts), func(post readPost) error {
		m.extractor.Observe(post.terms, m.extractor.Vector(post.terms))
		if progress(1); post.label != "" {
			labelled = append(labelled, post)
		}
		return nil
	})
	if err != nil {
		return err
	}
	m.extractor.Settle()
	examples := make([]supervised.Example, len(labelled))
	for i, post := range labelled {
		examples[i] = supervised.Example{Vector: slices.Clone(m.extractor.Vector(post.terms)), Class: m.classes.of(post.label)}
		labelled[i].terms = nil
	}
	m.learner.Fit(ctx, examples)
	return ctx.Err()
}

// A Prediction is the label that a model gave a post, and the one that the post came with.
type Prediction struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Truth string `json:"-"`
}

// Apply labels posts, and ends the model's learning.
func (m *Model) Apply(ctx context.Context, posts Posts, yield func(Prediction) error) error {
	m.extractor.Freeze()
	return m.read(ctx, posts, func(post readPost) error {
		return yield(m.predict(post, m.extractor.Vector(post.terms)))
	})
}

func (m *Model) testThenTrain(ctx context.Context, posts Posts, yield func(Prediction) error) error {
	learner := m.learner.(supervised.Online)
	return m.read(ctx, posts, func(post readPost) error {
		x := m.extractor.Vector(post.terms)
		prediction := m.predict(post, x)
		if x = m.extractor.Observe(post.terms, x); post.label != "" {
			learner.Learn(supervised.Example{Vector: x, Class: m.classes.of(post.label)})
		}
		return yield(prediction)
	})
}

func (m *Model) predict(post readPost, x supervised.Vector) Prediction {
	prediction := Prediction{ID: post.id, Truth: post.label}
	if class := m.learner.Predict(x); class != supervised.None {
		prediction.Label = m.classes.names[class]
	}
	return prediction
}

// A numbering gives strings ids in the order of their first use.
type numbering struct {
	ids   map[string]int
	names []string
}

func (n *numbering) of(name string) int {
	id, known := n.ids[name]
	if !known {
		if n.ids == nil {
			n.ids = map[string]int{}
		}
		id = len(n.names)
		n.ids[name], n.names = id, append(n.names, name)
	}
	return id
}
