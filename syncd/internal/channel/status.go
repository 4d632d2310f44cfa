package channel

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"hashlight/syncd/internal/learn"
)

// deleted is counted beside the outcomes of learning.
const deleted learn.Outcome = "deleted"

// A Status is a learner's account of itself.
type Status struct {
	Posts int `json:"posts"`
	Words int `json:"words"`
	Tags  int `json:"tags"`
	// Outcomes counts what became of the posts since this learner took over.
	Outcomes   map[learn.Outcome]int64 `json:"outcomes"`
	Accuracy   []HitRate               `json:"accuracy"`
	Checkpoint time.Time               `json:"checkpoint,omitzero"`
}

// figures are the part of a Status that the loop keeps.
type figures struct {
	mutex sync.Mutex
	Status
}

func (f *figures) count(outcomes map[learn.Outcome]int64, accuracy []HitRate) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for outcome, count := range f.Outcomes {
		outcomes[outcome] += count
	}
	f.Outcomes, f.Accuracy = outcomes, accuracy
}

// restart forgets the replayed posts, which an earlier learner has counted.
func (f *figures) restart(checkpoint time.Time) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.Outcomes, f.Checkpoint = map[learn.Outcome]int64{}, checkpoint
}

func (f *figures) checkpointed(at time.Time) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.Checkpoint = at
}

func (t *term) status() *Status {
	t.figures.mutex.Lock()
	status := t.figures.Status
	status.Outcomes = maps.Clone(status.Outcomes)
	t.figures.mutex.Unlock()
	t.learner.Load().Read(func(view learn.View) {
		status.Posts = view.Len()
		status.Words, status.Tags = view.Vocabulary()
	})
	return &status
}

// An Insight shows what a channel is about.
type Insight struct {
	Tags []HotTag `json:"tags"`
}

// A HotTag is one that is much used now.
type HotTag struct {
	Tag  string `json:"tag"`
	Uses int    `json:"uses"`
	// Rising is set if it is used far more than before.
	Rising bool  `json:"rising"`
	Trend  []int `json:"trend"`

	heat float64
	id   uint32
}

func (t *term) inspect(struct{}) (insight Insight, _ error) {
	const considered, shown, spans, halfLife = 200, 10, 24, 2
	t.learner.Load().Read(func(view learn.View) {
		hot := make([]HotTag, 0, considered)
		for id := range uint32(view.TagIDs()) {
			if tag := view.Tag(id); tag.Uses() > 0 {
				hot = append(hot, HotTag{Uses: tag.Uses(), heat: view.Heat(tag)[halfLife], id: id})
			}
		}
		byHeat := func(a, b HotTag) int { return cmp.Compare(b.heat, a.heat) }
		slices.SortFunc(hot, byHeat)
		hot = hot[:min(len(hot), considered)]
		for i := range hot {
			if hot[i].Rising = view.Trending(view.Tag(hot[i].id)); hot[i].Rising {
				hot[i].heat *= 3
			}
		}
		slices.SortFunc(hot, byHeat)
		insight.Tags = hot[:min(len(hot), shown)]
		for i := range insight.Tags {
			tag := &insight.Tags[i]
			tag.Tag, tag.Trend = view.Spelling(tag.id), make([]int, spans)
			view.Trend(view.Tag(tag.id), tag.Trend)
		}
	})
	return insight, nil
}
