package history

import (
	"fmt"
	"strings"

	"hashlight/shared/model"
)

// The body is lines of text, so that people can see what they export: "post", words, tags; or "dismissed",
// an identity. Tabs part the fields, and spaces the words or tags in one.
var format = model.Format{Name: "history", Magic: "HLH", Version: 1}

// Export encodes the history.
func (h *History) Export() []byte {
	var body []byte
	for _, post := range h.posts {
		body = fmt.Appendf(body, "post\t%s\t%s\n", join(post.Words), join(post.Tags))
	}
	for _, identity := range h.dismissed {
		body = fmt.Appendf(body, "dismissed\t%s\n", join([]string{identity}))
	}
	return format.Seal(body)
}

// join drops the spaces that NFKC leaves in a few ligatures.
func join(items []string) string {
	joined := make([]string, len(items))
	for i, item := range items {
		joined[i] = strings.Join(strings.Fields(item), "")
	}
	return strings.Join(joined, " ")
}

// Import replaces the history with an exported one, or returns an error and changes nothing.
func (h *History) Import(exported []byte) error {
	body, err := format.Open(exported)
	if err != nil {
		return err
	}
	var posts []Post
	var dismissed []string
	for line := range strings.Lines(string(body)) {
		switch fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); {
		case fields[0] == "post" && len(fields) == 3:
			posts = append(posts, Post{Words: strings.Fields(fields[1]), Tags: strings.Fields(fields[2])})
		case fields[0] == "dismissed" && len(fields) == 2:
			dismissed = append(dismissed, fields[1])
		default:
			return fmt.Errorf("the history is %w at its line %d", model.ErrMalformed, len(posts)+len(dismissed)+1)
		}
	}
	h.Reset(posts)
	h.dismissed = newest(dismissed, maxDismissed)
	return nil
}
