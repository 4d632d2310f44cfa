package publish

import (
	"bytes"

	"github.com/klauspost/compress/gzip"

	"hashlight/shared/model"
)

// Compress gzips a snapshot, as it is downloaded and as a model file holds it.
func Compress(snapshot []byte) []byte {
	var compressed bytes.Buffer
	// The default level gives up on the rows, and makes a model a tenth larger.
	const level = 7
	// The level is valid, and a bytes.Buffer takes every write.
	writer, _ := gzip.NewWriterLevel(&compressed, level)
	_, _ = writer.Write(snapshot)
	_ = writer.Close()
	return compressed.Bytes()
}

// A sizeLimit turns the limit on the gzipped model into one on its raw size, by a measured ratio.
type sizeLimit struct {
	gzipBytes int
	ratio     float64
	// unmeasured is how many raw bytes were added since the ratio was measured.
	unmeasured int
}

// sizeMargin is the share of the limit that is left free, so that the ratio need not be measured at every delta.
const sizeMargin = 0.02

func newSizeLimit(gzipBytes int) sizeLimit {
	const usualRatio = 0.7
	return sizeLimit{gzipBytes: gzipBytes, ratio: usualRatio}
}

func (s *sizeLimit) rawBytes() int { return int(float64(s.gzipBytes) * (1 - sizeMargin) / s.ratio) }

// isDoubtful reports whether the limit could be passed, if nothing new compressed at all.
func (s *sizeLimit) isDoubtful(rawBytes int) bool {
	// Over a few of gzip's blocks the ratio jumps by more than the margin, and measuring it costs little.
	const steadyBytes = 200_000
	if s.gzipBytes < steadyBytes {
		return rawBytes > s.gzipBytes
	}
	return float64(rawBytes)*s.ratio+float64(s.unmeasured)*(1-s.ratio) > float64(s.gzipBytes)*(1-sizeMargin/4)
}

// trim lets the oldest rows go until the model is within its limit, after a delta that added to it.
func (p *Publisher) trim(added *model.Delta) {
	p.size.unmeasured += 1 + len(added.Removed)
	for _, row := range added.Rows {
		p.size.unmeasured += row.Size()
	}
	for _, entries := range added.Entries {
		for _, entry := range entries {
			p.size.unmeasured += model.EntrySize(entry.Value)
		}
	}
	p.trimToRawLimit()
	for p.size.unmeasured > 0 && p.size.isDoubtful(p.state.Size()) {
		p.size.ratio, p.size.unmeasured = float64(len(Compress(p.state.Snapshot())))/float64(p.state.Size()+1), 0
		// What is left after a large cut may compress differently.
		if before := p.state.Size(); p.trimToRawLimit() {
			p.size.unmeasured = before - p.state.Size()
		}
	}
}

func (p *Publisher) trimToRawLimit() (trimmed bool) {
	for p.state.Size() > p.size.rawBytes() && p.state.FirstRow() < p.state.NextRow() {
		delta := p.nextDelta()
		// Words and tags leave with their rows, so a large excess is cut in halves.
		excess := p.state.Size() - p.size.rawBytes()
		p.evict(delta, max(excess/2, min(excess, p.size.gzipBytes/200)))
		p.commit(delta)
		trimmed = true
	}
	return trimmed
}
