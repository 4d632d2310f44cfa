package replica

import (
	"errors"
	"slices"
	"testing"

	"hashlight/shared/model"
	"hashlight/shared/rank"
	"hashlight/shared/suggest"
	"hashlight/shared/topicvec"
)

// snapshot is a model in which "loaf" came with one tag.
func snapshot(epoch uint64, tag string) []byte {
	d := model.Delta{To: model.Position{Epoch: epoch, Seq: 1}, Rows: slices.Repeat([]model.Row{{Words: []uint32{0}, Tags: []uint32{0}}}, 5)}
	d.Entries[model.Words], d.Entries[model.Tags] = []model.Entry{{Value: "loaf"}}, []model.Entry{{Value: tag}}
	return d.Encode()
}

func delta(seq uint64, parts ...model.Entry) *model.Delta {
	d := &model.Delta{From: seq - 1, To: model.Position{Epoch: 1, Seq: seq}, RowsFrom: 5}
	d.Entries[model.Parts] = parts
	return d
}

func holding(tb testing.TB, frames ...[]byte) *Replica {
	tb.Helper()
	r := New()
	for _, frame := range frames {
		if err := r.Receive(frame); err != nil {
			tb.Fatal(err)
		}
	}
	return r
}

func offers(r *Replica, draft, tag string) bool {
	result, _ := r.Suggest(suggest.Request{Text: draft})
	return slices.ContainsFunc(result.Suggestions, func(s suggest.Suggestion) bool { return s.Tag == tag })
}

func TestABadFrameLeadsToASnapshotAndTheOldModelServes(t *testing.T) {
	damaged := delta(2).Encode()
	damaged[6]++
	blockAndBadWeights := delta(2, model.Entry{ID: model.RankerPart, Value: "?"}, model.Entry{ID: model.BlockedPart, Value: "bread"})
	for want, frame := range map[error][]byte{
		model.ErrGap: delta(3).Encode(), model.ErrChecksum: damaged, rank.ErrWeights: blockAndBadWeights.Encode(),
	} {
		r := holding(t, snapshot(1, "Bread"))
		if step := r.Plan(); step != (Step{Query: "epoch=1&seq=1"}) {
			t.Fatalf("with a stored model: %+v", step)
		}
		if err := r.Receive(frame); !errors.Is(err, want) || !offers(r, "loaf", "Bread") {
			t.Errorf("got %v, want %v and the old tag", err, want)
		}
		if step := r.Plan(); !step.Fetch || step.Wait > 0 {
			t.Errorf("after %v: %+v", want, step)
		}
		if err := r.Receive(snapshot(2, "Toast")); err != nil || r.Plan() != (Step{Query: "epoch=2&seq=1"}) || !offers(r, "loaf", "Toast") {
			t.Errorf("after %v, the snapshot did not serve: %v", want, err)
		}
	}
}

func TestWaitsGrowToALimitAndFallAfterAFrame(t *testing.T) {
	r := holding(t, snapshot(1, "Bread"))
	for range 20 {
		r.Plan()
	}
	if wait := r.Plan().Wait; wait < lastRetry/2 || wait > lastRetry {
		t.Errorf("after many failures: %v", wait)
	}
	err := r.Receive(delta(2).Encode())
	if wait := r.Plan().Wait; err != nil || wait == 0 || wait > firstRetry {
		t.Errorf("after a socket that worked: %v, %v", wait, err)
	}
}

func TestHistoryOutlivesAnEpochAndStaysOutOfTheModel(t *testing.T) {
	r := holding(t, snapshot(1, "Bread"))
	r.History.Remember("Walking the beagle #MyDog")
	if !offers(r, "beagle", "MyDog") || r.Receive(snapshot(2, "Toast")) != nil || !offers(r, "beagle", "MyDog") {
		t.Error("the writer's tag is not offered")
	}
	if !slices.Equal(r.State().Snapshot(), snapshot(2, "Toast")) {
		t.Error("the model has changed")
	}
}

func TestTheWritersSpellingWins(t *testing.T) {
	r := holding(t, snapshot(1, "RyeBread"))
	if r.History.Accept("ryebread"); !offers(r, "loaf", "ryebread") {
		t.Error("the common spelling is offered")
	}
}

func TestABlockHidesTheWritersTagToo(t *testing.T) {
	r := holding(t, snapshot(1, "Bread"), delta(2, model.Entry{ID: model.BlockedPart, Value: "bread\tBaking\nmydog"}).Encode())
	r.History.Remember("Walking the beagle #MyDog")
	if offers(r, "beagle", "MyDog") || offers(r, "loaf", "Bread") || !offers(r, "loaf", "Baking") {
		t.Error("the moderation does not hold")
	}
}

func TestAnIDIsRenamedOnlyAsItsRowsLeave(t *testing.T) {
	for _, table := range []model.Table{model.Words, model.Tags} {
		r, d := holding(t, snapshot(1, "Bread")), delta(2)
		d.FirstRow, d.Removed, d.Rows = 2, []uint64{2, 3}, []model.Row{{Words: []uint32{0}, Tags: []uint32{0}}}
		d.Entries[table] = []model.Entry{{Value: "toast"}}
		if err := r.Receive(d.Encode()); err == nil || !offers(r, "loaf", "Bread") {
			t.Errorf("table %d, with a row that stays: %v", table, err)
		}
		d.Removed = append(d.Removed, 4)
		if err := r.Receive(d.Encode()); err != nil {
			t.Errorf("table %d, with none: %v", table, err)
		}
	}
}

func FuzzReceive(f *testing.F) {
	format := model.Format{Magic: "HLM", Version: 1}
	d := delta(2, model.Entry{ID: model.TopicsPart, Value: topicvec.Format})
	d.FirstRow, d.Removed, d.Rows = 1, []uint64{3}, []model.Row{{Words: []uint32{0, 1}, Tags: []uint32{0, 3}}}
	d.Entries[model.Words], d.Entries[model.Tags] = []model.Entry{{ID: 1, Value: "rye"}}, []model.Entry{{ID: 1, Value: "BREAD"}}
	d.Entries[model.WordTopics] = []model.Entry{{Value: topicvec.Encode(topicvec.Vector{{Topic: 3, Weight: topicvec.One}})}}
	for _, frame := range [][]byte{d.Encode(), snapshot(2, "Toast")} {
		body, _ := format.Open(frame)
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		r := holding(t, snapshot(1, "Bread"))
		if r.Receive(format.Seal(body)) != nil {
			return
		}
		fresh := holding(t, r.State().Snapshot())
		for method := range suggest.TV + 1 {
			got, _ := r.Suggest(suggest.Request{Text: "rye loaf", Method: method})
			want, _ := fresh.Suggest(suggest.Request{Text: "rye loaf", Method: method})
			if len(got.Suggestions) != len(want.Suggestions) || r.Window().Len() != fresh.Window().Len() {
				t.Fatalf("%s gives %v, and from the snapshot %v", method, got, want)
			}
		}
	})
}
