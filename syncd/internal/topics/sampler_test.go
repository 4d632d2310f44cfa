package topics

import (
	"maps"
	"math"
	"slices"
	"testing"
)

// plainJoint is log p(w, z) under LDA, by dense counts. alpha is for one topic.
func plainJoint(posts [][]uint32, z [][]uint16, k, words int, alpha, beta float64) (sum float64) {
	inTopic, sizes := map[[2]int]float64{}, make([]float64, k)
	for d, post := range posts {
		inPost := make([]float64, k)
		for i, word := range post {
			topic := int(z[d][i])
			sum += math.Log((inPost[topic] + alpha) / (float64(i) + alpha*float64(k)))
			sum += math.Log((inTopic[[2]int{topic, int(word)}] + beta) / (sizes[topic] + beta*float64(words)))
			inPost[topic]++
			inTopic[[2]int{topic, int(word)}]++
			sizes[topic]++
		}
	}
	return sum
}

func TestLDASamplesTheExactPosterior(t *testing.T) {
	const k, words, alpha, beta, sweeps = 3, 3, 0.4, 0.3, 100_000
	posts := [][]uint32{{0, 0, 1}, {1, 2}}
	var corpus Corpus
	for _, post := range posts {
		corpus.Add(Post{Words: post})
	}
	exact, total := map[[5]uint16]float64{}, 0.0
	for number := range k * k * k * k * k {
		var z [5]uint16
		for i := range z {
			z[i], number = uint16(number%k), number/k
		}
		exact[z] = math.Exp(plainJoint(posts, [][]uint16{z[:3], z[3:]}, k, words, alpha, beta))
		total += exact[z]
	}
	model, seen := fit(t, &corpus, Options{Kind: LDA, K: k, Alpha: alpha * k, Beta: beta, Sweeps: 10, Threads: 1}), map[[5]uint16]float64{}
	for range sweeps {
		model.sweep(t.Context(), 0)
		seen[[5]uint16(slices.Concat(model.post(0), model.post(1)))]++
	}
	distance := 0.0
	for z, weight := range exact {
		distance += math.Abs(weight/total-seen[z]/sweeps) / 2
	}
	// Chance alone gives about 0.017 over these 243 states.
	if t.Logf("total variation %.4f", distance); distance > 0.025 {
		t.Error("that is too far from the posterior")
	}
}

func TestLogLikelihoodEqualsThePlainOne(t *testing.T) {
	corpus, _ := planted(1, 100, false)
	model := fit(t, &corpus.Corpus, Options{Kind: LDA, K: 300, Alpha: 10, Beta: 0.01, Sweeps: 3, Threads: 2})
	var posts [][]uint32
	var z [][]uint16
	for i := range corpus.Len() {
		posts, z = append(posts, corpus.Post(i).Words), append(z, model.post(i))
	}
	want := plainJoint(posts, z, 300, corpus.words, 10.0/300, 0.01) / float64(len(slices.Concat(posts...)))
	if got := model.LogLikelihood(); math.Abs(got-want) > 1e-5 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThreadsKeepTheCountsTrue(t *testing.T) {
	corpus, _ := planted(2, 300, true)
	for _, kind := range Kinds {
		model := fit(t, &corpus.Corpus, Options{Kind: kind, K: 600, Sweeps: 4, Threads: 5})
		want, got := map[link]uint32{}, map[link]uint32{}
		for post := range corpus.Len() {
			for i, term := range model.terms(nil, post) {
				if k := model.post(post)[i]; k != none {
					want[link{term, float32(k)}]++
				}
			}
		}
		for _, p := range model.parts {
			sizes := make([]int32, len(p.sizes))
			for term := p.from; term < p.to; term++ {
				for _, n := range model.counts[term] {
					got[link{term, float32(n.topic)}] = n.tokens
					sizes[n.topic] += int32(n.tokens)
				}
			}
			if !slices.Equal(sizes, p.sizes) {
				t.Errorf("%s: the topics' sizes have drifted", kind)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s: the counts have drifted", kind)
		}
	}
}

func TestCooccurrencesAreEquation4(t *testing.T) {
	corpus, _ := planted(3, 100, false)
	corpus.Add(Post{Words: []uint32{0, 1, 0, 1}}) // a post counts once
	g := newGrid(vocabulary{Corpus: &corpus.Corpus}, 2)
	for word, row := range cooccurrences(t.Context(), g) {
		want, got := map[uint32]int{}, map[uint32]int{}
		for post := range corpus.Len() {
			words := slices.Compact(slices.Sorted(slices.Values(corpus.Post(post).Words)))
			for _, other := range words {
				if other != uint32(word) && slices.Contains(words, uint32(word)) {
					want[other]++
				}
			}
		}
		for _, l := range row {
			got[l.term] = int(l.weight)
		}
		if !maps.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", corpus.Spellings[word], got, want)
		}
	}
}

func TestWordNetLendsAWordItsSynonymsTopic(t *testing.T) {
	corpus, _ := planted(4, 300, false)
	corpus.AddText([]string{"motorcars"}, nil, "")
	table := fit(t, &corpus.Corpus, Options{Kind: SKLDAW, K: len(subjects), Sweeps: 60, Threads: 2}).Table()
	rare, _ := corpus.FindWord("motorcars")
	known, _ := corpus.FindWord("automobile")
	if table[rare][0].Topic != table[known][0].Topic || table[rare][0].Weight < table[known][0].Weight*3/4 {
		t.Errorf("motorcars has %v, and automobile %v", table[rare], table[known])
	}
}

func TestLog2IsNear(t *testing.T) {
	for x := 1e-12; x < 1e6; x *= 1.01 {
		if got := float64(log2(float32(x))); math.Abs(got-math.Log2(x)) > 0.008 {
			t.Fatalf("log2(%g) is %g", x, got)
		}
	}
}
