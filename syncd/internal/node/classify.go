package node

import (
	"context"
	"time"

	"hashlight/syncd/internal/census"
)

const (
	classifyAddress = "classify"
	// classifyTime is how long a learner waits for a worker before it does the job itself.
	classifyTime = 2 * time.Second
)

// shareClassifying spreads the classifying of all channels over a cluster's workers.
func (n *Node) shareClassifying() error {
	if n.config.Store.URL == "" {
		return nil
	}
	n.config.Channel.Census.Send = func(ctx context.Context, job []byte) ([]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, classifyTime)
		defer cancel()
		return n.Store.Ask(ctx, classifyAddress, job)
	}
	if !n.Has(Worker) {
		return nil
	}
	return n.Store.AnswerInTurn(n.sources.ctx, classifyAddress, new(census.Worker).Work)
}
