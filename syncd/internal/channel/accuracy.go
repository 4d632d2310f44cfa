package channel

import (
	"time"

	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/syncd/internal/learn"
)

const (
	// accuracyPosts is how many of the latest tested posts a rate covers.
	accuracyPosts = 500
	// Testing may take one part in testingShare of the time, and save up a burst's worth.
	testingShare = 50
	testingBurst = 20 * time.Millisecond
)

// A HitRate is a method's live hit@3: each sampled post is tested before it is learned.
type HitRate struct {
	Method string  `json:"method"`
	Posts  int     `json:"posts"`
	Rate   float64 `json:"rate"`
}

type accuracy struct {
	hits [suggest.TV + 1][]bool
	// paidAt is when the time spent on tests will have been earned.
	paidAt time.Time
}

func (a *accuracy) testThenLearn(learner *learn.Learner, entry *learn.Entry, now time.Time) learn.Outcome {
	if a.paidAt.Sub(now) > testingShare*testingBurst || len(entry.Tags) == 0 {
		return learner.Learn(*entry)
	}
	began, hits := time.Now(), map[suggest.Method]bool{}
	request := suggest.Request{Text: text.WithoutHashtags(entry.Text)}
	for method := range a.hits {
		request.Method = suggest.Method(method)
		if result, err := learner.Suggest(request, 0); err == nil { // Some methods need topics first.
			hits[request.Method] = isHit(result, entry.Tags)
		}
	}
	if a.paidAt.Before(now) {
		a.paidAt = now
	}
	a.paidAt = a.paidAt.Add(testingShare * time.Since(began))
	outcome := learner.Learn(*entry)
	if outcome == learn.Learned { // A repeat would have been its own answer.
		for method, hit := range hits {
			a.hits[method] = append(a.hits[method][max(0, len(a.hits[method])+1-accuracyPosts):], hit)
		}
	}
	return outcome
}

func (a *accuracy) rates() (rates []HitRate) {
	for method, hits := range a.hits {
		right := 0
		for _, hit := range hits {
			if hit {
				right++
			}
		}
		if len(hits) > 0 {
			rates = append(rates, HitRate{suggest.Method(method).String(), len(hits), float64(right) / float64(len(hits))})
		}
	}
	return rates
}
