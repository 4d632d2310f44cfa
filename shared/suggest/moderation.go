package suggest

import (
	"slices"
	"strings"

	"hashlight/shared/text"
)

// A Moderation is an operator's blocks and merges. It maps a tag's identity to the tag that is offered
// in its place, which for a blocked tag is "".
type Moderation map[string]string

// ParseModeration reads what String wrote.
func ParseModeration(lines string) Moderation {
	moderation := Moderation{}
	for line := range strings.SplitSeq(lines, "\n") {
		if identity, instead, _ := strings.Cut(line, "\t"); identity != "" {
			moderation[identity] = instead
		}
	}
	return moderation
}

// String has a line for each tag: its identity, and if it is merged, a tab and the other tag.
func (m Moderation) String() string {
	lines := make([]string, 0, len(m))
	for identity, instead := range m {
		lines = append(lines, strings.TrimSuffix(identity+"\t"+instead, "\t"))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// Offer returns the tag to offer for one that was found, or "" if there is none.
func (m Moderation) Offer(tag string) string {
	// A tag may be merged into one that is merged or blocked in turn. The bound ends a circle.
	for range len(m) {
		instead, listed := m[text.Identity(tag)]
		if !listed || instead == tag {
			break
		}
		tag = instead
	}
	return tag
}
