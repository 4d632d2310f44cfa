package publish

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"hashlight/shared/model"
	"hashlight/shared/posttest"
	"hashlight/shared/replica"
	"hashlight/syncd/internal/learn"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func trained(seed uint64, posts int, config Config) *Publisher {
	learner, stream := learn.New(learn.Config{FixedRanker: true}), posttest.New(seed)
	learner.Learn(entry(-1, "", "#OldestOfTheBase"))
	for id := range posts {
		learner.Learn(entry(id, "", stream.Post()))
	}
	learner.Learn(entry(-2, "", "#NewestOfTheBase"))
	publisher := New(learner, config)
	publisher.Flush()
	return publisher
}

func TestARestartedPublisherGoesOnInItsEpoch(t *testing.T) {
	config, window := Config{MaxBytes: 12000}, learn.Config{Window: 900, FixedRanker: true}
	for seed := range uint64(4) {
		random, stream := rand.New(rand.NewPCG(seed, 3)), posttest.New(seed)
		learner := learn.New(window)
		publisher := New(learner, config)
		if seed%2 == 1 {
			publisher = must(NewOnBase(learner, config, trained(9, 1500, config).State().Snapshot()))
		}
		live, returning, notes := replica.New(), replica.New(), publisher.Notes(0)
		receive(t, live, publisher.State().Snapshot())
		receive(t, returning, publisher.State().Snapshot())
		for id := range 3000 {
			learner.Learn(entry(id, strconv.Itoa(random.IntN(50)), stream.Post()+" #post"+strconv.Itoa(id)))
			if random.IntN(30) > 0 {
				continue
			}
			deleted, rows := strconv.Itoa(id-random.IntN(60)), publisher.State().NextRow()
			learner.Forget(learn.Key(deleted))
			receive(t, live, publisher.Flush())
			notes.Add(publisher.Notes(rows))
			if slices.Contains(values(publisher, model.Tags), "post"+deleted) {
				t.Fatalf("seed %d: post %s is still published", seed, deleted)
			}
			if size := len(Compress(publisher.State().Snapshot())); size > config.MaxBytes {
				t.Fatalf("seed %d: the model has %d bytes gzipped", seed, size)
			}
			if random.IntN(8) > 0 {
				continue
			}
			// The restart has only what a client was sent, and the notes.
			learner = must(learn.Restore(window, learner.Checkpoint()))
			publisher = must(Resume(learner, config, must(model.Unarchive(live.State().Archive())), notes))
			got, _ := publisher.State().Since(returning.State().Position())
			if want, _ := live.State().Since(returning.State().Position()); !bytes.Equal(got, want) {
				t.Fatalf("seed %d: the restart changed a catch-up delta", seed)
			}
			receive(t, returning, got)
			if !bytes.Equal(returning.State().Snapshot(), publisher.State().Snapshot()) {
				t.Fatalf("seed %d: a returning client differs after post %d", seed, id)
			}
		}
		if !bytes.Equal(live.State().Snapshot(), publisher.State().Snapshot()) {
			t.Errorf("seed %d: the connected client differs", seed)
		}
	}
}

func TestABaseOutlastsLearnedRowsAndLeavesThemRoom(t *testing.T) {
	config := Config{MaxBytes: 12000}
	for name, basePosts := range map[string]int{"small": 50, "full": 2000} {
		t.Run(name, func(t *testing.T) {
			base, learner, stream := trained(1, basePosts, config), learn.New(learn.Config{FixedRanker: true}), posttest.New(2)
			base.SetPart(model.BlockedPart, "something")
			base.Flush()
			publisher := must(NewOnBase(learner, config, base.State().Snapshot()))
			for id := range 3000 {
				if learner.Learn(entry(id, "", stream.Post()+" #post"+strconv.Itoa(id))); id%50 == 49 {
					publisher.Flush()
				}
			}
			tags := values(publisher, model.Tags)
			for tag, want := range map[string]bool{
				"NewestOfTheBase": true, "OldestOfTheBase": name == "small", "post2950": true, "post2999": true, "post0": false,
			} {
				if slices.Contains(tags, tag) != want {
					t.Errorf("the model has #%s: %t", tag, !want)
				}
			}
			if blocked := publisher.State().Value(model.Parts, model.BlockedPart); blocked != "" {
				t.Errorf("the base brought its block of %q", blocked)
			}
		})
	}
}
