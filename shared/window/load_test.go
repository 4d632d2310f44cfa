package window

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"hashlight/shared/posttest"
	"hashlight/shared/text"
)

func TestLoadedWindowEqualsOneBuiltByAdd(t *testing.T) {
	const rows, first = 3000, math.MaxUint32 - 1000
	for seed := range uint64(3) {
		random, stream := rand.New(rand.NewPCG(seed, 2)), posttest.New(seed)
		added, loaded := New(first), New(first)
		loader := loaded.Load(rows, 50_000, 10_000)
		for row := range rows {
			post := stream.Post()
			// Removed rows, also at the old end.
			if row < 3 || random.IntN(20) == 0 {
				post = ""
			}
			words, uses := holdAll(added, post)
			added.Add(words, uses, 0)
			words, uses = holdAll(loaded, post)
			loader.Add(words, uses, 0)
		}
		loader.Finish()
		if !maps.Equal(withAgreements(loaded), withAgreements(added)) {
			t.Fatalf("seed %d: the windows differ after loading", seed)
		}

		// The words' postings share one array, and must not grow into each other.
		for range rows / 2 {
			post, number := stream.Post(), added.First()+random.Uint32N(2)*random.Uint32N(1000)
			for _, w := range []*Window{added, loaded} {
				add(w, post, 0)
				w.Remove(number)
			}
		}
		if !maps.Equal(withAgreements(loaded), withAgreements(added)) {
			t.Fatalf("seed %d: the windows differ after more changes", seed)
		}
	}
}

func holdAll(w *Window, post string) (words []uint32, uses []Use) {
	for _, word := range text.Words(post) {
		words = append(words, w.HoldWord(word))
	}
	for _, tag := range text.Hashtags(post) {
		uses = append(uses, w.HoldTag(tag))
	}
	return words, uses
}

func withAgreements(w *Window) map[string][2]any {
	all := make(map[string][2]any)
	for key, content := range contents(w) {
		all[key] = [2]any{content}
	}
	for identity, id := range w.tags.ids {
		all["agreements "+identity] = [2]any{w.Tag(id).agreements, w.Tag(id).totalRowLength}
	}
	for word, id := range w.words.ids {
		all["holds "+word] = [2]any{w.words.holds[id]}
	}
	return all
}
