package learn_test

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"testing/quick"

	"hashlight/shared/model"
	"hashlight/shared/posttest"
	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
)

func prepared(id, author int, post string) learn.Entry {
	return learn.Prepare(source.Post{ID: strconv.Itoa(id), Author: strconv.Itoa(author), Text: post, Tags: text.Hashtags(post)})
}

func TestARestoredLearnerGoesOnLikeTheOriginal(t *testing.T) {
	config, random, stream := learn.Config{Window: 700}, rand.New(rand.NewPCG(1, 1)), posttest.New(1)
	original, restored := learn.New(config), learn.New(config)
	for id := range 3000 {
		entry := prepared(id-random.IntN(3), random.IntN(60), stream.Post())
		entry.Open = id%2 == 0
		if got, want := restored.Learn(entry), original.Learn(entry); got != want {
			t.Fatalf("post %d is %q, and for the original %q", id, got, want)
		}
		if key := learn.Key(strconv.Itoa(id - random.IntN(900))); id%7 == 0 && restored.Forget(key) != original.Forget(key) {
			t.Fatalf("after post %d they hold different ids", id)
		}
		if key := learn.Key(strconv.Itoa(id % 60)); id%401 == 0 && restored.ForgetAuthor(key) != original.ForgetAuthor(key) {
			t.Fatalf("after post %d they hold different authors", id)
		}
		if id%250 != 0 {
			continue
		}
		var err error
		if restored, err = learn.Restore(config, restored.Checkpoint()); err != nil {
			t.Fatal(err)
		}
		request := suggest.Request{Text: stream.Draft(), Method: suggest.Hybrid}
		got, _ := restored.Suggest(request, 0)
		if want, _ := original.Suggest(request, 0); !reflect.DeepEqual(got, want) {
			t.Fatalf("after post %d it suggests %v, and the original %v", id, got, want)
		}
	}
}

func TestACheckpointHoldsNothingOfADeletedPost(t *testing.T) {
	learner := learn.New(learn.Config{})
	for id, post := range []string{"first #Kept", "regrettable #Withdrawn", "last #Kept"} {
		learner.Learn(prepared(id, id, post))
	}
	learner.Forget(learn.Key("1"))
	for word, want := range map[string]bool{"Kept": true, "regrettable": false, "Withdrawn": false} {
		if bytes.Contains(learner.Checkpoint(), []byte(word)) != want {
			t.Errorf("the checkpoint holds %q: %t", word, !want)
		}
	}
}

// It fails if a field was added and `make generate` was not run.
func TestEveryFieldOfAnEntryIsLogged(t *testing.T) {
	survives := func(entry learn.Entry) bool {
		entry.Words, entry.Tags = append(entry.Words, "word"), append(entry.Tags, "tag")
		encoded, _ := entry.MarshalMsg(nil)
		var decoded learn.Entry
		_, err := decoded.UnmarshalMsg(encoded)
		return err == nil && reflect.DeepEqual(decoded, entry)
	}
	if err := quick.Check(survives, nil); err != nil {
		t.Error(err)
	}
}

func FuzzRestore(f *testing.F) {
	format := model.Format{Magic: "HLC", Version: 1}
	learner, stream := learn.New(learn.Config{}), posttest.New(1)
	for id := range 5 {
		learner.Learn(prepared(id, id, stream.Post()))
	}
	learner.Forget(learn.Key("2"))
	body, _ := format.Open(learner.Checkpoint())
	f.Add(body)
	f.Fuzz(func(t *testing.T, body []byte) {
		if restored, err := learn.Restore(learn.Config{Window: 3}, format.Seal(body)); err == nil && restored.Len() > 3 {
			t.Errorf("a window of 3 holds %d posts", restored.Len())
		}
	})
}
