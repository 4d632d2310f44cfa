//go:build wasip1

// Wasm is the browser's module: the exports over one replica, and nothing else.
//
// A caller copies its bytes to input(size), calls an export, and reads as many bytes as that returns from
// output(). A negative length means that they are an error message.
package main

import (
	"encoding/json"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"unsafe"

	"hashlight/shared/model"
	"hashlight/shared/replica"
	"hashlight/shared/suggest"
)

var (
	device  = replica.New()
	in, out []byte
)

func main() {}

//go:wasmexport input
func input(size int32) unsafe.Pointer {
	// The collector's goroutines run only if an export yields. Otherwise a cycle may never end, and memory grows.
	runtime.Gosched()
	in = make([]byte, size)
	return unsafe.Pointer(unsafe.SliceData(in))
}

//go:wasmexport output
func output() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(out)) }

func reply(result []byte, err error) int32 {
	if in, out = nil, result; err != nil {
		out = []byte(err.Error())
		return -int32(len(out))
	}
	return int32(len(out))
}

// replyJSON costs no size: package msgp brings encoding/json's encoder anyway.
func replyJSON(value any) int32 { return reply(json.Marshal(value)) }

//go:wasmexport receive
func receive() int32 {
	// Nearly all that a snapshot allocates stays, so collecting meanwhile would only delay the first suggestion.
	const snapshotBytes = 256 << 10
	if len(in) > snapshotBytes {
		debug.SetGCPercent(-1)
	}
	defer paceCollector()
	if err := device.Receive(in); err != nil {
		return reply(nil, err)
	}
	return status()
}

// paceCollector leaves the same room for garbage at any size of model. A module never gives memory back, so
// Go's default would hold twice a large model, and would collect a small one every few hundred suggestions.
func paceCollector() {
	const garbageBytes, leastHeap, heapPerModelByte = 8 << 20, 4 << 20, 16
	debug.SetGCPercent(1 + 100*garbageBytes/(leastHeap+heapPerModelByte*device.State().Size()))
}

//go:wasmexport status
func status() int32 {
	state := device.State()
	_, tags := device.Window().Vocabulary()
	return replyJSON(map[string]any{
		"loaded": state.Position().Seq > 0, "epoch": strconv.FormatUint(state.Position().Epoch, 10), "seq": state.Position().Seq,
		"posts": device.Window().Len(), "tags": tags, "updated": state.Updated(),
		"starter": state.Value(model.Parts, model.StarterPart) != "",
	})
}

//go:wasmexport plan
func plan() int32 {
	step := device.Plan()
	return replyJSON(map[string]any{"fetch": step.Fetch, "query": step.Query, "waitMs": step.Wait.Milliseconds()})
}

//go:wasmexport snapshot
func snapshot() int32 {
	// Encoding needs all the room for garbage.
	runtime.GC()
	return reply(device.State().Snapshot(), nil)
}

// suggestTags takes the caret as a byte offset, or -1 for a finished text.
//
//go:wasmexport suggest
func suggestTags(n, method, caret, wideTags int32) int32 {
	draft := string(in)
	result, err := device.Suggest(suggest.Request{
		Text: draft, N: int(n), Method: suggest.Method(method),
		Typing: caret >= 0, Caret: int(caret), WideTags: wideTags != 0,
	})
	if err != nil {
		return reply(nil, err)
	}
	answer := map[string]any{"suggestions": result.Suggestions}
	if result.Completing {
		answer["completing"] = result.Prefix
	}
	if topic, found := device.Topic(draft); found {
		answer["topic"] = topic
	}
	return replyJSON(answer)
}

//go:wasmexport describe
func describe() int32 { return replyJSON(device.Describe(string(in))) }

//go:wasmexport remember
func remember() int32 {
	device.History.Remember(string(in))
	return reply(nil, nil)
}

//go:wasmexport accept
func accept() int32 {
	device.History.Accept(string(in))
	return reply(nil, nil)
}

//go:wasmexport dismiss
func dismiss() int32 {
	device.History.Dismiss(string(in))
	return reply(nil, nil)
}

//go:wasmexport mute
func mute() int32 {
	device.History.Mute(strings.Fields(string(in)))
	return reply(nil, nil)
}

//go:wasmexport exportHistory
func exportHistory() int32 { return reply(device.History.Export(), nil) }

// importHistory wipes the history if it is given no bytes.
//
//go:wasmexport importHistory
func importHistory() int32 {
	if len(in) == 0 {
		device.History.Reset(nil)
		return reply(nil, nil)
	}
	return reply(nil, device.History.Import(in))
}
