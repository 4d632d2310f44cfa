// Package starter holds the posts that the starter model is trained on, so that
// Hashlight has something to suggest before it has learned from a real stream.
//
// The corpus is model-written: no post comes from a real person, and no quality
// figure comes from it.
package starter

import (
	"embed"
	"io/fs"
	"math/rand/v2"
	"strings"
)

// themes has one file a theme and one post a line. A model keeps only the words
// that three posts use, so each tag's most likely words are repeated on purpose.
//
//go:embed posts/*.txt
var themes embed.FS

// Texts returns every post in a new slice, always in the same order. The order
// is shuffled because a model favors recent posts, and no theme should come last.
func Texts() []string {
	var texts []string
	// Neither call can fail: the pattern is valid and the files are compiled in.
	names, _ := fs.Glob(themes, "posts/*.txt")
	for _, name := range names {
		theme, _ := themes.ReadFile(name)
		for line := range strings.Lines(string(theme)) {
			texts = append(texts, strings.TrimSpace(line))
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(texts), func(i, j int) {
		texts[i], texts[j] = texts[j], texts[i]
	})
	return texts
}
