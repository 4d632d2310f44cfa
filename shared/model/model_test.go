package model

import (
	"bytes"
	"errors"
	"slices"
	"testing"
)

func firstDelta() *Delta {
	return &Delta{
		To:      Position{7, 1},
		Rows:    []Row{{Words: []uint32{0, 1}, Tags: []uint32{0}, Hour: 9}, {Words: []uint32{1}, Tags: []uint32{3}, Hour: 8}},
		Entries: [tableCount][]Entry{Words: {{0, "rye"}, {1, "loaf"}}, Tags: {{0, "Bread"}, {1, "Toast"}}},
	}
}

// secondDelta lets the first row go, and adds one.
func secondDelta() *Delta {
	return &Delta{
		From: 1, To: Position{7, 2}, FirstRow: 1, RowsFrom: 2,
		Rows:    []Row{{Words: []uint32{1, 2}, Tags: []uint32{2}}},
		Entries: [tableCount][]Entry{Words: {{2, "jam"}}},
	}
}

func stateOf(tb testing.TB, deltas ...*Delta) *State {
	tb.Helper()
	s := new(State)
	for _, d := range deltas {
		if _, err := s.Apply(d.Encode()); err != nil {
			tb.Fatal(err)
		}
	}
	return s
}

func TestWordsAndTagsLeaveWithTheirLastRow(t *testing.T) {
	change, err := stateOf(t, firstDelta()).Apply(secondDelta().Encode())
	if err != nil || !slices.Equal(change.FreedWords, []Entry{{0, "rye"}}) || !slices.Equal(change.FreedTags, []Entry{{0, "Bread"}}) {
		t.Errorf("got %+v, %v", change, err)
	}
}

func TestARefusedFrameIsNamedAndChangesNothing(t *testing.T) {
	frame := secondDelta().Encode()
	flipped := func(at int) []byte {
		damaged := slices.Clone(frame)
		damaged[at] ^= 4
		return damaged
	}
	changed := func(change func(*Delta)) []byte {
		d := secondDelta()
		change(d)
		return d.Encode()
	}
	hugeCount, _ := (&body{Epoch: 7, Seq: 2, Steps: 1, Words: []byte{0xff, 0xff, 0xff, 0xff, 0x7f}}).MarshalMsg(nil)
	for name, c := range map[string]struct {
		frame []byte
		want  error
	}{
		"empty":              {nil, ErrCutOff},
		"another file":       {[]byte("<html>"), ErrWrongFile},
		"an archive":         {stateOf(t, firstDelta()).Archive(), ErrWrongFile},
		"a later version":    {flipped(3), ErrVersion},
		"cut off":            {frame[:len(frame)-1], ErrCutOff},
		"a flipped bit":      {flipped(len(frame) / 2), ErrChecksum},
		"trailing bytes":     {append(slices.Clone(frame), '\n'), ErrChecksum},
		"a huge length":      {[]byte("HLM\x01\xff\xff\xff\xff\x7f...."), ErrCutOff},
		"a huge count":       {modelFormat.Seal(hugeCount), ErrMalformed},
		"a missed delta":     {changed(func(d *Delta) { d.From, d.To.Seq = 2, 3 }), ErrGap},
		"another epoch":      {changed(func(d *Delta) { d.To.Epoch++ }), ErrGap},
		"missing rows":       {changed(func(d *Delta) { d.RowsFrom++ }), ErrMalformed},
		"an unknown word":    {changed(func(d *Delta) { d.Entries[Words] = nil }), ErrMalformed},
		"an unknown tag":     {changed(func(d *Delta) { d.Rows[0].Tags[0] = 10 }), ErrMalformed},
		"an id past the end": {changed(func(d *Delta) { d.Entries[Tags] = []Entry{{MaxIDs, "Far"}} }), ErrMalformed},
		"a word not UTF-8":   {changed(func(d *Delta) { d.Entries[Words][0].Value = "\xff" }), ErrMalformed},
	} {
		t.Run(name, func(t *testing.T) {
			s := stateOf(t, firstDelta())
			if _, err := s.Apply(c.frame); !errors.Is(err, c.want) || !bytes.Equal(s.Snapshot(), firstDelta().Encode()) {
				t.Errorf("got %v at %v, want %v", err, s.Position(), c.want)
			}
		})
	}
}

func TestAnArchiveKeepsDeltasSmall(t *testing.T) {
	restored, err := Unarchive(stateOf(t, firstDelta(), secondDelta()).Archive())
	if err != nil {
		t.Fatal(err)
	}
	if delta, _ := restored.Since(Position{7, 1}); !bytes.Equal(delta, secondDelta().Encode()) {
		t.Errorf("got %q", delta)
	}
}

func bodyOf(format Format, frame []byte) []byte {
	body, _ := format.Open(frame)
	return body
}

// The fuzzers seal what they are given, or the checksum would stop nearly all of it.
func FuzzApply(f *testing.F) {
	f.Add(bodyOf(modelFormat, firstDelta().Encode()))
	f.Add(bodyOf(modelFormat, secondDelta().Encode()))
	f.Fuzz(func(t *testing.T, body []byte) {
		s := stateOf(t, firstDelta())
		if _, err := s.Apply(modelFormat.Seal(body)); err != nil && !bytes.Equal(s.Snapshot(), firstDelta().Encode()) {
			t.Fatal("the model changed, though", err)
		}
		expectWhole(t, s)
	})
}

func FuzzUnarchive(f *testing.F) {
	f.Add(bodyOf(archiveFormat, stateOf(f, firstDelta(), secondDelta()).Archive()))
	f.Fuzz(func(t *testing.T, body []byte) {
		if s, err := Unarchive(archiveFormat.Seal(body)); err == nil {
			expectWhole(t, s)
		}
	})
}

func expectWhole(t *testing.T, s *State) {
	var copied State
	if _, err := copied.Apply(s.Snapshot()); err != nil || !bytes.Equal(copied.Snapshot(), s.Snapshot()) {
		t.Fatal("the model's snapshot does not give the model:", err)
	}
}
