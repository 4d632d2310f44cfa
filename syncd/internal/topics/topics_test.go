package topics

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"hashlight/shared/topicvec"
	"hashlight/syncd/internal/wordnet"
)

var loadWordNet = sync.OnceValues(func() (*wordnet.Database, error) { return wordnet.Load(wordnet.DefaultDir) })

func fit(tb testing.TB, corpus *Corpus, options Options) *Model {
	tb.Helper()
	var err error
	if options.Kind == SKLDAW {
		if options.WordNet, err = loadWordNet(); err != nil {
			tb.Fatal(err)
		}
	}
	model, err := Fit(tb.Context(), corpus, options)
	if err != nil {
		tb.Fatal(err)
	}
	return model
}

func assign(tb testing.TB, model *Model) []uint16 {
	tb.Helper()
	assigned, err := model.Assign(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return assigned
}

var subjects = []string{
	"dog puppy hound leash bark kennel terrier bone",
	"car automobile truck engine wheel road driver motor",
	"song music tune melody singer guitar chord album",
	"rain storm cloud thunder wind drizzle weather flood",
	"bread loaf flour oven dough baker yeast crust",
	"ship boat sail harbor anchor vessel deck sailor",
}

// planted returns posts of five words on one subject, a word that any post may have, and the subject's tag.
func planted(seed uint64, posts int, withAuthors bool) (corpus *Builder, truth []uint16) {
	corpus, random := new(Builder), rand.New(rand.NewPCG(seed, 0))
	for range posts {
		subject, author := random.IntN(len(subjects)), ""
		pool := strings.Fields(subjects[subject])
		random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
		if withAuthors {
			author = fmt.Sprint(subject/2, random.IntN(3))
		}
		corpus.AddText(append(pool[:5], fmt.Sprint("filler", random.IntN(4))), []string{fmt.Sprint("Tag", subject)}, author)
		truth = append(truth, uint16(subject))
	}
	return corpus, truth
}

// nmi is the mutual information of two labellings, over the mean of their entropies.
func nmi(a, b []uint16) float64 {
	entropy := func(key func(i int) [2]uint16) (sum float64) {
		shares := map[[2]uint16]float64{}
		for i := range a {
			shares[key(i)] += 1 / float64(len(a))
		}
		for _, share := range shares {
			sum -= share * math.Log(share)
		}
		return sum
	}
	apart := entropy(func(i int) [2]uint16 { return [2]uint16{a[i]} }) + entropy(func(i int) [2]uint16 { return [2]uint16{b[i]} })
	return 2 * (apart - entropy(func(i int) [2]uint16 { return [2]uint16{a[i], b[i]} })) / apart
}

func TestEveryModelRecoversPlantedTopics(t *testing.T) {
	for _, kind := range Kinds {
		for _, withAuthors := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, authors %t", kind, withAuthors), func(t *testing.T) {
				corpus, truth := planted(1, 400, withAuthors)
				model := fit(t, &corpus.Corpus, Options{Kind: kind, K: len(subjects) + 1, Sweeps: 60, Threads: 2})
				if score := nmi(assign(t, model), truth); score < 0.9 {
					t.Errorf("NMI is %.3f", score)
				}
			})
		}
	}
}

func TestSeedFixesTheResult(t *testing.T) {
	corpus, _ := planted(2, 200, true)
	for _, kind := range Kinds {
		for _, threads := range []int{1, 3} {
			run := func(seed uint64) []uint16 {
				return fit(t, &corpus.Corpus, Options{Kind: kind, K: 20, Sweeps: 5, Threads: threads, Seed: seed}).z
			}
			if first := run(7); !slices.Equal(first, run(7)) || slices.Equal(first, run(8)) {
				t.Errorf("%s on %d threads: the result does not follow the seed", kind, threads)
			}
		}
	}
}

func TestDescribe(t *testing.T) {
	corpus, _ := planted(3, 400, false)
	described, err := fit(t, &corpus.Corpus, Options{K: len(subjects), Sweeps: 80, Threads: 2}).Describe(t.Context())
	if err != nil || len(described) != len(subjects) {
		t.Fatal(described, err)
	}
	posts := 0
	for i, topic := range described {
		posts += topic.Posts
		subject := slices.IndexFunc(subjects, func(s string) bool { return slices.Contains(strings.Fields(s), topic.Words[0]) })
		want := strings.Fields(subjects[subject])
		slices.Sort(want)
		if !slices.Equal(slices.Sorted(slices.Values(topic.Words)), want) || topic.Tags[0] != fmt.Sprint("Tag", subject) {
			t.Errorf("a topic mixes subjects: %v", topic)
		}
		// Two of a subject's words are in 5/8 · 4/7 of its posts, which are a sixth of all.
		both, each := 5.0/8*4/7/6, 5.0/8/6
		if want := math.Log(both/each/each) / -math.Log(both); math.Abs(topic.Coherence-want) > 0.06 {
			t.Errorf("coherence is %.2f, want about %.2f", topic.Coherence, want)
		}
		if i > 0 && topic.Posts > described[i-1].Posts {
			t.Error("the largest topic is not first")
		}
	}
	if posts != corpus.Len() {
		t.Errorf("the topics have %d of %d posts", posts, corpus.Len())
	}
}

func TestWarmStartKeepsTopicNumbers(t *testing.T) {
	corpus, _ := planted(4, 400, true)
	for _, kind := range Kinds {
		options := Options{Kind: kind, K: len(subjects), Sweeps: 60, Threads: 2}
		first := fit(t, &corpus.Corpus, options)
		options.Seed, options.Sweeps, options.Start, options.Known = 1, 15, first.Table(), 0.75
		before, kept := assign(t, first), 0
		for post, topic := range assign(t, fit(t, &corpus.Corpus, options)) {
			if topic == before[post] {
				kept++
			}
		}
		if kept < corpus.Len()*9/10 {
			t.Errorf("%s: only %d of %d posts kept their topic", kind, kept, corpus.Len())
		}
		options.K = 2 // as after a restart with a smaller --k
		if highest := slices.Max(assign(t, fit(t, &corpus.Corpus, options))); highest > 1 {
			t.Errorf("%s: topic %d of 2", kind, highest)
		}
	}
}

func TestSteadyPassesOnlyRealChanges(t *testing.T) {
	vector := func(first, second uint16) topicvec.Vector {
		return topicvec.Vector{{Topic: first, Weight: topicvec.One / 2}, {Topic: second, Weight: topicvec.One / 8}}
	}
	if got := Steady(vector(1, 2), vector(1, 3)); !slices.Equal(got, vector(1, 2)) {
		t.Errorf("a change of a minor topic gave %v", got)
	}
	for _, old := range []topicvec.Vector{nil, vector(2, 1)} {
		if got := Steady(old, vector(1, 2)); !slices.Equal(got, vector(1, 2)) {
			t.Errorf("from %v, got %v", old, got)
		}
	}
}

func TestOddCorpora(t *testing.T) {
	essay := make([]uint32, 1000)
	for i := range essay {
		essay[i] = uint32(i % 300)
	}
	for name, posts := range map[string][]Post{
		"one word":     {{Words: []uint32{0}}},
		"empty posts":  {{}, {Words: []uint32{5, 5}}, {Tags: []uint32{3}}, {Author: 9}},
		"a long essay": {{Words: essay, Tags: essay}},
	} {
		var corpus Corpus
		for _, post := range posts {
			corpus.Add(post)
		}
		for _, kind := range Kinds {
			for _, k := range []int{1, MaxK} {
				assigned := assign(t, fit(t, &corpus, Options{Kind: kind, K: k, Sweeps: 2, Threads: 2}))
				if len(assigned) != len(posts) || int(slices.Max(assigned)) >= k {
					t.Errorf("%s, %s, K = %d: topics %v", name, kind, k, assigned)
				}
			}
		}
	}
}

func TestFitRefuses(t *testing.T) {
	corpus, _ := planted(5, 10, false)
	for want, options := range map[string]Options{
		"k is 65536": {K: MaxK + 1}, "threads is 65": {Threads: MaxThreads + 1},
		"alpha is NaN": {Alpha: math.NaN()}, "beta is -1": {Beta: -1}, "needs WordNet": {Kind: SKLDAW},
	} {
		if _, err := Fit(t.Context(), &corpus.Corpus, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := Fit(t.Context(), new(Corpus), Options{}); !errors.Is(err, ErrNoWords) {
		t.Errorf("an empty corpus gave %v", err)
	}
}

func TestFitStopsWhenCancelled(t *testing.T) {
	corpus, _ := planted(6, 50, false)
	for _, kind := range []Kind{SKLDAC, TOMOHA} {
		ctx, cancel := context.WithCancel(t.Context())
		sweeps := 0
		_, err := Fit(ctx, &corpus.Corpus, Options{Kind: kind, K: 5, Progress: func(done, _ int) {
			if sweeps = done; done == 3 {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) || sweeps != 3 {
			t.Errorf("%s: %v after %d sweeps", kind, err, sweeps)
		}
	}
}
