package learn

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"strconv"
	"testing"

	"hashlight/shared/posttest"
	"hashlight/shared/suggest"
)

func learnText(l *Learner, id int, post string) {
	l.Learn(own(strconv.Itoa(id), "", post))
}

func fitted(t *testing.T, config Config, posts ...string) *Learner {
	t.Helper()
	l := New(config)
	for id, post := range posts {
		learnText(l, id, post)
	}
	if err := l.FitTopics(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	return l
}

func firstTag(t *testing.T, l *Learner, method suggest.Method, draft string) string {
	t.Helper()
	result, err := l.Suggest(suggest.Request{Text: draft, Method: method}, 0)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Suggestions) == 0 {
		return ""
	}
	return result.Suggestions[0].Tag
}

var seaAndOven = []string{
	"ferry harbour tide #Sea", "tide waves ferry #Sea", "harbour waves tide #Sea", "waves harbour ferry #Sea",
	"dough yeast oven #Bread", "oven crust dough #Bread", "yeast crust oven #Bread", "crust dough yeast #Bread",
}

func TestTopicMethodsFollowTheWindowBetweenFits(t *testing.T) {
	l := fitted(t, Config{Topics: TopicConfig{K: 2}}, seaAndOven...)
	for _, method := range []suggest.Method{suggest.TH, suggest.TV} {
		if got := firstTag(t, l, method, "a ferry") + firstTag(t, l, method, "more yeast") + firstTag(t, l, method, "unheard"); got != "SeaBread" {
			t.Errorf("%s gave %s", method, got)
		}
	}
	for id := range 5 {
		learnText(l, 100+id, "harbour tide #Regatta")
	}
	if got := firstTag(t, l, suggest.TV, "waves"); got != "Regatta" {
		t.Errorf("new posts have no vectors: got %s", got)
	}
	for id := 4; id < 8; id++ {
		l.Forget(Key(strconv.Itoa(id)))
	}
	learnText(l, 200, "violin cello viola bassoon #Music") // these take the forgotten words' ids
	if got := firstTag(t, l, suggest.TV, "violin cello viola bassoon"); got != "" {
		t.Errorf("a new word has an old one's topics: got %s", got)
	}
}

func TestLearningAndQueriesGoOnDuringAFit(t *testing.T) {
	l := fitted(t, Config{Topics: TopicConfig{K: 2}}, seaAndOven...)
	err := l.FitTopics(t.Context(), func(done, _ int) {
		learnText(l, 100+done, "harbour tide #Regatta")
		l.Forget(Key("0"))
		if got := firstTag(t, l, suggest.TV, "yeast"); got != "Bread" {
			t.Errorf("during the fit, got %q", got)
		}
	})
	if got := firstTag(t, l, suggest.TV, "waves"); err != nil || got != "Regatta" || l.UnfittedPosts() == 0 {
		t.Errorf("the posts that came during the fit are lost: %q, %v", got, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	err = l.FitTopics(ctx, func(int, int) { cancel() })
	if cancel(); !errors.Is(err, context.Canceled) || firstTag(t, l, suggest.TV, "yeast") != "Bread" {
		t.Errorf("a cancelled fit must leave the topics: %v", err)
	}
}

func TestCheckpointKeepsTopics(t *testing.T) {
	stream, posts := posttest.New(1), []string{"secretword #SecretTag"}
	for range 300 {
		posts = append(posts, stream.Post())
	}
	config := Config{FixedRanker: true, Topics: TopicConfig{K: 400, Described: true}}
	l := fitted(t, config, posts...)
	l.Forget(Key("0"))
	learnText(l, 1000, stream.Post())
	saved := l.Checkpoint()
	restored, err := Restore(config, saved)
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(bytes.ToLower(saved), []byte("secret")) {
		t.Error("a deleted post's word or tag is in the checkpoint")
	}
	if len(l.Topics()) == 0 || len(restored.Topics()) != len(l.Topics()) || restored.UnfittedPosts() != 1 {
		t.Errorf("%d of %d topics are back", len(restored.Topics()), len(l.Topics()))
	}
	for range 50 {
		request := suggest.Request{Text: stream.Draft(), Method: suggest.TV}
		got, err := restored.Suggest(request, 0)
		if want, _ := l.Suggest(request, 0); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestPostsWithoutWordsGiveNoTopicsAndNoError(t *testing.T) {
	if got := firstTag(t, fitted(t, Config{}, "#Alone"), suggest.TV, "anything"); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestRefitsOfAGrowingModelBreedNoGiantTopic(t *testing.T) {
	const posts = 4000
	l, stream := New(Config{FixedRanker: true, Topics: TopicConfig{Inline: true, Described: true, Sweeps: 20}}), posttest.New(1)
	for id := range posts {
		learnText(l, id, stream.Post())
	}
	if largest := l.Topics()[0].Posts; largest > posts/50 {
		t.Errorf("one of %d topics has %d of the %d posts", len(l.Topics()), largest, posts)
	}
}
