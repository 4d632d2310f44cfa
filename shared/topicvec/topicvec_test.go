package topicvec

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"hashlight/shared/window"
)

const testWords, testTopics = 200, 60

func randomTable(random *rand.Rand) (table Table) {
	for word := range uint32(testWords) {
		var vector Vector
		for _, topic := range random.Perm(testTopics)[:random.IntN(5)] {
			vector = append(vector, Weight{uint16(topic * 1000), levels[2+random.IntN(8)]})
		}
		table.Set(word, vector)
	}
	return table
}

// randomWords includes some that the table does not have.
func randomWords(random *rand.Rand) (words []uint32) {
	for _, word := range random.Perm(testWords + 20)[:random.IntN(12)] {
		words = append(words, uint32(word))
	}
	return words
}

// plainVector is equation 6, dense: the square roots of the largest shares.
func plainVector(table Table, words []uint32) (vector [testTopics]float64) {
	for _, word := range words {
		for _, w := range table.Of(word) {
			vector[w.Topic/1000] += float64(w.Weight)
		}
	}
	order := make([]int, testTopics)
	for topic := range order {
		order[topic] = topic
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(vector[b], vector[a]) })
	for place, topic := range order {
		if vector[topic] = math.Sqrt(vector[topic]); place >= maxPostTopics {
			vector[topic] = 0
		}
	}
	return vector
}

// plainCosine is equation 7.
func plainCosine(a, b [testTopics]float64) float64 {
	var ab, aa, bb float64
	for k := range a {
		ab, aa, bb = ab+a[k]*b[k], aa+a[k]*a[k], bb+b[k]*b[k]
	}
	return ab / max(math.Sqrt(aa*bb), 1e-9)
}

func TestIndexEqualsAScan(t *testing.T) {
	const first = math.MaxUint32 - 100 // row numbers wrap around
	random := rand.New(rand.NewPCG(1, 1))
	index := NewIndex(randomTable(random), first)
	var rows [][testTopics]float64
	for range 300 {
		words := randomWords(random)
		index.Add(words)
		rows = append(rows, plainVector(index.Table, words))
	}
	var inferrer Inferrer
	var search Search
	for range 50 {
		words, got := randomWords(random), make([]float64, len(rows))
		search.Cosines(index, inferrer.Infer(index.Table, words), func(row, cosine uint32) uint32 {
			got[row-first] += float64(cosine) / One / One
			return 0
		})
		draft := plainVector(index.Table, words)
		for i, row := range rows {
			if want := plainCosine(draft, row); math.Abs(got[i]-want) > 1e-3 {
				t.Fatalf("words %v, row %d: the cosine is %v, want %v", words, i, got[i], want)
			}
		}
	}
	for i, row := range rows {
		if likeliest := slices.Index(row[:], slices.Max(row[:])); row[likeliest] > 0 &&
			!slices.Contains(index.Members(uint16(likeliest*1000)), first+uint32(i)) {
			t.Errorf("row %d is no member of its likeliest topic", i)
		}
	}
}

func TestInferenceIgnoresWordOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	table := randomTable(random)
	var a, b Inferrer
	for range 200 {
		words := randomWords(random)
		if want := a.Infer(table, words); !slices.Equal(b.Infer(table, slices.Sorted(slices.Values(words))), want) {
			t.Fatalf("the order of %v counts", words)
		}
	}
}

func TestIndexSlidesWithItsWindow(t *testing.T) {
	w, index := window.New(0), NewIndex(Table{{{Topic: 7, Weight: One}}}, 0)
	for range 1000 {
		if w.AddText([]string{"tide"}, []string{"Sea"}, 0, nil); w.Len() > 50 {
			w.Remove(w.First())
		}
		index.Follow(w)
		if members := index.Members(7); len(members) > 110 || !slices.Contains(members, w.First()) || index.Next() != w.Next() {
			t.Fatalf("at row %d the index has %v", w.Next(), members)
		}
	}
}

func TestEncoding(t *testing.T) {
	got := Decode(Encode(Vector{{65534, One / 2}, {0, 9000}, {1023, 2500}, {5, 850}}))
	if want := (Vector{{65534, One / 2}, {0, 8192}, {1023, 2896}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if size := len(Encode(slices.Repeat(Vector{{1023, 2000}}, 9))); size != 2*maxWordTopics {
		t.Errorf("a long vector takes %d bytes", size)
	}
}

func TestADecodedVectorEncodesAsItDid(t *testing.T) {
	for weight := range uint16(One) {
		if encoded := Encode(Vector{{1, weight}}); Encode(Decode(encoded)) != encoded {
			t.Fatalf("a weight of %d does not", weight)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(Vector{{3, One}, {60000, 999}}))
	f.Add("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff")
	f.Add("\x10\x10\x10\x10\x10\x10\x10\x1f")
	f.Fuzz(func(t *testing.T, encoded string) {
		index := NewIndex(Table{Decode(encoded)}, 0)
		index.Add([]uint32{0})
		visits := 0
		new(Search).Cosines(index, new(Inferrer).Infer(index.Table, []uint32{0}), func(_, cosine uint32) uint32 {
			if visits++; cosine > One*One || cosine < One*One/100*99 {
				t.Errorf("a row's cosine with itself is %d", cosine)
			}
			return 0
		})
		if visits != min(len(index.Table[0]), 1) {
			t.Errorf("%d visits for %v", visits, index.Table[0])
		}
	})
}
