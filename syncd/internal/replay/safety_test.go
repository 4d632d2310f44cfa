package replay_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/replay"
	"hashlight/syncd/internal/source"
)

// An openModel learns from an open stream.
type openModel struct {
	*replay.Model
	t     *testing.T
	posts int
}

func eachOpenModel(t *testing.T, test func(t *testing.T, m *openModel)) {
	for _, profile := range []replay.Profile{replay.Server, replay.Client} {
		t.Run(string(profile), func(t *testing.T) {
			test(t, &openModel{Model: replay.New(replay.Config{Profile: profile}), t: t})
		})
	}
}

// post gives the post an id, which is its number from 1.
func (m *openModel) post(post source.Post) {
	m.posts++
	post.ID = fmt.Sprint(m.posts)
	entry := learn.Prepare(post)
	entry.Open = true
	m.Learn(entry)
}

func (m *openModel) postAs(author, text string) {
	m.post(source.Plain(source.Post{Author: author, Text: text}))
}

// crowd posts a text from so many new accounts.
func (m *openModel) crowd(authors int, text string) {
	for range authors {
		m.postAs(fmt.Sprint("author", m.posts), text)
	}
}

// offered returns the learned tags that any method gives for the drafts, in order of name.
func (m *openModel) offered(drafts ...string) string {
	m.File() // brings a replica up to date
	var tags []string
	for _, draft := range drafts {
		for _, method := range []suggest.Method{suggest.Ranked, suggest.NB, suggest.KNN, suggest.Hybrid} {
			tags = append(tags, m.answer(suggest.Request{Text: draft, Method: method, N: 20})...)
		}
	}
	slices.Sort(tags)
	return strings.Join(slices.Compact(tags), " ")
}

func (m *openModel) answer(request suggest.Request) (tags []string) {
	request.Typing, request.Caret = strings.Contains(request.Text, "#"), len(request.Text)
	result, err := m.Suggest(request, 0)
	if err != nil {
		m.t.Fatal(err)
	}
	for _, suggestion := range result.Suggestions {
		if !suggestion.New {
			tags = append(tags, suggestion.Tag)
		}
	}
	return tags
}

func (m *openModel) wantOffered(want string, drafts ...string) {
	m.t.Helper()
	if got := m.offered(drafts...); got != want {
		m.t.Errorf("offered %q, want %q", got, want)
	}
}

func TestATagNeedsThreeAuthors(t *testing.T) {
	eachOpenModel(t, func(_ *testing.T, m *openModel) {
		drafts := []string{"fresh espresso", "#", "#ju", "junk deal"}
		m.crowd(5, "fresh espresso #Coffee")
		for i := range 300 {
			m.postAs([]string{"spammer", "accomplice"}[i%2], "fresh espresso #JunkDeal")
		}
		m.wantOffered("Coffee", drafts...)
		m.postAs("third", "fresh espresso #JunkDeal")
		m.wantOffered("Coffee JunkDeal", drafts...)
		m.Learner.ForgetAuthor(learn.Key("third"))
		m.wantOffered("Coffee", drafts...)
	})
}

func TestOneAuthorCannotOutweighMany(t *testing.T) {
	eachOpenModel(t, func(t *testing.T, m *openModel) {
		m.crowd(3, "morning walk #Outdoors")
		for range 60 {
			m.crowd(1, "fresh espresso #Coffee")
			for range 15 {
				m.postAs("spammer", "fresh espresso #Outdoors")
			}
		}
		m.File()
		if got := m.answer(suggest.Request{Text: "fresh espresso"}); len(got) == 0 || got[0] != "Coffee" {
			t.Errorf("got %q", got)
		}
	})
}

func TestStuffedAndSensitivePostsTeachNothing(t *testing.T) {
	eachOpenModel(t, func(_ *testing.T, m *openModel) {
		m.crowd(5, "fresh espresso #Coffee")
		m.crowd(5, "fresh espresso #one #two #three #four #five #six #seven #eight #nine")
		for i := range 5 {
			m.post(source.Post{Author: fmt.Sprint(i), Text: "fresh espresso", Tags: []string{"Gore"}, Sensitive: true})
		}
		m.wantOffered("Coffee", "fresh espresso", "#")
	})
}

func TestNoDraftBringsUpAnOffensiveTag(t *testing.T) {
	eachOpenModel(t, func(_ *testing.T, m *openModel) {
		m.crowd(30, "rainy weekend #fuck #bullshit #ass #Sh1t")
		m.crowd(5, "rainy weekend #Scunthorpe #Essex #classic #assessment")
		m.wantOffered("Essex Scunthorpe assessment classic", "rainy weekend", "#", "#f", "#fu", "#bull", "#as", "#sh", "rainy weekend #")
	})
}

func TestDeletedPostsTakeTheirTagAway(t *testing.T) {
	eachOpenModel(t, func(_ *testing.T, m *openModel) {
		m.crowd(3, "fresh espresso #Regret")
		m.crowd(3, "fresh espresso #Coffee")
		m.wantOffered("Coffee Regret", "fresh espresso", "#re")
		for _, id := range []string{"1", "2", "3"} {
			m.Learner.Forget(learn.Key(id))
		}
		m.wantOffered("Coffee", "fresh espresso", "#re")
	})
}

func TestSpellingsOfATag(t *testing.T) {
	eachOpenModel(t, func(_ *testing.T, m *openModel) {
		m.crowd(10, "#eiffeltower")
		m.crowd(3, "#EiffelTower #Zähler #Zahler")
		// Neither spelling has enough authors alone.
		m.crowd(2, "#Fußball")
		m.crowd(1, "#FUSSBALL")
		m.wantOffered("EiffelTower Fußball Zahler Zähler", "#")
	})
}

func TestAnEmojiTagIsOfferedOnlyWhereItWorks(t *testing.T) {
	eachOpenModel(t, func(t *testing.T, m *openModel) {
		for i := range 5 {
			m.post(source.Post{Author: fmt.Sprint(i), Text: "birthday party #🥳", Tags: []string{"🥳"}})
		}
		m.wantOffered("", "birthday party")
		if got := m.answer(suggest.Request{Text: "birthday party", WideTags: true}); !slices.Equal(got, []string{"🥳"}) {
			t.Errorf("on Bluesky, got %q", got)
		}
	})
}

// junkOffers replays posts through the stream protocol, with one account's junk spread among them,
// and counts the answers that have its tag.
func junkOffers(b *testing.B, posts []source.Post, junkPosts int, profile replay.Profile, open bool) (offers, answers int) {
	const junk, postsPerAsk = "BuyCheapPills", 500
	var in, out bytes.Buffer
	send := func(op, author, text string) {
		line, _ := json.Marshal(map[string]string{"op": op, "author": author, "text": text})
		in.Write(append(line, '\n'))
	}
	for i, post := range posts {
		send("learn", post.Author, post.Text)
		if (i+1)*junkPosts/len(posts) > i*junkPosts/len(posts) {
			send("learn", "spammer", "cheap pills for health care today #"+junk)
		}
		if i%postsPerAsk == 0 {
			for _, draft := range []string{"cheap pills", "health care today", "#", "#BuyCh"} {
				send("suggest", "", draft)
			}
		}
	}
	stream := replay.Stream{Model: replay.New(replay.Config{Profile: profile}), Open: open, Problems: io.Discard}
	if err := stream.Run(b.Context(), &in, &out); err != nil {
		b.Fatal(err)
	}
	return strings.Count(out.String(), `"`+junk+`"`), strings.Count(out.String(), "\n")
}

// BenchmarkJunkFlood is a check at full size, which is too slow for a test.
func BenchmarkJunkFlood(b *testing.B) {
	posts := benchmark.Posts(b, "congress.jsonl.gz")
	for _, profile := range []replay.Profile{replay.Server, replay.Client} {
		b.Run(string(profile), func(b *testing.B) {
			for b.Loop() {
				offers, answers := junkOffers(b, posts, 10_000, profile, true)
				benchmark.AtMost(b, float64(offers), 0, "junk-offers")
				b.ReportMetric(float64(answers), "answers")
				unguarded, _ := junkOffers(b, posts[:2000], 50, profile, false)
				benchmark.AtLeast(b, float64(unguarded), 1, "offers-if-not-open")
			}
		})
	}
}
