package store

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
)

// gatherTime is how long Gather waits for a cluster's answers.
const gatherTime = 250 * time.Millisecond

// ErrNobody means that no process answers at an address.
var ErrNobody = errors.New("no process answers")

func askSubject(address string) string { return "hashlight.ask." + address }

// Answer calls answer, in a goroutine of its own, for each question sent to the address until ctx ends.
func (s *Store) Answer(ctx context.Context, address string, answer func(question []byte) []byte) error {
	return s.answer(ctx, address, "", answer)
}

// AnswerInTurn is Answer, but each question goes to only one of the processes at the address.
func (s *Store) AnswerInTurn(ctx context.Context, address string, answer func(question []byte) []byte) error {
	return s.answer(ctx, address, "hashlight", answer)
}

func (s *Store) answer(ctx context.Context, address, queue string, answer func(question []byte) []byte) error {
	subscription, err := s.conn.QueueSubscribe(askSubject(address), queue, func(question *nats.Msg) {
		go func() { _ = question.Respond(answer(question.Data)) }() // The asker times out.
	})
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = subscription.Unsubscribe() })
	return nil
}

// Ask returns the first answer to a question. Nothing is stored, and nothing is sent twice.
func (s *Store) Ask(ctx context.Context, address string, question []byte) ([]byte, error) {
	answer, err := s.conn.RequestWithContext(ctx, askSubject(address), question)
	if errors.Is(err, nats.ErrNoResponders) {
		return nil, ErrNobody
	}
	if err != nil {
		return nil, errors.Join(ErrUnavailable, err)
	}
	return answer.Data, nil
}

// Gather returns the answers of all the processes at an address that answer promptly.
func (s *Store) Gather(ctx context.Context, address string) ([][]byte, error) {
	if s.embedded != nil {
		answer, err := s.Ask(ctx, address, nil)
		return [][]byte{answer}, err
	}
	inbox, err := s.conn.SubscribeSync(s.conn.NewInbox())
	if err != nil {
		return nil, err
	}
	defer func() { _ = inbox.Unsubscribe() }()
	if err := s.conn.PublishRequest(askSubject(address), inbox.Subject, nil); err != nil {
		return nil, errors.Join(ErrUnavailable, err)
	}
	ctx, cancel := context.WithTimeout(ctx, gatherTime)
	defer cancel()
	var answers [][]byte
	for {
		answer, err := inbox.NextMsgWithContext(ctx)
		if err != nil {
			return answers, nil //nolint:nilerr // The time is up.
		}
		answers = append(answers, answer.Data)
	}
}
