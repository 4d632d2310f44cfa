package source

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrNoPosts is wrapped by the error for an input from which nothing can be learned.
var ErrNoPosts = errors.New("no posts")

// A Reason says why a record gave no post. Decoders return it as their error.
type Reason string

// The reasons for skipping a record.
const (
	Malformed  Reason = "malformed"
	NoText     Reason = "without text"
	NotAPost   Reason = "not a post"
	NotPublic  Reason = "not public"
	Repeat     Reason = "repeated id"
	Repost     Reason = "retweet or boost"
	Superseded Reason = "replaced by an edit"
	TooLong    Reason = "too long"
	Withdrawn  Reason = "deleted"
)

func (r Reason) Error() string { return string(r) }

// A fileError is about the way a whole file was saved, so that reading on would misread it.
type fileError struct{ error }

func (e fileError) Unwrap() error { return e.error }

func fileErrorf(format string, args ...any) error { return fileError{fmt.Errorf(format, args...)} }

// A placedError already names its file.
type placedError struct {
	place string
	err   error
}

func (e placedError) Error() string { return e.place + ": " + e.err.Error() }
func (e placedError) Unwrap() error { return e.err }

func inFile(name string, err error) error {
	if _, placed := errors.AsType[placedError](err); placed || err == nil {
		return err
	}
	return placedError{name, err}
}

// A Summary says what became of the records that were read.
type Summary struct {
	Posts   int            `json:"posts"`
	Skipped map[Reason]int `json:"skipped,omitempty"`
	// Problems are the first hundred bad lines, each as "file:line: cause".
	Problems []string `json:"problems,omitempty"`
}

const maxProblems = 100

// String is a line such as "12 posts; skipped 3 (not public: 1, repeated id: 2)".
func (s Summary) String() string {
	posts := fmt.Sprintf("%d posts", s.Posts)
	if s.Posts == 1 {
		posts = "1 post"
	}
	if len(s.Skipped) == 0 {
		return posts
	}
	return posts + "; " + s.skips()
}

func (s Summary) skips() string {
	var counts []string
	total := 0
	for _, reason := range slices.Sorted(maps.Keys(s.Skipped)) {
		counts = append(counts, fmt.Sprintf("%s: %d", reason, s.Skipped[reason]))
		total += s.Skipped[reason]
	}
	return fmt.Sprintf("skipped %d (%s)", total, strings.Join(counts, ", "))
}

func (s Summary) whyNoPosts(name string) error {
	switch {
	case len(s.Skipped) == 0:
		return fmt.Errorf("%s: %w: it is empty, or has only a header", name, ErrNoPosts)
	case len(s.Problems) > 0:
		return fmt.Errorf("%s: %w: %s, as at %s", name, ErrNoPosts, s.skips(), s.Problems[0])
	}
	return fmt.Errorf("%s: %w: %s", name, ErrNoPosts, s.skips())
}

func (s *Summary) skip(reason Reason) {
	if s.Skipped == nil {
		s.Skipped = map[Reason]int{}
	}
	s.Skipped[reason]++
}

func (s *Summary) report(place string, err error) {
	if len(s.Problems) < maxProblems {
		s.Problems = append(s.Problems, place+": "+err.Error())
	}
}

func (s Summary) clone() Summary {
	s.Skipped = maps.Clone(s.Skipped)
	return s
}

func (s Summary) since(earlier Summary) Summary {
	gained := Summary{s.Posts - earlier.Posts, map[Reason]int{}, s.Problems[len(earlier.Problems):]}
	for reason, count := range s.Skipped {
		if count > earlier.Skipped[reason] {
			gained.Skipped[reason] = count - earlier.Skipped[reason]
		}
	}
	return gained
}
