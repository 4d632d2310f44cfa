package model

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

//go:generate go tool msgp -file $GOFILE -unexported -io=false -tests=false
//msgp:tuple body
//msgp:ignore Format

// The ways in which stored or received bytes are refused.
var (
	ErrWrongFile = errors.New("wrong kind of file")
	ErrVersion   = errors.New("unknown format version")
	ErrCutOff    = errors.New("cut off")
	ErrChecksum  = errors.New("corrupted: the checksum is wrong")
	ErrMalformed = errors.New("malformed")
)

// A Format frames a body as: magic, version byte, varint length, body, CRC-32 of all that came before.
type Format struct {
	Name    string
	Magic   string
	Version byte
}

var modelFormat = Format{Name: "model", Magic: "HLM", Version: 1}

// body is a Delta with its lists packed, so that msgp itself has no length to trust.
type body struct {
	Epoch, Seq, Steps uint64
	Updated           int64
	FirstRow          uint64
	RowsFrom          uint64
	Removed           []byte
	RowShapes         []byte
	RowWords          []byte
	RowTags           []byte
	Words, Tags       []byte
	WordTopics, Parts []byte
}

func (b *body) tables() [tableCount]*[]byte {
	return [...]*[]byte{Words: &b.Words, Tags: &b.Tags, WordTopics: &b.WordTopics, Parts: &b.Parts}
}

// Seal frames a body.
func (f Format) Seal(body []byte) []byte {
	frame := make([]byte, 0, len(f.Magic)+1+binary.MaxVarintLen64+len(body)+crc32.Size)
	frame = append(append(frame, f.Magic...), f.Version)
	frame = append(binary.AppendUvarint(frame, uint64(len(body))), body...)
	return binary.LittleEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
}

// Open checks a frame and returns its body.
func (f Format) Open(frame []byte) ([]byte, error) {
	magic := min(len(frame), len(f.Magic))
	if string(frame[:magic]) != f.Magic[:magic] {
		return nil, fmt.Errorf("%w: this is not a Hashlight %s", ErrWrongFile, f.Name)
	}
	if len(frame) == magic {
		return nil, fmt.Errorf("the %s is %w", f.Name, ErrCutOff)
	}
	if version := frame[magic]; version != f.Version {
		return nil, fmt.Errorf("the %s has %w %d, and this release reads %d: upgrade Hashlight", f.Name, ErrVersion, version, f.Version)
	}
	length, size := binary.Uvarint(frame[magic+1:])
	start, end := magic+1+size, len(frame)-crc32.Size
	if size <= 0 || end < start || length > uint64(end-start) {
		return nil, fmt.Errorf("the %s is %w", f.Name, ErrCutOff)
	}
	if crc32.ChecksumIEEE(frame[:end]) != binary.LittleEndian.Uint32(frame[end:]) {
		return nil, fmt.Errorf("the %s is %w", f.Name, ErrChecksum)
	}
	return frame[start:end], nil
}

func malformed(what string) error { return fmt.Errorf("the model is %w: %s", ErrMalformed, what) }
