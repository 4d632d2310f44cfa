package channel

import (
	"context"
	"sync"
)

// progress is a number that only rises, and can be waited for.
type progress struct {
	mutex sync.Mutex
	value uint64
	moved chan struct{}
}

func (p *progress) get() uint64 {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.value
}

func (p *progress) set(value uint64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.value = value; p.moved != nil {
		close(p.moved)
		p.moved = nil
	}
}

func (p *progress) await(ctx context.Context, value uint64) error {
	for {
		p.mutex.Lock()
		if p.moved == nil {
			p.moved = make(chan struct{})
		}
		reached, moved := p.value >= value, p.moved
		p.mutex.Unlock()
		if reached {
			return nil
		}
		select {
		case <-moved:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
