package topics

// MaxPostTerms is how many words, and how many tags, of one post are modelled.
// A token costs time in proportion to its post's length, so an essay is cut short.
const MaxPostTerms = 250

// A Post is one post as ids. Words, tags and authors are numbered separately,
// from zero; gaps cost a little memory and nothing else.
type Post struct {
	Words []uint32
	Tags  []uint32
	// Author is zero where it is not known.
	Author uint32
}

// A Corpus is a list of posts in flat arrays. The zero value is empty.
type Corpus struct {
	// Spellings holds each word's text, by id, and TagSpellings each tag's. WordNet and Describe need them.
	Spellings, TagSpellings []string

	ids     []uint32 // each post's words, then its tags
	posts   []span
	words   int // one more than the largest id, as are the next two
	tags    int
	authors int
}

type span struct {
	start       uint32
	author      uint32
	words, tags uint8
}

// Add appends a copy of the post.
func (c *Corpus) Add(post Post) {
	words := post.Words[:min(len(post.Words), MaxPostTerms)]
	tags := post.Tags[:min(len(post.Tags), MaxPostTerms)]
	c.posts = append(c.posts, span{uint32(len(c.ids)), post.Author, uint8(len(words)), uint8(len(tags))})
	c.ids = append(append(c.ids, words...), tags...)
	for _, word := range words {
		c.words = max(c.words, int(word)+1)
	}
	for _, tag := range tags {
		c.tags = max(c.tags, int(tag)+1)
	}
	c.authors = max(c.authors, int(post.Author)+1)
}

// Len returns the number of posts.
func (c *Corpus) Len() int { return len(c.posts) }

// Post returns the i-th post. Its slices belong to the corpus.
func (c *Corpus) Post(i int) Post {
	s := c.posts[i]
	ids := c.ids[s.start:][:int(s.words)+int(s.tags)]
	return Post{Words: ids[:s.words], Tags: ids[s.words:], Author: s.author}
}

// A vocabulary numbers the terms that a model sees: the corpus's words and,
// after them, its tags if the model trains on tags.
type vocabulary struct {
	*Corpus
	withTags bool
}

func (v vocabulary) size() int {
	if v.withTags {
		return v.words + v.tags
	}
	return v.words
}

func (v vocabulary) length(post int) int {
	if v.withTags {
		return int(v.posts[post].words) + int(v.posts[post].tags)
	}
	return int(v.posts[post].words)
}

// terms returns a post's terms in the buffer.
func (v vocabulary) terms(buffer []uint32, post int) []uint32 {
	s := v.posts[post]
	buffer = append(buffer[:0], v.ids[s.start:][:v.length(post)]...)
	for i := int(s.words); i < len(buffer); i++ {
		buffer[i] += uint32(v.words)
	}
	return buffer
}
