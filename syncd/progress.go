package main

import (
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
)

// A bar shows progress and the time left on stderr, if that is a terminal. A bar that cannot be drawn is
// no reason to stop, so its errors are dropped.
type bar struct{ drawn *progressbar.ProgressBar }

func newBar(cmd *cobra.Command, doing string, steps int) bar {
	return bar{progressbar.NewOptions(max(steps, 1),
		progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetVisibility(isTerminal(cmd.ErrOrStderr())),
		progressbar.OptionSetDescription(doing), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())}
}

func (b bar) advance(steps int) { _ = b.drawn.Add(steps) }

func (b bar) finish() { _ = b.drawn.Finish() }
