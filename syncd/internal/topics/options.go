package topics

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"hashlight/shared/choice"
	"hashlight/shared/topicvec"
	"hashlight/syncd/internal/wordnet"
)

// A Kind is one of the five models.
type Kind uint8

// The kinds.
const (
	SKLDAC Kind = iota // ξ from co-occurrence
	SKLDAW             // ξ from WordNet
	LDA
	TLDA   // Twitter-LDA: one topic a post, a mixture for each author, background words
	TOMOHA // TLDA, with a distribution of tags for each topic
)

var kindNames = []string{SKLDAC: "sklda-c", SKLDAW: "sklda-w", LDA: "lda", TLDA: "tlda", TOMOHA: "tomoha"}

// Kinds lists all five.
var Kinds = []Kind{SKLDAC, SKLDAW, LDA, TLDA, TOMOHA}

func (k Kind) String() string { return kindNames[k] }

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Set parses a kind's name. With Type, it makes a Kind a command-line flag.
func (k *Kind) Set(name string) (err error) {
	*k, err = choice.Parse("topic model", name, Kinds)
	return err
}

// Type names the value in a flag's help.
func (*Kind) Type() string { return "model" }

func (k Kind) hasOneTopicAPost() bool { return k == TLDA || k == TOMOHA }
func (k Kind) trainsOnTags() bool     { return k != LDA && k != TLDA }

// Limits and defaults.
const (
	MaxK          = none
	MaxThreads    = 64
	DefaultK      = 1000
	DefaultSweeps = 200

	// Unless Options.Alpha is set, Σα falls from the first of these to the second. Under a small Σα,
	// which suits short posts, a post's tokens hold each other in place; so the topics form under a large one.
	hotAlpha, coldAlpha = 50, 1
	// Unless Options.Beta is set, a term has this many pseudo-tokens over all topics, and at most maxBeta in one.
	betaMass, maxBeta = 10, 0.1
)

// Options give the defaults at their zero value.
type Options struct {
	Kind   Kind
	K      int
	Sweeps int
	// Alpha is Σα. Setting it turns annealing off.
	Alpha float64
	Beta  float64
	// Threads defaults to the number of cores. With the Seed, it fixes the result.
	Threads int
	Seed    uint64
	// WordNet is needed by SKLDAW, as is Corpus.Spellings.
	WordNet *wordnet.Database
	// WithoutXi switches ξ off, to measure what it adds.
	WithoutXi bool
	// Start is the table of an earlier fit, by this corpus's ids. Its topics keep their numbers.
	Start topicvec.Table
	// Known is the share of the posts that the earlier fit had.
	Known float64
	// Progress is called after each sweep.
	Progress func(done, total int)
}

// Check reports options that no corpus could be fitted with.
func (o Options) Check() error {
	switch {
	case o.K < 0 || o.K > MaxK:
		return fmt.Errorf("k is %d, and must be from 1 to %d", o.K, MaxK)
	case o.Sweeps < 0:
		return fmt.Errorf("sweeps is %d, and must be at least 1", o.Sweeps)
	case o.Threads < 0 || o.Threads > MaxThreads:
		return fmt.Errorf("threads is %d, and must be from 1 to %d", o.Threads, MaxThreads)
	case !isPrior(o.Alpha) || !isPrior(o.Beta):
		return fmt.Errorf("alpha is %g and beta is %g, and both must be from 0.0001 to 10000", o.Alpha, o.Beta)
	case o.Kind == SKLDAW && o.WordNet == nil:
		return errors.New("sklda-w needs WordNet")
	}
	return nil
}

func isPrior(x float64) bool { return x == 0 || x >= 1e-4 && x <= 1e4 }

func (o Options) withDefaults() Options {
	o.K = cmp.Or(o.K, DefaultK)
	o.Sweeps = cmp.Or(o.Sweeps, DefaultSweeps)
	o.Beta = cmp.Or(o.Beta, min(maxBeta, betaMass/float64(o.K)))
	o.Threads = cmp.Or(o.Threads, min(runtime.GOMAXPROCS(0), MaxThreads))
	return o
}
