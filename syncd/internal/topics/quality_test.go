package topics

import (
	"slices"
	"testing"

	"hashlight/shared/text"
	"hashlight/syncd/internal/benchmark"
)

// BenchmarkClusters gives each model as many topics as there are gold clusters, and reports its mean NMI over five seeds.
func BenchmarkClusters(b *testing.B) {
	for _, name := range []string{"clusters-news", "clusters-tweet"} {
		b.Run(name, func(b *testing.B) {
			var corpus Builder
			var labels numbering
			var truth []uint16
			for _, post := range benchmark.Posts(b, name+".jsonl.gz") {
				corpus.AddText(text.Words(post.Text), post.Tags, post.Author)
				truth = append(truth, uint16(labels.of(post.Label)))
			}
			mean := func(unit string, options Options) (score float64) {
				const seeds = 5
				options.K, options.Threads = len(labels), 2
				for options.Seed = range uint64(seeds) {
					score += nmi(assign(b, fit(b, &corpus.Corpus, options)), truth) / seeds
				}
				b.ReportMetric(score, unit)
				return score
			}
			// These posts have no tags, so tomoha is tlda here.
			scores := []float64{mean("lda", Options{Kind: LDA}), mean("no-ξ", Options{WithoutXi: true}),
				mean("sklda-c", Options{}), mean("sklda-w", Options{Kind: SKLDAW}), mean("tlda", Options{Kind: TLDA})}
			benchmark.AtLeast(b, scores[2]-max(scores[0], scores[1]), 1e-4, "gain-of-sklda-c")
			if name == "clusters-news" {
				benchmark.AtLeast(b, scores[2], 0.85, "sklda-c")
				benchmark.AtLeast(b, slices.Max(scores), 0.88, "best")
			}
		})
	}
}
