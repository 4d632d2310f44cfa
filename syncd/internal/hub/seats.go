package hub

import (
	"net/netip"
	"sync"
)

// seats counts the open sockets against their limits.
type seats struct {
	limits Options

	mutex     sync.Mutex
	taken     int
	byAddress map[netip.Addr]int
}

func (s *seats) take(address netip.Addr) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case s.taken >= s.limits.MaxClients:
		return ErrCrowded
	case s.limits.MaxPerAddress > 0 && s.byAddress[address] >= s.limits.MaxPerAddress:
		return ErrGreedy
	}
	s.taken++
	s.byAddress[address]++
	return nil
}

func (s *seats) free(address netip.Addr) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.taken--
	if s.byAddress[address]--; s.byAddress[address] == 0 {
		delete(s.byAddress, address)
	}
}

func (s *seats) count() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.taken
}
