// Package posttest makes seeded streams of made-up posts for tests. Words come with tags, a few are common
// and most are rare, and the vocabulary drifts, as in a real stream.
package posttest

import (
	"math/rand/v2"
	"strings"
)

// A Stream gives the same posts for the same seed, on every platform.
type Stream struct {
	random *rand.Rand
	posts  int
}

// New starts a stream.
func New(seed uint64) *Stream { return &Stream{random: rand.New(rand.NewPCG(seed, 0))} }

// Post returns the next post, with one to three hashtags.
func (s *Stream) Post() string {
	s.posts++
	subject := s.subject()
	parts := []string{s.wordsOn(subject), s.tag(subject)}
	for range s.random.IntN(5) / 2 {
		parts = append(parts, s.tag(subject+s.random.IntN(3)))
	}
	return strings.Join(parts, " #")
}

// Draft returns a text with no hashtags, like those of the latest posts.
func (s *Stream) Draft() string { return s.wordsOn(s.subject()) }

func (s *Stream) subject() int { return s.posts/40 + s.skewed(30) }

func (s *Stream) wordsOn(subject int) string {
	words := make([]string, 1+s.random.IntN(10))
	for i := range words {
		if s.random.IntN(2) == 0 {
			words[i] = "any" + name(s.skewed(200))
		} else {
			words[i] = "on" + name(subject*4+s.skewed(12))
		}
	}
	return strings.Join(words, " ")
}

// tag spells a subject in one of two ways, which are one tag.
func (s *Stream) tag(subject int) string {
	if s.random.IntN(4) == 0 {
		return "TagOf" + name(subject)
	}
	return "tagof" + name(subject)
}

func (s *Stream) skewed(limit int) int {
	return s.random.IntN(1 + s.random.IntN(1+s.random.IntN(limit)))
}

func name(number int) string {
	const consonants, vowels = "bdlmnprvz", "aeo"
	var letters []byte
	for number++; number > 0; number /= len(consonants) * len(vowels) {
		letters = append(letters, consonants[number%len(consonants)], vowels[number/len(consonants)%len(vowels)])
	}
	return string(letters)
}
