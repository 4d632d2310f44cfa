//go:build unix

package topics

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"hashlight/syncd/internal/benchmark"
)

// congressTokens returns the corpus on which samplers are timed, and its text: one post a line.
func congressTokens(b *testing.B) (*Corpus, []byte) {
	compressed, err := os.ReadFile(benchmark.Data(b, "congress-tokens.txt.gz"))
	if err != nil {
		b.Fatal(err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		b.Fatal(err)
	}
	lines, err := io.ReadAll(unzipped)
	if err != nil {
		b.Fatal(err)
	}
	var posts Builder
	for line := range strings.Lines(string(lines)) {
		posts.AddText(strings.Fields(line), nil, "")
	}
	return &posts.Corpus, lines
}

// A timedFit has the priors and the threads that the peers were given.
type timedFit struct {
	*Model
	sweeps int
	setup  float64 // seconds
}

func startTimed(b *testing.B, corpus *Corpus, kind Kind, k, threads int) *timedFit {
	began := time.Now()
	model, err := begin(b.Context(), corpus, Options{Kind: kind, K: k, Alpha: 10, Beta: 0.01, Threads: threads})
	if err != nil {
		b.Fatal(err)
	}
	return &timedFit{Model: model, setup: time.Since(began).Seconds()}
}

// time returns the mean seconds of some more sweeps.
func (f *timedFit) time(b *testing.B, sweeps int) float64 {
	began := time.Now()
	for range sweeps {
		f.sweep(b.Context(), f.sweeps)
		f.sweeps++
	}
	return time.Since(began).Seconds() / float64(sweeps)
}

func BenchmarkTimeToLikelihood(b *testing.B) {
	corpus, lines := congressTokens(b)
	for _, goal := range []struct {
		k          int
		likelihood float64
	}{{1000, -9.30}, {8000, -10.74}} {
		var seconds float64
		b.Run(fmt.Sprintf("K=%d/lda", goal.k), func(b *testing.B) {
			f := startTimed(b, corpus, LDA, goal.k, 2)
			for seconds = f.setup; f.sweeps == 0 || f.LogLikelihood() < goal.likelihood; {
				if seconds += f.time(b, 1); f.sweeps > 200 {
					b.Fatal("the likelihood is still", f.LogLikelihood())
				}
			}
			b.ReportMetric(seconds, "s")
			b.ReportMetric(float64(f.sweeps), "sweeps")
		})
		b.Run(fmt.Sprintf("K=%d/mallet", goal.k), func(b *testing.B) {
			if seconds == 0 {
				b.Skip("lda did not run")
			}
			const patience = 10 // times our own
			theirs := timeMallet(b, lines, goal.k, goal.likelihood, time.Duration(patience*seconds*1e9))
			b.ReportMetric(theirs, "s")
			benchmark.AtLeast(b, theirs/seconds, 3, "times-ours")
		})
	}
}

// BenchmarkSweep alternates the settings, so that a slow spell of the machine falls on all of them.
func BenchmarkSweep(b *testing.B) {
	corpus, _ := congressTokens(b)
	fits := []*timedFit{
		startTimed(b, corpus, LDA, 1000, 1), startTimed(b, corpus, LDA, 1000, 2), startTimed(b, corpus, SKLDAC, 1000, 2),
		startTimed(b, corpus, LDA, 16000, 2), startTimed(b, corpus, SKLDAC, 16000, 2),
	}
	rounds := make([][]float64, len(fits))
	for range 3 {
		for i, f := range fits {
			rounds[i] = append(rounds[i], f.time(b, sweepsPerPromotion))
		}
	}
	median := func(fit int) float64 { return slices.Sorted(slices.Values(rounds[fit]))[1] }
	b.ReportMetric(float64(len(corpus.ids))/median(1)/1e6, "Mtokens/s")
	b.ReportMetric(fits[2].setup-fits[1].setup, "s-for-ξ")
	benchmark.AtLeast(b, median(0)/median(1), 1.8, "two-threads/one")
	benchmark.AtMost(b, median(2)/median(1), 2, "sklda-c/lda")
	benchmark.AtMost(b, median(4)/median(3), 2, "sklda-c/lda-at-K=16000")
	benchmark.AtMost(b, median(3)/median(1), 2, "K=16000/K=1000")
}

// synthetic makes posts of 8 to 22 words, half from one of 8,000 subjects and half from a Zipf law over 500,000 words.
func synthetic(posts int) *Corpus {
	const words, subjects, subjectWords = 500_000, 8000, 400
	corpus, random := new(Corpus), rand.New(rand.NewPCG(1, 1))
	zipf := func(limit float64) uint32 { return uint32(math.Exp(random.Float64()*math.Log(limit))) - 1 }
	var post []uint32
	for range posts {
		subject := random.Uint32N(subjects)
		post = post[:0]
		for range 4 + random.IntN(8) {
			post = append(post, zipf(words), (subject*61+zipf(subjectWords))%words)
		}
		corpus.Add(Post{Words: post})
	}
	return corpus
}

// BenchmarkPapersSize sweeps as many posts as the paper had, and a tenth of them.
func BenchmarkPapersSize(b *testing.B) {
	nanoseconds := func(posts int) float64 {
		corpus := synthetic(posts)
		f := startTimed(b, corpus, SKLDAC, 8000, 2)
		f.time(b, 1) // the first sweep only deals the tokens out
		seconds := f.time(b, 1)
		b.Logf("%d posts, %d tokens: %.1f s to set up, %.1f s a sweep", posts, len(corpus.ids), f.setup, seconds)
		return seconds * 1e9 / float64(len(corpus.ids))
	}
	tenth := nanoseconds(1_200_000)
	debug.FreeOSMemory()
	benchmark.AtMost(b, nanoseconds(12_000_000)/tenth, 1.5, "time-a-token/that-at-a-tenth")
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	benchmark.AtMost(b, float64(memory.Sys)/1e9, 8, "GB") // Sys never falls, so it is the peak
}
