package monitor

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/store"
)

const (
	address = "report"
	// The history covers half an hour.
	sampleTime  = 5 * time.Second
	samplesKept = 360
)

// A Sample is one channel over one interval, summed over all processes.
type Sample struct {
	Time           time.Time `json:"time"`
	PostsPerSecond float64   `json:"postsPerSecond"`
	// BytesPerSecond is what all channels sent.
	BytesPerSecond float64            `json:"bytesPerSecond"`
	Clients        map[string]int     `json:"clients"`
	Accuracy       map[string]float64 `json:"accuracy"`
}

// A Monitor answers for its process, and keeps a short history of all of them.
type Monitor struct {
	store  *store.Store
	report func() Report

	mutex   sync.Mutex
	history map[string][]Sample // by channel
}

// New answers other processes with report until ctx ends.
func New(ctx context.Context, s *store.Store, report func() Report) (*Monitor, error) {
	m := &Monitor{store: s, report: report, history: map[string][]Sample{}}
	return m, s.Answer(ctx, address, func([]byte) []byte {
		encoded, _ := json.Marshal(report()) // Gather passes over an empty answer.
		return encoded
	})
}

// Gather returns the reports of all the processes that answer, this one's in any case.
func (m *Monitor) Gather(ctx context.Context) []Report {
	own := m.report()
	reports := []Report{own}
	answers, _ := m.store.Gather(ctx, address) // Without the store, the own report still tells why.
	for _, answer := range answers {
		var report Report
		if json.Unmarshal(answer, &report) == nil && !own.sameProcess(report) {
			reports = append(reports, report)
		}
	}
	slices.SortFunc(reports, func(a, b Report) int { return strings.Compare(a.Node, b.Node) })
	return reports
}

// History returns a channel's samples, oldest first.
func (m *Monitor) History(channel string) []Sample {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.history[channel])
}

// Run takes samples until ctx ends.
func (m *Monitor) Run(ctx context.Context) {
	tick := time.NewTicker(sampleTime)
	defer tick.Stop()
	for before, then := m.Gather(ctx), time.Now(); ; {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
		reports, now := m.Gather(ctx), time.Now()
		m.mutex.Lock()
		for name, sample := range samples(before, reports, now, now.Sub(then)) {
			kept := m.history[name]
			m.history[name] = append(kept[max(0, len(kept)+1-samplesKept):], *sample)
		}
		m.mutex.Unlock()
		before, then = reports, now
	}
}

// samples takes differences process by process, so that one which comes or goes makes no spike.
func samples(before, reports []Report, now time.Time, span time.Duration) map[string]*Sample {
	byChannel, bytesSent := map[string]*Sample{}, int64(0)
	for _, report := range reports {
		earlier := report
		if at := slices.IndexFunc(before, report.sameProcess); at >= 0 {
			earlier = before[at]
		}
		bytesSent += report.BytesSent - earlier.BytesSent
		for name, part := range report.Channels {
			if byChannel[name] == nil {
				byChannel[name] = &Sample{Time: now.UTC(), Clients: map[string]int{}, Accuracy: map[string]float64{}}
			}
			byChannel[name].add(earlier.Channels[name], part, span)
		}
	}
	for _, sample := range byChannel {
		sample.BytesPerSecond = float64(max(bytesSent, 0)) / span.Seconds()
	}
	return byChannel
}

func (s *Sample) add(earlier, part ChannelReport, span time.Duration) {
	for version, clients := range part.Clients {
		s.Clients[version] += clients
	}
	if part.Learner == nil {
		return
	}
	learned := part.Learner.Outcomes[learn.Learned]
	if earlier.Learner != nil {
		learned -= earlier.Learner.Outcomes[learn.Learned]
	}
	s.PostsPerSecond += float64(max(learned, 0)) / span.Seconds()
	for _, rate := range part.Learner.Accuracy {
		s.Accuracy[rate.Method] = rate.Rate
	}
}
