package hub

import (
	"fmt"
	"sync"

	"hashlight/shared/model"
)

// Cohorts is the number of groups that clients fall into, so that a share is a percentage.
const Cohorts = 100

// A Route says which epoch each client follows: Canary for the cohorts below Share, else Stable.
type Route struct {
	Stable, Canary uint64
	Share          int
}

// Epoch returns the epoch of a cohort.
func (r Route) Epoch(cohort int) uint64 {
	if cohort < r.Share {
		return r.Canary
	}
	return r.Stable
}

// A Channel serves one model, or two during a rollout.
type Channel struct {
	hub *Hub

	// mutex also guards each lane's state and tail.
	mutex sync.RWMutex
	lanes map[uint64]*lane // by epoch
	route Route
	// changed is closed and replaced when a lane moves on.
	changed chan struct{}
}

// Apply takes a delta and sends it on, or takes the snapshot that begins an epoch.
func (c *Channel) Apply(encoded []byte) error {
	delta, err := model.Decode(encoded)
	if err != nil {
		return err
	}
	if delta.IsSnapshot() {
		state := new(model.State)
		if _, err = state.Commit(delta); err == nil {
			c.Adopt(state)
		}
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	l := c.lanes[delta.To.Epoch]
	if l == nil {
		return fmt.Errorf("epoch %d: %w", delta.To.Epoch, model.ErrGap)
	}
	change, err := l.state.Commit(delta)
	if change.Delta != nil {
		c.send(l, encoded)
	}
	return err
}

// Adopt takes over a whole model. Clients that follow its epoch already get what they lack as a delta.
func (c *Channel) Adopt(state *model.State) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	epoch := state.Position().Epoch
	l := c.lanes[epoch]
	if l == nil {
		c.lanes[epoch] = &lane{hub: c.hub, state: state, tail: &frame{}, clients: map[*client]struct{}{}}
	} else if delta, isLater := state.Since(l.state.Position()); isLater {
		l.state = state
		c.send(l, delta)
	}
}

func (c *Channel) send(l *lane, delta []byte) {
	l.broadcast(newFrame(delta))
	close(c.changed)
	c.changed = make(chan struct{})
}

// Steer sets the route, forgets the epochs that it does not name, and sends each client whose epoch
// has changed a heartbeat of the new one, which makes it fetch a snapshot.
func (c *Channel) Steer(route Route) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	farewells := map[uint64]*frame{}
	for cohort := range Cohorts {
		epoch := route.Epoch(cohort)
		if c.lanes[epoch] == nil {
			return fmt.Errorf("epoch %d: %w", epoch, ErrNoModel)
		}
		if farewells[epoch] == nil {
			farewells[epoch] = c.lanes[epoch].heartbeat()
		}
	}
	c.route = route
	for epoch, l := range c.lanes {
		for _, client := range l.audience() {
			if wanted := route.Epoch(client.Cohort); wanted != epoch {
				client.dismiss(farewells[wanted])
			}
		}
		if farewells[epoch] == nil {
			delete(c.lanes, epoch)
		}
	}
	return nil
}

// Read lends out the model of a cohort. Deltas wait meanwhile.
func (c *Channel) Read(cohort int, read func(*model.State)) error {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	l := c.lane(cohort)
	if l == nil {
		return ErrNoModel
	}
	read(l.state)
	return nil
}

// Clients counts the open sockets by epoch.
func (c *Channel) Clients() map[uint64]int {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	counts := map[uint64]int{}
	for epoch, l := range c.lanes {
		counts[epoch] = len(l.audience())
	}
	return counts
}

func (c *Channel) lane(cohort int) *lane { return c.lanes[c.route.Epoch(cohort)] }
