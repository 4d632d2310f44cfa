package census

import (
	"cmp"
	"slices"
	"time"

	"hashlight/shared/classify"
	"hashlight/syncd/internal/hybridtags"
	"hashlight/syncd/internal/learn"
)

const maxPeriods, maxClassTags = 24, 40

// A Report tells what a channel's posts are about. What the shares leave of 1 is the posts with no topic.
type Report struct {
	Posts   int      `json:"posts"`
	Periods []Period `json:"periods"`
	Classes []Class  `json:"classes"`
}

// A Period is a run of posts. All are about equally long in posts, as recency is counted in posts.
type Period struct {
	// From is the hour of its first dated post.
	From  time.Time `json:"from,omitzero"`
	Posts int       `json:"posts"`
}

// A Class has a share of all posts, and one of each period's.
type Class struct {
	Name   string    `json:"name"`
	Share  float64   `json:"share"`
	Shares []float64 `json:"shares"`
	// Tags are its most used Hybrid Hashtags.
	Tags []Tag `json:"tags"`
}

// A Tag is a Hybrid Hashtag, as it is spelled.
type Tag struct {
	Tag  string `json:"tag"`
	Uses int    `json:"uses"`
	hybridtags.Member
}

// Report covers the posts that are classified and still in the window.
func (c *Census) Report() Report {
	c.mutex.Lock()
	learner, first, classes := c.learner, c.first, slices.Clone(c.classes.Items())
	c.mutex.Unlock()
	report := Report{Periods: []Period{}}
	for _, name := range c.config.Ontology.Classes {
		report.Classes = append(report.Classes, Class{Name: name, Shares: []float64{}, Tags: []Tag{}})
	}
	if learner == nil {
		return report
	}
	learner.Read(func(view learn.View) {
		const leastPeriod = 20
		periods := min(maxPeriods, len(classes)/leastPeriod+1)
		for i := range periods {
			from, to := len(classes)*i/periods, len(classes)*(i+1)/periods
			report.addPeriod(view, first+uint32(from), classes[from:to])
		}
		report.addTags(view, hybridtags.Of(view.Window, c.config.Ontology, hybridtags.DefaultK))
	})
	for i := range report.Classes {
		report.Classes[i].Share /= float64(max(report.Posts, 1))
	}
	return report
}

// addPeriod adds its posts to each class's Share, for Report to divide.
func (r *Report) addPeriod(view learn.View, first uint32, classes []int32) {
	period, posts := Period{}, make([]float64, len(r.Classes))
	for i, class := range classes {
		number := first + uint32(i)
		if !view.Has(number) {
			continue
		}
		if period.Posts++; class != classify.None {
			posts[class]++
		}
		if period.From.IsZero() && view.Row(number).Hour != 0 {
			period.From = time.Unix(3600*int64(view.Row(number).Hour), 0).UTC()
		}
	}
	if period.Posts == 0 {
		return
	}
	r.Posts, r.Periods = r.Posts+period.Posts, append(r.Periods, period)
	for i := range r.Classes {
		r.Classes[i].Share += posts[i]
		r.Classes[i].Shares = append(r.Classes[i].Shares, posts[i]/float64(period.Posts))
	}
}

func (r *Report) addTags(view learn.View, set *hybridtags.Set) {
	for tag, member := range set.Members() {
		if id, found := view.FindTag(tag); found && isTelling(member, view.Tag(id).Uses()) {
			class := &r.Classes[member.Class]
			class.Tags = append(class.Tags, Tag{view.Spelling(id), view.Tag(id).Uses(), member})
		}
	}
	for i := range r.Classes {
		tags := r.Classes[i].Tags
		slices.SortFunc(tags, func(a, b Tag) int { return cmp.Or(b.Uses-a.Uses, cmp.Compare(a.Tag, b.Tag)) })
		r.Classes[i].Tags = tags[:min(len(tags), maxClassTags)]
	}
}
