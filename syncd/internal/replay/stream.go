package replay

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hashlight/shared/suggest"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
)

// A Stream speaks the JSON Lines protocol of `syncd stream`.
type Stream struct {
	Model  *Model
	Method suggest.Method
	// Open applies the rules for open streams to every post.
	Open bool
	// Problems gets a line for each request that is refused.
	Problems io.Writer
}

type request struct {
	Op     string    `json:"op"`
	Text   *string   `json:"text"`
	ID     name      `json:"id"`
	Author name      `json:"author"`
	Time   time.Time `json:"time"`
	N      int       `json:"n"`
}

// A name is a JSON string or number.
type name string

func (n *name) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	switch token.Kind() {
	case '"', '0':
		*n = name(token.String())
	case '{', '[', 't', 'f':
		return errors.New("want a string or a number")
	}
	return err
}

// A step is a line, decoded and made ready while the one before it is at work.
type step struct {
	request
	line  int
	entry learn.Entry
	err   error
}

// Run answers requests until the input ends. A bad line is reported and passed over, and makes Run end in
// an error; unless it is plainly a learn, it gets an answer too, so that no caller is left waiting.
func (s Stream) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	steps := make(chan []step, 16)
	go s.decode(ctx, in, steps)
	answers, refused := jsontext.NewEncoder(out, jsontext.AllowInvalidUTF8(true)), 0
	for {
		var batch []step
		select {
		case <-ctx.Done():
			return ctx.Err()
		case batch = <-steps:
		}
		if batch == nil && refused > 0 {
			return fmt.Errorf("lines refused: %d", refused)
		} else if batch == nil {
			return nil
		}
		for i := range batch {
			reply := s.take(&batch[i])
			if batch[i].err != nil {
				refused++
				fmt.Fprintf(s.Problems, "line %d: %v\n", batch[i].line, batch[i].err)
			}
			if batch[i].Op != "learn" {
				if err := json.MarshalEncode(answers, &reply); err != nil {
					return err
				}
			}
		}
	}
}

type answer struct {
	suggest.Result
	Error string `json:"error,omitempty"`
}

func (s Stream) take(step *step) (reply answer) {
	switch {
	case step.err != nil:
	case step.Op == "learn":
		s.Model.Learn(step.entry)
	default:
		request := suggest.Request{Text: *step.Text, N: step.N, Method: s.Method}
		reply.Result, step.err = s.Model.Suggest(request, learn.Key(string(step.Author)))
	}
	if step.err != nil {
		reply.Error = step.err.Error()
	}
	return reply
}

// decode batches learns, and hands on at once a line that awaits an answer.
func (s Stream) decode(ctx context.Context, in io.Reader, steps chan<- []step) {
	const batchSize = 128
	defer close(steps)
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 64<<10), source.MaxRecordBytes)
	var batch []step
	for number, more := 1, true; more; number++ {
		if more = lines.Scan(); more && len(bytes.TrimSpace(lines.Bytes())) > 0 {
			batch = append(batch, s.parse(number, bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))))
		} else if !more && lines.Err() != nil {
			batch = append(batch, step{line: number, err: fmt.Errorf("cannot read on (a line may have %d bytes): %w", source.MaxRecordBytes, lines.Err())})
		}
		if len(batch) == 0 || more && len(batch) < batchSize && batch[len(batch)-1].Op == "learn" {
			continue
		}
		select {
		case steps <- batch:
			batch = nil
		case <-ctx.Done():
			return
		}
	}
}

func (s Stream) parse(number int, line []byte) step {
	parsed := step{line: number}
	err := json.Unmarshal(line, &parsed.request, jsontext.AllowInvalidUTF8(true))
	switch {
	case err != nil:
		parsed.err = err
	case parsed.Op != "learn" && parsed.Op != "suggest":
		parsed.err = fmt.Errorf(`"op" is %q, and must be "learn" or "suggest"`, parsed.Op)
	case parsed.Text == nil:
		parsed.err = errors.New(`"text" is missing`)
	case len(*parsed.Text) > source.MaxTextBytes:
		parsed.err = fmt.Errorf("the text has %d bytes, and the limit is %d", len(*parsed.Text), source.MaxTextBytes)
	case parsed.Op == "learn":
		post := source.Post{ID: string(parsed.ID), Author: string(parsed.Author), Time: parsed.Time, Text: *parsed.Text}
		parsed.entry = learn.Prepare(source.Plain(post))
		parsed.entry.Open = s.Open
	}
	return parsed
}
