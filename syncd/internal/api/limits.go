package api

import (
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"

	"golang.org/x/time/rate"
)

const (
	// burstSeconds lets an address use this many seconds of its rate at once, as a page does when it loads.
	burstSeconds = 10
	// rememberedAddresses bounds a limiter's memory.
	rememberedAddresses = 50_000
)

// clientAddress stands for one client. With IPv6 that is a /64 network, since a host may use all of one.
func (s *Server) clientAddress(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // The server wrote it.
	address := peer.Addr()
	if hops := strings.Join(r.Header.Values("X-Forwarded-For"), ","); s.options.BehindProxy {
		// The proxy wrote the last entry, and the client may have made up the others.
		if last, err := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:])); err == nil {
			address = last
		}
	}
	if address = address.Unmap(); address.Is6() && !address.IsLoopback() {
		return netip.PrefixFrom(address.WithZone(""), 64).Masked().Addr()
	}
	return address
}

// A limiter keeps a token bucket for each of the addresses that it saw lately.
type limiter struct {
	rate float64

	mutex         sync.Mutex
	recent, older map[netip.Addr]*rate.Limiter
}

func newLimiter(perSecond float64) *limiter {
	return &limiter{rate: perSecond, recent: map[netip.Addr]*rate.Limiter{}}
}

func (l *limiter) allow(address netip.Addr) bool {
	if l.rate == 0 {
		return true
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	bucket := l.recent[address]
	if bucket == nil {
		if bucket = l.older[address]; bucket == nil {
			bucket = rate.NewLimiter(rate.Limit(l.rate), max(1, int(l.rate*burstSeconds)))
		}
		if len(l.recent) == rememberedAddresses {
			l.recent, l.older = map[netip.Addr]*rate.Limiter{}, l.recent
		}
		l.recent[address] = bucket
	}
	return bucket.Allow()
}

// connections are those that are open and no WebSockets, which are the hub's to count.
type connections struct {
	most int

	mutex  sync.Mutex
	states map[net.Conn]http.ConnState
}

// track closes a connection that comes while too many are open.
func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case state == http.StateHijacked || state == http.StateClosed:
		delete(c.states, conn)
	case state == http.StateNew && len(c.states) >= c.most:
		conn.Close()
	default:
		c.states[conn] = state
	}
}

// closeUnused closes those that browsers open in advance, for which Shutdown would wait five seconds.
func (c *connections) closeUnused() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for conn, state := range c.states {
		if state == http.StateNew {
			conn.Close()
		}
	}
}
