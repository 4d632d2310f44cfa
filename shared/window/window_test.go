package window

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"hashlight/shared/posttest"
	"hashlight/shared/text"
)

func add(w *Window, post string, hour uint32) uint32 {
	return w.AddText(text.Words(post), text.Hashtags(post), hour, func(*Tag) bool { return len(post)%2 == 0 })
}

// contents lists all that a window knows, with no ids.
func contents(w *Window) map[string]string {
	tally := func(t *Tally) map[string]uint32 {
		counts := make(map[string]uint32)
		for tag, count := range t.All() {
			counts[w.Tag(tag).Identity] = min(count, t.Count(tag))
		}
		return counts
	}
	words, tags := w.Vocabulary()
	all := map[string]string{"": fmt.Sprint(w.Len(), w.First(), w.Next(), words, tags, len(w.spellings.ids), len(w.tagsByLetters))}
	for _, id := range w.words.ids {
		word := w.Word(id)
		all[word.Text] = fmt.Sprint(word.Rows(), word.MeanRowLength(), word.Focus(), word.Tags.Len(), tally(&word.Tags))
	}
	for _, id := range w.tags.ids {
		tag := w.Tag(id)
		all["#"+tag.Identity] = fmt.Sprintf("%s %v %d %.6f %v", w.Spelling(id), tag.Rows(), tag.Adoptions, w.Heat(tag), tally(&tag.Tags))
	}
	return all
}

func TestWindowAfterRemovalsEqualsOneBuiltAfresh(t *testing.T) {
	for seed, first := range []uint32{0, 1000, math.MaxUint32 - 14500} {
		random, stream := rand.New(rand.NewPCG(uint64(seed), 1)), posttest.New(uint64(seed))
		used, posts := New(first), make(map[uint32]string)
		for range 15000 {
			post := stream.Post()
			posts[add(used, post, 0)] = post
			if random.IntN(10) == 0 {
				number := used.Next() - 1 - random.Uint32N(900)
				used.Remove(number)
				delete(posts, number)
			}
			for used.Span() > 1000 {
				used.Remove(used.First())
			}
		}
		fresh := New(used.First())
		for fresh.Next() != used.Next() {
			add(fresh, posts[fresh.Next()], 0)
		}
		got, want := contents(used), contents(fresh)
		for _, key := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
			if got[key] != want[key] {
				t.Fatalf("seed %d, %q:\n got %s\nwant %s", seed, key, got[key], want[key])
			}
		}
		if chunks := used.rows.chunks.Len(); chunks > 2 || used.WordIDs() > 2*fresh.WordIDs() {
			t.Errorf("seed %d: %d chunks and %d word ids are kept for %d words", seed, chunks, used.WordIDs(), fresh.WordIDs())
		}
	}
}

func TestHeatHalvesWithEachHalfLife(t *testing.T) {
	w := New(0)
	add(w, "#once", 0)
	for range 127 {
		add(w, "#other", 0)
	}
	heat := w.Heat(w.Tag(0))
	if math.Abs(heat[0]-1.0/256) > 1e-9 || math.Abs(heat[1]-0.5) > 1e-9 {
		t.Errorf("heat after 128 rows = %v", heat)
	}
}

func TestFocusCountsTheTagsThatPairsOfRowsShare(t *testing.T) {
	w := New(0)
	for _, post := range []string{"veterans today #honor", "veterans today #honor #army", "veterans #honor #army", "today #rain"} {
		add(w, post, 0)
	}
	for word, want := range map[string]float32{"veterans": (4 + 0.3) / (3 + 3), "today": (1 + 0.3) / (3 + 3)} {
		if id, _ := w.FindWord(word); math.Abs(float64(w.Word(id).Focus()-want)) > 1e-6 {
			t.Errorf("%s: got %v, want %v", word, w.Word(id).Focus(), want)
		}
	}
}

func TestSpelling(t *testing.T) {
	for want, uses := range map[string]map[string]int{
		"EiffelTower": {"eiffeltower": 10, "EiffelTower": 3},
		"golang":      {"golang": 3, "Golang": 1, "GOLANG": 2},
		"Fußball":     {"Fußball": 2, "FUSSBALL": 1},
		"COVID19":     {"COVID19": 100, "COVId19": 1},
	} {
		w := New(0)
		for written, count := range uses {
			for range count {
				add(w, "#"+written, 0)
			}
		}
		if _, tags := w.Vocabulary(); tags != 1 || w.Spelling(0) != want {
			t.Errorf("%v: %d tags, shown as %s", uses, tags, w.Spelling(0))
		}
	}
}

func TestTrend(t *testing.T) {
	w := New(0)
	for hour := range uint32(24 * 30) {
		add(w, "#steady", 1000+hour)
		if hour >= 24*30-5 {
			add(w, "#rising", 1000+hour)
		}
	}
	steady, rising := w.Tag(0), w.Tag(1)
	if w.Trending(steady) || !w.Trending(rising) {
		t.Errorf("trending: steady %v, rising %v", w.Trending(steady), w.Trending(rising))
	}
	var steadyDays, risingDays [3]int
	w.Trend(steady, steadyDays[:])
	w.Trend(rising, risingDays[:])
	if steadyDays != [3]int{24, 24, 24} || risingDays != [3]int{0, 0, 5} {
		t.Errorf("uses a day: steady %v, rising %v", steadyDays, risingDays)
	}
}
