// Package census classifies a channel's posts by an ontology as they come, and counts them by topic. It also
// makes the classifier that clients get. All of it follows from the learner's window, so it has no checkpoint.
package census

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"hashlight/shared/classify"
	"hashlight/shared/window"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/ontology"
)

const (
	// refitEvery is the longest that new posts go unlearned. Each refit costs every client the whole classifier.
	refitEvery = 6 * time.Hour
	// Deletions that make one of its terms private force a refit: this many at once, and then one an hour.
	retractionBurst = 6
	// jobsAtOnce is how many jobs are with the workers at a time.
	jobsAtOnce = 8
)

// Config gives the defaults as its zero value.
type Config struct {
	Ontology *ontology.Ontology
	// Send gives a job to one of several processes, and returns what its Worker made of it.
	// Without Send, and whenever it fails, the job is done here.
	Send func(ctx context.Context, job []byte) ([]byte, error)
	// Now is time.Now if nil.
	Now func() time.Time
}

// A Census is safe for concurrent use.
type Census struct {
	config Config
	worker Worker

	// updating lets one Update run at a time, and guards the fields after it.
	updating    sync.Mutex
	last        fitting
	retractions *rate.Limiter
	cursor      uint32 // the next row to classify

	mutex   sync.Mutex
	learner *learn.Learner
	part    string
	// classes holds a class for each row from first on.
	first   uint32
	classes window.Queue[int32]
}

// A fitting records what the classifier was made from.
type fitting struct {
	at          time.Time
	posts       int
	next        uint32
	withdrawals uint64 // that its terms were last checked against
	terms       []classify.Term
}

// New returns a census that is empty until the first Update.
func New(config Config) *Census {
	if config.Ontology == nil {
		config.Ontology = ontology.General()
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	return &Census{config: config, retractions: rate.NewLimiter(rate.Every(time.Hour), retractionBurst)}
}

// Part is the value of model.ClassifierPart. It changes seldom.
func (c *Census) Part() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.part
}

// Update classifies the rows that came since the last call, or all of them if a refit is due. Given another
// learner than before, it starts over. It fails only if ctx ends.
func (c *Census) Update(ctx context.Context, learner *learn.Learner) error {
	c.updating.Lock()
	defer c.updating.Unlock()
	var end uint32
	learner.Read(func(view learn.View) {
		if learner != c.learner || c.refitIsDue(view) {
			c.refit(learner, view)
		}
		end = view.Next()
	})
	for window.Before(c.cursor, end) {
		if err := c.classifyNext(ctx, learner); err != nil {
			return err
		}
	}
	return nil
}

func (c *Census) refitIsDue(view learn.View) bool {
	now, withdrawn := c.config.Now(), view.Withdrawals() != c.last.withdrawals
	if 2*view.Len() > 3*c.last.posts || view.Next() != c.last.next && now.Sub(c.last.at) >= refitEvery {
		return true
	}
	if !withdrawn {
		return false
	}
	if slices.ContainsFunc(c.last.terms, func(term classify.Term) bool { return publicUses(view, term.Text) == 0 }) {
		return c.retractions.AllowN(now, 1)
	}
	c.last.withdrawals = view.Withdrawals()
	return false
}

func (c *Census) refit(learner *learn.Learner, view learn.View) {
	c.last = fitting{c.config.Now(), view.Len(), view.Next(), view.Withdrawals(), fit(view, c.config.Ontology)}
	c.cursor = view.First()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.part = classify.Encode(c.config.Ontology.Classes, c.last.terms); learner != c.learner {
		c.learner, c.first, c.classes = learner, view.First(), window.Queue[int32]{}
	}
}

// classifyNext holds the learner still only while it copies the rows out.
func (c *Census) classifyNext(ctx context.Context, learner *learn.Learner) error {
	var jobs []job
	var oldest uint32
	learner.Read(func(view learn.View) {
		if oldest = view.First(); window.Before(c.cursor, oldest) {
			c.cursor = oldest
		}
		for next := c.cursor; next != view.Next() && len(jobs) < jobsAtOnce; next += uint32(jobs[len(jobs)-1].rows) {
			jobs = append(jobs, newJob(c.part, view, next))
		}
	})
	results := make([][]int32, len(jobs))
	var running errgroup.Group
	for i, job := range jobs {
		running.Go(func() (err error) {
			results[i], err = c.run(ctx, job)
			return err
		})
	}
	if err := running.Wait(); err != nil {
		return err
	}
	c.record(oldest, slices.Concat(results...))
	return nil
}

func (c *Census) run(ctx context.Context, j job) ([]int32, error) {
	if c.config.Send != nil {
		if result, err := c.config.Send(ctx, j.encoded); err == nil {
			if classes, valid := j.read(result, len(c.config.Ontology.Classes)); valid {
				return classes, nil
			}
		}
	}
	classes, _ := j.read(c.worker.Work(j.encoded), len(c.config.Ontology.Classes))
	return classes, ctx.Err()
}

// record stores the classes of the rows from the cursor on, and drops those of the rows before the oldest.
func (c *Census) record(oldest uint32, classes []int32) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for ; c.first != oldest && c.classes.Len() > 0; c.first++ {
		c.classes.Remove(0)
	}
	c.first = oldest
	known := copy(c.classes.Items()[c.cursor-c.first:], classes)
	for _, class := range classes[known:] {
		c.classes.Push(class)
	}
	c.cursor += uint32(len(classes))
}
