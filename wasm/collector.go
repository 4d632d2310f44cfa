//go:build wasip1

package main

import (
	"runtime"
	"runtime/debug"
	"time"
)

var (
	// isPaced is cleared when the model changes.
	isPaced    bool
	restsUntil time.Time
)

// restCollector is for a snapshot. Nearly all that it allocates stays, so collecting would only delay the first suggestion.
func restCollector() {
	debug.SetGCPercent(-1)
	restsUntil = time.Now().Add(time.Second)
}

// tendCollector leaves the same room for garbage at any size of model. A module never gives memory back, so
// Go's default would hold twice a large model, and would collect a small one every few hundred suggestions.
func tendCollector() {
	const garbageBytes, leastHeap, heapPerModelByte = 8 << 20, 4 << 20, 16
	if !isPaced && time.Now().After(restsUntil) {
		debug.SetGCPercent(1 + 100*garbageBytes/(leastHeap+heapPerModelByte*device.State().Size()))
		isPaced = true
	}
	// The collector's goroutines run only if an export yields. Otherwise a cycle may never end, and memory grows.
	runtime.Gosched()
}
