package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

var auditConfig = jetstream.StreamConfig{
	Name:              "hashlight_audit",
	Subjects:          []string{"hashlight.audit.*"},
	MaxMsgs:           100_000,
	MaxMsgsPerSubject: 1,
}

// An Action is an entry in the audit log.
type Action struct {
	Time    time.Time `json:"time"`
	From    string    `json:"from"`
	Channel string    `json:"channel,omitempty"`
	Name    string    `json:"action"`
	Outcome string    `json:"outcome"`
	Failed  bool      `json:"failed,omitzero"`
}

// Audit logs an action before it is done and its outcome afterwards, in place of the first entry,
// so that not even a crash leaves an action unlogged.
func (s *Store) Audit(ctx context.Context, action Action, do func() (outcome string, err error)) error {
	subject := "hashlight.audit." + rand.Text()
	record := func() error {
		entry, err := json.Marshal(action)
		if err != nil {
			return err
		}
		return persist(context.WithoutCancel(ctx), func(ctx context.Context) error {
			_, err := s.js.Publish(ctx, subject, entry)
			return err
		})
	}
	action.Time, action.Outcome = time.Now().UTC(), "begun"
	if err := record(); err != nil {
		return err
	}
	outcome, err := do()
	if action.Outcome = outcome; err != nil {
		action.Outcome, action.Failed = err.Error(), true
	}
	// The action stands even if its outcome cannot be written, and its first entry is there.
	_ = record()
	return err
}

// Actions returns the audit log's newest entries, the newest first.
func (s *Store) Actions(ctx context.Context, limit int) ([]Action, error) {
	info, err := (&tape{store: s, name: auditConfig.Name}).info(ctx)
	if err != nil {
		return nil, err
	}
	actions := []Action{}
	for seq := info.State.LastSeq; seq >= max(info.State.FirstSeq, 1) && len(actions) < limit; seq-- {
		err := persist(ctx, func(ctx context.Context) error {
			message, err := s.audit.GetMsg(ctx, seq)
			if err != nil {
				return err
			}
			actions = append(actions, Action{})
			return json.Unmarshal(message.Data, &actions[len(actions)-1])
		})
		if err != nil && !errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil, err
		}
	}
	return actions, nil
}
