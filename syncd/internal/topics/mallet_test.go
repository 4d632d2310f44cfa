//go:build unix

package topics

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// timeMallet returns the seconds that MALLET samples until it reaches a likelihood, or gives up after the
// patience and returns that. Its loading is not counted. It prints every tenth sweep, so the time is interpolated.
func timeMallet(b *testing.B, lines []byte, k int, goal float64, patience time.Duration) float64 {
	if _, err := exec.LookPath("mallet"); err != nil {
		b.Skip("no mallet on the PATH: micromamba create -p DIR -c conda-forge mallet, and add DIR/bin")
	}
	posts := filepath.Join(b.TempDir(), "posts")
	if err := os.WriteFile(posts+".txt", lines, 0o600); err != nil {
		b.Fatal(err)
	}
	if said, err := exec.Command("mallet", "import-file", "--input", posts+".txt", "--output", posts, "--keep-sequence", "--preserve-case",
		"--token-regex", `\S+`, "--line-regex", "(.*)", "--name", "0", "--label", "0", "--data", "1").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, said)
	}
	ctx, stop := context.WithCancel(b.Context())
	train := exec.CommandContext(ctx, "mallet", "train-topics", "--input", posts, "--num-topics", fmt.Sprint(k), "--alpha", "10", "--beta", "0.01",
		"--num-threads", "2", "--optimize-interval", "0", "--show-topics-interval", "0", "--random-seed", "1")
	// mallet is a script, and Java its child.
	train.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	train.Cancel = func() error { return syscall.Kill(-train.Process.Pid, syscall.SIGKILL) }
	log, err := train.StderrPipe()
	if err == nil {
		err = train.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	defer func() {
		stop()
		_ = train.Wait() // It was killed.
	}()
	var began time.Time
	var sweep int
	var likelihood, before, secondsBefore float64
	for said := bufio.NewScanner(log); said.Scan(); {
		if strings.HasPrefix(said.Text(), "total tokens") {
			b.Log(said.Text())
			began = time.Now()
			defer time.AfterFunc(patience, stop).Stop()
		}
		if _, err := fmt.Sscanf(said.Text(), "<%d> LL/token: %g", &sweep, &likelihood); err != nil {
			continue
		}
		seconds := time.Since(began).Seconds()
		if likelihood >= goal {
			b.Logf("MALLET was at %.3f after %d sweeps", likelihood, sweep)
			return seconds - (seconds-secondsBefore)*(likelihood-goal)/(likelihood-before)
		}
		before, secondsBefore = likelihood, seconds
	}
	if ctx.Err() == nil {
		b.Fatal("MALLET ended by itself, at ", likelihood)
	}
	b.Logf("MALLET was stopped, at %.3f after %d sweeps: its time is a lower bound", likelihood, sweep)
	return patience.Seconds()
}
