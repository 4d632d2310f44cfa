package source

import (
	"cmp"
	"context"
	"runtime"
)

// batchSize makes the cost of a goroutine and two channel operations small beside the work.
const batchSize = 256

// Prepare calls prepare, on all cores, for each post that read gives to its argument.
// It calls yield with the results in the posts' order, on the caller's goroutine.
func Prepare[T any](ctx context.Context, read func(func(Post) error) error, prepare func(Post) T, yield func(T) error) error {
	work := func(posts []Post) []T {
		results := make([]T, len(posts))
		for i, post := range posts {
			results[i] = prepare(post)
		}
		return results
	}
	return inOrder(ctx, read, Post.size, work, func(results []T) error {
		for _, result := range results {
			if err := yield(result); err != nil {
				return err
			}
		}
		return nil
	})
}

// inOrder runs produce on a goroutine of its own, works on batches of its items in parallel, and consumes the
// results in order. The items made before produce fails are consumed too.
func inOrder[In, Out any](
	ctx context.Context, produce func(emit func(In) error) error, size func(In) int,
	work func([]In) Out, consume func(Out) error,
) error {
	const maxBatchBytes = 256 << 10
	wanted, stop := context.WithCancel(ctx)
	defer stop()
	results := make(chan chan Out, runtime.GOMAXPROCS(0))
	var produceErr error
	go func() {
		defer close(results)
		batch, bytes := make([]In, 0, batchSize), 0
		flush := func() {
			result, items := make(chan Out, 1), batch
			batch, bytes = make([]In, 0, batchSize), 0
			select {
			case results <- result:
				go func() { result <- work(items) }()
			case <-wanted.Done():
			}
		}
		produceErr = produce(func(item In) error {
			batch, bytes = append(batch, item), bytes+size(item)
			if len(batch) < batchSize && bytes < maxBatchBytes {
				return nil
			}
			flush()
			return wanted.Err()
		})
		flush()
	}()

	// After an error this still waits for produce, so that the caller may close what it reads.
	// Only the end of ctx leaves it behind, as it may be blocked on a terminal.
	var consumeErr error
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case result, more := <-results:
			switch {
			case more && consumeErr == nil:
				if consumeErr = consume(<-result); consumeErr != nil {
					stop()
				}
			case more:
			case consumeErr != nil:
				return consumeErr
			default:
				return cmp.Or(ctx.Err(), produceErr)
			}
		}
	}
	return cmp.Or(consumeErr, ctx.Err())
}
