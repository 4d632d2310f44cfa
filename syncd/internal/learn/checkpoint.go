package learn

import (
	"encoding/binary"
	"errors"

	"github.com/tinylib/msgp/msgp"

	"hashlight/shared/model"
	"hashlight/shared/window"
)

//go:generate go tool msgp -file $GOFILE -unexported -io=false -tests=false
//msgp:ignore rowReader
//msgp:limit arrays:50000000

const usualRowBytes = 56

var (
	checkpointFormat = model.Format{Name: "checkpoint", Magic: "HLC", Version: 1}
	errBadRows       = errors.New("the checkpoint's rows do not decode")
)

type checkpoint struct {
	First uint32
	// Words and Spellings are numbered in the order in which the rows first use them.
	Words, Spellings []string
	// Rows has, for each row, the varints: open, author, number of tags, and unless that is 0: id, hour,
	// number of words, tags, words. Of a withdrawn post it keeps only what the flood rule counts.
	Rows   []byte `msg:"-"`
	Topics []byte `msg:"-"`
	Ranker string
}

// encode appends the two long fields by hand, as the generated code would hold their bytes to its limit on arrays.
func (c *checkpoint) encode() []byte {
	body, _ := c.MarshalMsg(nil) // appending to a slice cannot fail
	return checkpointFormat.Seal(msgp.AppendBytes(msgp.AppendBytes(body, c.Topics), c.Rows))
}

func (c *checkpoint) decode(encoded []byte) error {
	rest, err := checkpointFormat.Open(encoded)
	if err == nil {
		rest, err = c.UnmarshalMsg(rest)
	}
	if err == nil {
		c.Topics, rest, err = msgp.ReadBytesZC(rest)
	}
	if err == nil {
		c.Rows, _, err = msgp.ReadBytesZC(rest)
	}
	return err
}

// Checkpoint encodes all that a learner needs to go on as this one would. It holds no text or word order.
func (l *Learner) Checkpoint() []byte {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	w := l.window
	saved := checkpoint{First: w.First(), Rows: make([]byte, 0, w.Span()*usualRowBytes)}
	saved.Ranker, saved.Topics = l.engine.Ranker.Encode(), l.saveTopics()
	put := func(values ...uint64) {
		for _, value := range values {
			saved.Rows = binary.AppendUvarint(saved.Rows, value)
		}
	}
	// These hold one more than the number, so that 0 means none yet.
	words, spellings := make([]uint32, w.WordIDs()), make(map[uint32]uint32)
	for number := w.First(); number != w.Next(); number++ {
		row, origin, open := w.Row(number), l.origins.of(number), uint64(0)
		if origin.open {
			open = 1
		}
		if put(open, origin.author, uint64(len(row.Uses))); len(row.Uses) == 0 {
			continue
		}
		put(origin.id, uint64(row.Hour), uint64(len(row.Words)))
		for _, use := range row.Uses {
			if spellings[use>>1] == 0 {
				written, _ := w.Spelled(use)
				saved.Spellings = append(saved.Spellings, written)
				spellings[use>>1] = uint32(len(saved.Spellings))
			}
			put(uint64((spellings[use>>1]-1)<<1 | use&window.Adopted))
		}
		for _, word := range row.Words {
			if words[word] == 0 {
				saved.Words = append(saved.Words, w.Word(word).Text)
				words[word] = uint32(len(saved.Words))
			}
			put(uint64(words[word] - 1))
		}
	}
	return saved.encode()
}

// Restore returns the learner of a checkpoint, less the oldest posts if the window is smaller now.
func Restore(config Config, encoded []byte) (*Learner, error) {
	var saved checkpoint
	if err := saved.decode(encoded); err != nil {
		return nil, err
	}
	l := New(config)
	l.window.Skip(saved.First)
	l.origins = newOrigins(saved.First)
	if err := l.restoreRows(&saved); err != nil {
		return nil, err
	}
	if err := errors.Join(l.SetWeights(saved.Ranker), l.restoreTopics(saved.Topics)); err != nil {
		return nil, err
	}
	for l.window.Span() > l.config.Window {
		l.remove(l.window.First())
	}
	return l, nil
}

func (l *Learner) restoreRows(saved *checkpoint) error {
	loader := l.window.Load(len(saved.Rows)/usualRowBytes, len(saved.Words), len(saved.Spellings))
	wordIDs, uses := make([]uint32, len(saved.Words)), make([]window.Use, len(saved.Spellings))
	for i, word := range saved.Words {
		wordIDs[i] = l.window.HoldWord(word)
	}
	for i, spelling := range saved.Spellings {
		uses[i] = l.window.HoldTag(spelling)
	}
	var row window.Row
	for in := (rowReader{rest: saved.Rows}); len(in.rest) > 0; {
		entry := Entry{Open: in.next() == 1, Author: in.next()}
		row.Words, row.Uses = row.Words[:0], row.Uses[:0]
		if tags := in.next(); tags > 0 {
			entry.ID, entry.Hour = in.next(), uint32(in.next())
			words := in.next()
			for range min(tags, window.MaxRowTags) {
				use := in.next()
				row.Uses = append(row.Uses, in.lookUp(uses, use>>1)|window.Use(use)&window.Adopted)
			}
			for range min(words, window.MaxRowWords) {
				row.Words = append(row.Words, in.lookUp(wordIDs, in.next()))
			}
		}
		if in.failed || len(row.Uses) == 0 && l.window.Span() == 0 {
			return errBadRows
		}
		loader.Add(row.Words, row.Uses, entry.Hour)
		l.origins.push(&entry)
	}
	loader.Finish()
	for _, id := range wordIDs {
		l.window.ReleaseWord(id)
	}
	for _, use := range uses {
		l.window.ReleaseTag(use)
	}
	return nil
}

// A rowReader gives zeros once it has failed.
type rowReader struct {
	rest   []byte
	failed bool
}

func (r *rowReader) next() uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.failed = true
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

func (r *rowReader) lookUp(ids []uint32, index uint64) uint32 {
	if index >= uint64(len(ids)) {
		r.failed = true
		return 0
	}
	return ids[index]
}
