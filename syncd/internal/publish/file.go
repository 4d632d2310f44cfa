package publish

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"hashlight/shared/model"
)

// Decompress returns the snapshot in a model file. It also takes one that a download has unpacked already.
func Decompress(file io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(file, model.MaxFrameBytes+1))
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if !bytes.HasPrefix(content, []byte{0x1f, 0x8b}) {
		return content, nil
	}
	if err == nil {
		content, err = io.ReadAll(io.LimitReader(unzipped, model.MaxFrameBytes+1))
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("the model is %w", model.ErrCutOff)
	case err != nil:
		return nil, fmt.Errorf("the model is %w (%w)", model.ErrChecksum, err)
	}
	return content, nil
}
