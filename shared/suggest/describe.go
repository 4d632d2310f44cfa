package suggest

import "hashlight/shared/text"

// A Description is what a page shows beside a tag.
type Description struct {
	// Trend is the tag's uses in equal spans, oldest first.
	Trend [24]int `json:"trend"`
	// Related are the tags that most often come with it.
	Related []string `json:"related"`
}

// Describe tells about a tag. Nothing is known of one that is not in the window.
func (e *Engine) Describe(tag string, writer *Writer) Description {
	const related = 6
	description := Description{Related: make([]string, 0, related)}
	id, found := e.Window.FindTag(text.Identity(tag))
	if !found {
		return description
	}
	e.Window.Trend(e.Window.Tag(id), description.Trend[:])
	q := e.begin(Request{N: related, Writer: writer})
	defer e.end(q)
	q.written = append(q.written, text.Identity(tag))
	for other, together := range e.Window.Tag(id).Tags.All() {
		// The squared cosine, so that a tag that comes with everything does not lead every list.
		q.candidate(other).score = float64(together) * float64(together) / float64(e.Window.Tag(other).Uses())
	}
	for _, suggestion := range q.choose() {
		description.Related = append(description.Related, suggestion.Tag)
	}
	return description
}
