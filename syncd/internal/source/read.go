package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Options say how to read input. The zero value reads all the usual files.
type Options struct {
	// Format is told from the content if it is empty.
	Format Format
	// Columns names the columns or JSON members that do not have a usual name.
	Columns Columns
	// DateOrder settles dates such as 01/02/2024, which are otherwise an error.
	DateOrder DateOrder
	// Encoding is that of text with no byte-order mark, by its WHATWG name. It defaults to UTF-8.
	Encoding string
	// MaxUnpacked, unless zero, refuses an input of more bytes than this, before or after unpacking.
	MaxUnpacked int64
	// Stdin defaults to os.Stdin.
	Stdin io.Reader
	// Progress is called between posts with the bytes read so far. The total is zero if it is not known.
	Progress func(done, total int64)
}

// Read calls yield with each public post of the files and folders, in order and on the caller's goroutine.
// It holds only archives in memory, to put them oldest first.
//
// A bad line is counted in the summary and passed over. A path that cannot be read to its end, or that has
// no posts (ErrNoPosts), is an error, returned once the other paths are read. An error from yield is
// returned at once, as it is.
func Read(ctx context.Context, paths []string, options Options, yield func(Post) error) (Summary, error) {
	r, err := newReading(ctx, options, yield)
	if err != nil {
		return Summary{}, err
	}
	inputs := make([]input, len(paths))
	for i, path := range paths {
		if inputs[i], err = r.inputAt(path); err != nil {
			return Summary{}, err
		}
	}
	return r.readAll(inputs)
}

// ReadFrom is Read for one stream. The name is for messages, and its extension is a hint of the format.
func ReadFrom(ctx context.Context, name string, in io.Reader, options Options, yield func(Post) error) (Summary, error) {
	r, err := newReading(ctx, options, yield)
	if err != nil {
		return Summary{}, err
	}
	return r.readAll([]input{{name, unknownSize, func() error { return r.readPacked(name, in) }}})
}

// A reading is the state of one call of Read.
type reading struct {
	ctx     context.Context
	options Options
	decoder *recordDecoder
	yield   func(Post) error
	stopped error // what yield returned

	summary  Summary
	seen     Repeats
	backlog  backlog
	archive  *archive        // collects the posts while an archive is read
	xFolders map[string]bool // the X archives that were read for one of their files

	meter       *meter // of the current input
	done, total int64  // in bytes; done leaves out the current input
}

// An input is one of the things that the caller named.
type input struct {
	name string
	size int64 // unknownSize for a stream
	read func() error
}

const unknownSize = -1

func newReading(ctx context.Context, options Options, yield func(Post) error) (*reading, error) {
	decoder, err := newRecordDecoder(options)
	if err != nil {
		return nil, err
	}
	if options.Stdin == nil {
		options.Stdin = os.Stdin
	}
	return &reading{
		ctx: ctx, options: options, decoder: decoder, yield: yield,
		seen: Repeats{Span: rememberedIDs}, xFolders: map[string]bool{},
	}, nil
}

// readStdin goes through a pipe, since a read from a terminal or an idle program cannot be interrupted.
func (r *reading) readStdin() error {
	in, out := io.Pipe()
	defer in.Close()
	defer context.AfterFunc(r.ctx, func() { out.CloseWithError(r.ctx.Err()) })()
	go func() {
		_, err := io.Copy(out, r.options.Stdin)
		out.CloseWithError(err)
	}()
	return r.readPacked("stdin", in)
}

func (r *reading) inputAt(path string) (input, error) {
	if path == Stdin {
		return input{"stdin", unknownSize, r.readStdin}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return input{}, err
	}
	if info.IsDir() {
		return r.folderInput(path)
	}
	parent := r.diskFolder(filepath.Dir(path))
	read := func() error { return parent.read(filepath.Base(path), r.readPacked) }
	switch {
	case !info.Mode().IsRegular():
		return input{path, unknownSize, read}, nil
	case xTweetsFile.MatchString(info.Name()):
		read = func() error {
			if r.xFolders[parent.name] {
				return errAlreadyRead
			}
			r.xFolders[parent.name] = true
			return r.readXArchive(parent, ".")
		}
	}
	return input{path, info.Size(), read}, nil
}

var errAlreadyRead = errors.New("read with the rest of its archive")

func (r *reading) readAll(inputs []input) (Summary, error) {
	for _, in := range inputs {
		if in.size == unknownSize {
			r.total = 0
			break
		}
		r.total += in.size
	}
	var failures []error
	for _, in := range inputs {
		failures = append(failures, r.readInput(in))
		if err := r.interruption(); err != nil {
			return r.summary, err
		}
	}
	return r.summary, errors.Join(failures...)
}

func (r *reading) readInput(in input) error {
	before := r.summary.clone()
	r.meter = &meter{limit: r.options.MaxUnpacked}
	err := in.read()
	if r.interruption() == nil {
		err = errors.Join(err, r.backlog.release(0, r.deliver, r.summary.skip))
	}
	r.done += max(in.size, r.meter.packed.Load())
	r.meter = &meter{}
	r.reportProgress()
	if errors.Is(err, errAlreadyRead) {
		return nil
	}
	if gained := r.summary.since(before); err == nil && gained.Posts == 0 && gained.Skipped[Repeat] == 0 {
		return gained.whyNoPosts(in.name)
	}
	return err
}

// interruption is an error that ends the whole reading, and not just one file.
func (r *reading) interruption() error {
	if r.stopped != nil {
		return r.stopped
	}
	return r.ctx.Err()
}

func (r *reading) reportProgress() {
	if r.options.Progress == nil {
		return
	}
	done := r.done + r.meter.packed.Load()
	if r.total > 0 {
		done = min(done, r.total)
	}
	r.options.Progress(done, r.total)
}

// take acts on one decoded record of the named file.
func (r *reading) take(name string, o outcome) error {
	if o.err != nil {
		return r.reject(fmt.Sprintf("%s:%d", name, o.line), o.err)
	}
	switch {
	case r.archive != nil:
		return r.archive.add(o.Post)
	case o.captured || !r.backlog.empty():
		r.backlog.add(o.Event, r.summary.skip)
		return r.backlog.release(maxBacklogBytes, r.deliver, r.summary.skip)
	}
	return r.deliver(o.Post)
}

func (r *reading) reject(place string, err error) error {
	if _, fatal := errors.AsType[fileError](err); fatal {
		return placedError{place, err}
	}
	reason, known := errors.AsType[Reason](err)
	if !known {
		reason = Malformed
	}
	r.summary.skip(reason)
	if reason == Malformed || reason == TooLong {
		r.summary.report(place, err)
	}
	return nil
}

func (r *reading) deliver(post Post) error {
	if post.ID != "" && !r.seen.Add(post.ID) {
		r.summary.skip(Repeat)
		return nil
	}
	r.summary.Posts++
	r.stopped = r.yield(post)
	return r.stopped
}
