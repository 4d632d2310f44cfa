package eval

import (
	"testing"
	"time"

	"hashlight/shared/model"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/publish"
	"hashlight/syncd/internal/topics"
	"hashlight/syncd/internal/wordnet"
)

// lastOfCongress returns the posts that a fit takes, and the tested ones that follow them.
func lastOfCongress(b *testing.B) (fitted, tested []learn.Entry) {
	var entries []learn.Entry
	add := Distinct(func(entry learn.Entry) error {
		entries = append(entries, entry)
		return nil
	})
	posts := benchmark.Posts(b, "congress.jsonl.gz")
	for _, post := range posts[len(posts)-80_000:] {
		must(b, add(learn.Prepare(post)))
	}
	entries = entries[len(entries)-learn.DefaultTopicPosts-DefaultTested:]
	return entries[:learn.DefaultTopicPosts], entries[learn.DefaultTopicPosts:]
}

func fitOnce(b *testing.B, entries []learn.Entry, config learn.TopicConfig) (learner *learn.Learner, seconds float64) {
	learner = learn.New(learn.Config{FixedRanker: true, Topics: config})
	for _, entry := range entries {
		learner.Learn(entry)
	}
	began := time.Now()
	must(b, learner.FitTopics(b.Context(), nil))
	return learner, time.Since(began).Seconds()
}

// hitRateOfTV asks about each post and then learns it, with no refit.
func hitRateOfTV(b *testing.B, learner *learn.Learner, tested []learn.Entry) (hit3, microseconds float64) {
	var tally Tally
	var spent time.Duration
	for _, entry := range tested {
		request, _ := Options{}.question(entry, suggest.TV)
		began := time.Now()
		result, err := learner.Suggest(request, 0)
		spent += time.Since(began)
		must(b, err)
		tally.Add(result.Suggestions, entry.Tags)
		learner.Learn(entry)
	}
	return tally.Metrics().Hit3, spent.Seconds() * 1e6 / float64(len(tested))
}

// BenchmarkTopicModels reports each model's mean hit@3 by tv, over five seeds.
func BenchmarkTopicModels(b *testing.B) {
	fitted, tested := lastOfCongress(b)
	db, err := wordnet.Load(wordnet.DefaultDir)
	must(b, err)
	best := 0.0
	for _, c := range []struct {
		name string
		learn.TopicConfig
	}{
		{"lda", learn.TopicConfig{Kind: topics.LDA}}, {"no-xi", learn.TopicConfig{WithoutXi: true}},
		{"sklda-c", learn.TopicConfig{}}, {"sklda-w", learn.TopicConfig{Kind: topics.SKLDAW, WordNet: db}},
	} {
		b.Run(c.name, func(b *testing.B) {
			const seeds = 5
			var mean float64
			var each []float64
			for c.Seed = range uint64(seeds) {
				learner, _ := fitOnce(b, fitted, c.TopicConfig)
				hit3, _ := hitRateOfTV(b, learner, tested)
				mean, each = mean+hit3/seeds, append(each, hit3)
			}
			b.Log(each)
			if b.ReportMetric(mean, "hit@3"); c.name == "sklda-c" {
				benchmark.AtLeast(b, mean-best, 1e-4, "gain")
			}
			best = max(best, mean)
		})
	}
}

// BenchmarkTopicTable measures what quantizing loses, and what the table costs a client.
func BenchmarkTopicTable(b *testing.B) {
	fitted, tested := lastOfCongress(b)
	exact, _ := fitOnce(b, fitted, learn.TopicConfig{Unquantized: true})
	unquantized, _ := hitRateOfTV(b, exact, tested)

	learner, seconds := fitOnce(b, fitted, learn.TopicConfig{})
	b.ReportMetric(seconds, "s/first-fit")
	quantized, microseconds := hitRateOfTV(b, learner, tested)
	b.ReportMetric(microseconds, "µs/query")
	benchmark.AtLeast(b, quantized, 0.36, "hit@3")
	benchmark.AtMost(b, 100*(unquantized-quantized), 1, "points-lost")

	publisher := publish.New(learner, publish.Config{})
	publisher.Flush()
	began := time.Now()
	must(b, learner.FitTopics(b.Context(), nil))
	b.ReportMetric(time.Since(began).Seconds(), "s/refit")
	b.ReportMetric(float64(len(publisher.Flush()))/1e3, "kB/refit")

	snapshot := publisher.State().Snapshot()
	whole := len(publish.Compress(snapshot))
	benchmark.AtMost(b, float64(whole)/1e3, publish.DefaultMaxBytes/1e3, "kB/model")
	without, err := model.Decode(snapshot)
	must(b, err)
	without.Entries[model.WordTopics] = nil
	benchmark.AtMost(b, float64(whole-len(publish.Compress(without.Encode())))/1e3, 150, "kB/table")

	device := replica.New()
	must(b, device.Receive(snapshot))
	began = time.Now()
	_, err = device.Suggest(suggest.Request{Text: tested[0].Text, Method: suggest.TV})
	must(b, err)
	b.ReportMetric(time.Since(began).Seconds()*1e3, "ms/client-index")
}
