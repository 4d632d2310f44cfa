package publish

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"hashlight/shared/model"
	"hashlight/shared/posttest"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
)

func entry(id int, author, post string) learn.Entry {
	return learn.Prepare(source.Post{
		ID: strconv.Itoa(id), Author: author, Text: post, Tags: text.Hashtags(post), Time: time.Unix(1e9+int64(id)*300, 0),
	})
}

func receive(t *testing.T, r *replica.Replica, frame []byte) {
	t.Helper()
	if err := r.Receive(frame); frame != nil && err != nil {
		t.Fatal(err)
	}
}

func values(p *Publisher, table model.Table) (all []string) {
	for _, value := range p.State().Entries(table) {
		all = append(all, value)
	}
	slices.Sort(all)
	return all
}

func TestSnapshotPlusDeltasEqualsALaterSnapshot(t *testing.T) {
	for seed := range uint64(4) {
		random, stream := rand.New(rand.NewPCG(seed, 2)), posttest.New(seed)
		learner := learn.New(learn.Config{Window: []int{300, 5000}[seed%2], FixedRanker: seed > 0})
		publisher := New(learner, Config{MaxBytes: 12000})
		// One follows every delta; one is often away, and is served by the first, as by an edge.
		live, returning := replica.New(), replica.New()
		receive(t, live, publisher.State().Snapshot())
		receive(t, returning, publisher.State().Snapshot())
		for id := range 4000 {
			learner.Learn(entry(id, strconv.Itoa(random.IntN(50)), stream.Post()))
			if random.IntN(10) == 0 {
				learner.Forget(learn.Key(strconv.Itoa(id - random.IntN(400))))
			}
			if random.IntN(500) == 0 {
				learner.ForgetAuthor(learn.Key(strconv.Itoa(random.IntN(50))))
			}
			if random.IntN(20) > 0 {
				continue
			}
			receive(t, live, publisher.Flush())
			if size := len(Compress(publisher.State().Snapshot())); size > 12000 {
				t.Fatalf("seed %d: the model has %d bytes gzipped", seed, size)
			}
			if random.IntN(15) > 0 {
				continue
			}
			merged, _ := live.State().Since(returning.State().Position())
			receive(t, returning, merged)
			fresh := replica.New()
			receive(t, fresh, publisher.State().Snapshot())
			for _, r := range []*replica.Replica{live, returning} {
				expectEqual(t, r, fresh, stream.Draft())
			}
		}
	}
}

func expectEqual(t *testing.T, got, want *replica.Replica, draft string) {
	t.Helper()
	if !bytes.Equal(got.State().Snapshot(), want.State().Snapshot()) {
		t.Fatalf("the snapshots differ at %v", want.State().Position())
	}
	if a, b := fmt.Sprint(got.Window().Vocabulary()), fmt.Sprint(want.Window().Vocabulary()); a != b {
		t.Fatalf("vocabulary %s, want %s", a, b)
	}
	for _, method := range []suggest.Method{suggest.Ranked, suggest.Hybrid} {
		a, errA := got.Suggest(suggest.Request{Text: draft, Method: method})
		b, errB := want.Suggest(suggest.Request{Text: draft, Method: method})
		if errors.Join(errA, errB) != nil || !slices.EqualFunc(a.Suggestions, b.Suggestions, func(a, b suggest.Suggestion) bool {
			return a.Tag == b.Tag && math.Abs(float64(a.Score-b.Score)) < 1e-5
		}) {
			t.Fatalf("%s(%q) = %v, %v; want %v, %v", method, draft, a, errA, b, errB)
		}
	}
}

func TestOnlyCommonWordsAndTrustedTagsArePublished(t *testing.T) {
	learner := learn.New(learn.Config{})
	for id, post := range []struct {
		author, text string
		open         bool
	}{
		{"owner", "thrice twice #Own", false},
		{"owner", "thrice twice #Own", false},
		{"owner", "thrice secret #Once", false},
		{"a", "shared catchphrase #Shared #Mine", true},
		{"a", "catchphrase #Shared #Mine", true},
		{"a", "catchphrase #Shared #Mine", true},
		{"b", "shared #Shared #Mine", true},
		{"c", "shared #Shared", true},
	} {
		e := entry(id, post.author, post.text)
		e.Open = post.open
		learner.Learn(e)
	}
	publisher := New(learner, Config{})
	publisher.Flush()
	if words := values(publisher, model.Words); !slices.Equal(words, []string{"shared", "thrice"}) {
		t.Errorf("words: %v", words)
	}
	if tags := values(publisher, model.Tags); !slices.Equal(tags, []string{"Once", "Own", "Shared"}) {
		t.Errorf("tags: %v", tags)
	}
}

func TestWordOrderLeavesNoTrace(t *testing.T) {
	snapshot := func(post string) []byte {
		learner := learn.New(learn.Config{})
		for id := range 3 {
			learner.Learn(entry(id, "", post))
		}
		publisher := New(learner, Config{Epoch: 1, Now: func() time.Time { return time.Unix(0, 0) }})
		publisher.Flush()
		return publisher.State().Snapshot()
	}
	if !bytes.Equal(snapshot("dog bites man #News"), snapshot("man bites dog #News")) {
		t.Error("the snapshots differ")
	}
}

func TestDeletedPostIsInNoLaterDelta(t *testing.T) {
	learner := learn.New(learn.Config{})
	learner.Learn(entry(0, "", "#Stays"))
	publisher := New(learner, Config{})
	publisher.Flush()
	away := publisher.State().Position()
	learner.Learn(entry(1, "", "#Regretted"))
	if !bytes.Contains(publisher.Flush(), []byte("Regretted")) {
		t.Fatal("the post was not published")
	}
	learner.Forget(learn.Key("1"))
	publisher.Flush()
	merged, _ := publisher.State().Since(away)
	if bytes.Contains(append(merged, publisher.State().Snapshot()...), []byte("Regretted")) {
		t.Error("the deleted post's tag is still sent")
	}
}

func TestFollowedStreamCostsAtMostFiveMegabytesADay(t *testing.T) {
	now, stream := time.Unix(1e9, 0), posttest.New(1)
	learner := learn.New(learn.Config{Window: 2000, FixedRanker: true})
	publisher := New(learner, Config{Now: func() time.Time { return now }})
	publisher.allowance.bytes = 20_000
	sent, id := 0, 0
	for range 3600 {
		now = now.Add(time.Second)
		for range 10 {
			id++
			e := entry(id, strconv.Itoa(id%1000), stream.Post())
			e.Open = true
			learner.Learn(e)
		}
		sent += len(publisher.Flush())
	}
	if hourly := 20_000 + dailyBytes/24; sent > hourly+batchBytes || sent < hourly*9/10 {
		t.Errorf("%d bytes were sent in an hour, of %d allowed", sent, hourly)
	}
	if rows := publisher.State().NextRow(); rows < 5000 {
		t.Errorf("they held only %d rows", rows)
	}
}

func TestDamagedModelFileIsRefusedByName(t *testing.T) {
	file := Compress(New(learn.New(learn.Config{}), Config{}).State().Snapshot())
	if _, err := Decompress(bytes.NewReader(file[:len(file)-9])); !errors.Is(err, model.ErrCutOff) {
		t.Errorf("cut off: %v", err)
	}
	file[len(file)-6] ^= 1
	if _, err := Decompress(bytes.NewReader(file)); !errors.Is(err, model.ErrChecksum) {
		t.Errorf("corrupted: %v", err)
	}
}
