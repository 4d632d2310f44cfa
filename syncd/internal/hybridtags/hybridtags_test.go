package hybridtags

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hashlight/shared/window"
	"hashlight/syncd/internal/ontology"
)

// pearson is equation 1 as the paper writes it.
func pearson(c, h []float64) float64 {
	n := float64(len(c))
	meanAndDeviation := func(x []float64) (mean, deviation float64) {
		for _, value := range x {
			mean += value / n
		}
		for _, value := range x {
			deviation += (value - mean) * (value - mean) / (n - 1)
		}
		return mean, math.Sqrt(deviation)
	}
	meanC, deviationC := meanAndDeviation(c)
	meanH, deviationH := meanAndDeviation(h)
	sum := 0.0
	for i := range c {
		sum += (c[i] - meanC) * (h[i] - meanH)
	}
	return sum / ((n - 1) * deviationC * deviationH)
}

// nearTags returns up to four tags whose numbers are close, from a range that starts at an offset.
func nearTags(random *rand.Rand, offset int) (tags []string) {
	centre := offset + random.IntN(30)
	for range 1 + random.IntN(4) {
		tags = append(tags, "t"+strconv.Itoa(centre+random.IntN(6)))
	}
	return tags
}

func TestRelativesAgreeWithPearson(t *testing.T) {
	const posts, k = 600, 6
	random, w, vectors := rand.New(rand.NewPCG(1, 0)), window.New(0), map[string][]float64{}
	for i := range posts {
		tags := nearTags(random, 0)
		w.AddText(nil, tags, 0, nil)
		for _, tag := range tags {
			if vectors[tag] == nil {
				vectors[tag] = make([]float64, posts)
			}
			vectors[tag][i] = 1
		}
	}
	for tag, vector := range vectors {
		var want []float64
		for other := range vectors {
			if r := pearson(vector, vectors[other]); other != tag && r > 0 {
				want = append(want, -r)
			}
		}
		slices.Sort(want)
		got := RelativesOf(w, tag, k).Related
		if len(got) != min(k, len(want)) {
			t.Fatalf("%s has %d relatives, want %d", tag, len(got), min(k, len(want)))
		}
		for i, r := range got {
			if math.Abs(r.Correlation+want[i]) > 1e-12 || math.Abs(r.Correlation-pearson(vector, vectors[r.Tag])) > 1e-12 {
				t.Errorf("%s, place %d: got %+v, want %v", tag, i, r, -want[i])
			}
		}
	}
}

func TestATagOfEveryPostHasNoRelatives(t *testing.T) {
	w := window.New(0)
	w.AddText(nil, []string{"All", "one"}, 0, nil)
	w.AddText(nil, []string{"All", "two"}, 0, nil)
	if got := RelativesOf(w, "all", 5); got.Tag != "All" || got.Uses != 2 || len(got.Related) != 0 {
		t.Errorf("got %+v", got)
	}
}

func parse(t *testing.T, classes string) *ontology.Ontology {
	t.Helper()
	o, err := ontology.Parse("test", []byte("classes: "+classes))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestSetGrowsInTwoStepsAndForgets(t *testing.T) {
	stream := NewStream(parse(t, "{music: [opera], sports: [soccer]}"), 2, 30)
	add := func(times int, concepts, tags string) {
		for range times {
			stream.Add(strings.Fields(concepts), strings.Fields(tags))
		}
	}
	add(8, "", "unrelated")
	add(4, "", "opera verdi")
	add(4, "", "verdi aida")
	add(4, "", "aida egypt")
	add(3, "soccer", "fifa")
	add(2, "", "soccer chance")
	got := map[string]string{}
	for tag, member := range stream.Members() {
		got[tag] = string(member.Origin) + " " + member.Via
	}
	want := map[string]string{
		"opera": "concept opera", "verdi": "ontology opera", "aida": "posts opera", "soccer": "concept soccer", "fifa": "ontology soccer",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if add(30, "", "unrelated"); len(stream.Members()) != 2 {
		t.Errorf("after its posts left, the set is %v", stream.Members())
	}
}

func TestStreamStaysBoundedAndNearTheExactSet(t *testing.T) {
	const k, span = 3, 1000
	o := parse(t, "{a: [t10, t12, t40, t70], b: [t20, t50, t80, t95]}")
	random, stream := rand.New(rand.NewPCG(2, 0)), NewStream(o, k, span)
	agreed, all := 0, 0
	for i := range 8000 {
		stream.Add(nil, nearTags(random, i/100))
		if len(stream.nodes) > len(o.Concepts)*(1+k+k*k) || stream.window.Len() > span {
			t.Fatalf("%d tags and %d posts", len(stream.nodes), stream.window.Len())
		}
		if i%100 != 0 {
			continue
		}
		exact, kept := Of(stream.window, o, k).Members(), stream.Members()
		for tag, member := range kept {
			if member.Via == "" {
				t.Fatalf("%s is in the set, with no tie to the ontology", tag)
			}
			if _, found := exact[tag]; found {
				agreed++
			}
		}
		all += max(len(exact), len(kept))
	}
	if 100*agreed < 95*all {
		t.Errorf("%d of %d members are those of the exact set", agreed, all)
	}
}
