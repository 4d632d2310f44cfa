package language

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/text/language"

	"hashlight/syncd/internal/source"
)

// A channel is never given back, so a language must earn one. A post is sure if its source states the
// language, or its words leave no doubt.
const (
	// enoughSurePosts earn any free channel, and make it likely that the commonest languages come first.
	enoughSurePosts = 50
	// The first half of the channels go sooner, so that a small file is split too: for one sure post or this many
	// others, if they are also a share of all posts that mistakes of detection do not reach.
	earlyPosts, earlyPercent = 10, 2
	// A doubtful post is taken to be in a language that lately has an eighth of the commonest one's posts, or more.
	expectedRatio = 8
	halfLife      = 256 // of "lately", in posts
)

// A Router gives languages their channels, up to a cap. It is safe for concurrent use.
type Router struct {
	mu            sync.Mutex
	limit         int
	languages     map[string]*usage
	channels      []*usage
	total, lately int           // posts
	expected      atomic.Uint32 // a profileSet
}

// usage counts the posts of one language.
type usage struct {
	name              string
	profile           profileSet
	all, sure, lately int
}

// NewRouter starts from the channels that exist. Those not named for a language are ignored.
func NewRouter(limit int, existing []string) *Router {
	r := &Router{limit: limit, languages: map[string]*usage{}}
	for _, name := range existing {
		if code(name) == name && name != "" {
			r.channels = append(r.channels, r.usageOf(name))
		}
	}
	return r
}

func (r *Router) usageOf(name string) *usage {
	if r.languages[name] == nil {
		r.languages[name] = &usage{name: name, profile: profileNamed(name)}
	}
	return r.languages[name]
}

// Route returns the name of a post's channel, or "" if its language has none.
// A doubtful post with no channel goes with the majority, if there is one.
func (r *Router) Route(post source.Post) string {
	if len(post.Tags) == 0 {
		return "" // nothing is learned from it
	}
	name, sure := code(post.Lang), true
	if name == "" {
		name, sure = detect(post.Text, r.expected.Load())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	lang := r.usageOf(name)
	r.count(lang, sure)
	hasChannel := slices.Contains(r.channels, lang)
	if !hasChannel && name != "" && r.earnsChannel(lang) {
		r.channels, hasChannel = append(r.channels, lang), true
	}
	commonest := r.updateExpected()
	switch {
	case hasChannel:
		return name
	case !sure && 2*commonest.lately > r.lately:
		return commonest.name
	}
	return ""
}

func (r *Router) count(lang *usage, sure bool) {
	lang.all++
	lang.lately++
	if sure {
		lang.sure++
	}
	r.lately++
	if r.total++; r.total%halfLife == 0 {
		r.lately /= 2
		for _, other := range r.languages {
			other.lately /= 2
		}
	}
}

func (r *Router) earnsChannel(lang *usage) bool {
	if lang.sure >= enoughSurePosts {
		return len(r.channels) < r.limit
	}
	return 2*len(r.channels) < r.limit && (lang.sure > 0 || lang.all >= earlyPosts) && 100*lang.all >= earlyPercent*r.total
}

func (r *Router) updateExpected() (commonest usage) {
	for _, lang := range r.channels {
		if lang.lately > commonest.lately {
			commonest = *lang
		}
	}
	var expected profileSet
	for _, lang := range r.channels {
		if lang.lately*expectedRatio >= commonest.lately {
			expected |= lang.profile
		}
	}
	r.expected.Store(expected)
	return commonest
}

// Pick chooses a browser's channel by its Accept-Language header: that of the first language that has one,
// else the largest. The channels are given with their numbers of posts. With no posts anywhere it returns "".
func Pick(acceptLanguage string, posts map[string]int) string {
	const longestHeader = 256
	wanted, _, _ := language.ParseAcceptLanguage(acceptLanguage[:min(len(acceptLanguage), longestHeader)])
	for _, tag := range wanted {
		if name := code(tag.String()); posts[name] > 0 {
			return name
		}
	}
	largest := ""
	for _, name := range slices.Sorted(maps.Keys(posts)) {
		if posts[name] > posts[largest] {
			largest = name
		}
	}
	return largest
}
