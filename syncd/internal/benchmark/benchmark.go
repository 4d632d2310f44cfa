// Package benchmark is what the benchmarks of `make bench` share: the corpora, and targets that fail when missed.
package benchmark

import (
	"os"
	"path/filepath"
	"testing"

	"hashlight/syncd/internal/source"
)

// Data returns the path of a corpus. The corpora are not ours to ship: they are looked for in the folder
// HASHLIGHT_DATA, which the Makefile sets, and without them the caller is skipped.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(os.Getenv("HASHLIGHT_DATA"), name)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("no corpus %s: set HASHLIGHT_DATA to the folder that has it", name)
	}
	return path
}

// Posts reads a whole corpus.
func Posts(tb testing.TB, name string) []source.Post {
	tb.Helper()
	var posts []source.Post
	_, err := source.Read(tb.Context(), []string{Data(tb, name)}, source.Options{}, func(post source.Post) error {
		posts = append(posts, post)
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
	return posts
}

// AtMost reports a figure, and fails the benchmark if it is above its target. A unit has no spaces.
func AtMost(b *testing.B, figure, target float64, unit string) {
	b.Helper()
	if b.ReportMetric(figure, unit); figure > target {
		b.Errorf("%.4g %s: the target is at most %g", figure, unit, target)
	}
}

// AtLeast reports a figure, and fails the benchmark if it is below its target.
func AtLeast(b *testing.B, figure, target float64, unit string) {
	b.Helper()
	if b.ReportMetric(figure, unit); figure < target {
		b.Errorf("%.4g %s: the target is at least %g", figure, unit, target)
	}
}
