//go:build unix

package systemtest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"hashlight/syncd/internal/api"
	"hashlight/syncd/internal/servertest"
)

var (
	binaries   string
	syncd      = program("hashlight/syncd")
	natsServer = program("github.com/nats-io/nats-server/v2")
)

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "hashlight-systemtest-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	m.Run()
}

// program builds a package once, as the Makefile does, so that the two share their compiled parts.
func program(name string) func() string {
	return sync.OnceValue(func() string {
		binary := filepath.Join(binaries, path.Base(name))
		build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, name)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			panic(fmt.Sprintf("building %s: %v\n%s", name, err, output))
		}
		return binary
	})
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

var portsGiven sync.Map

func freeAddress(tb testing.TB) string {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(tb, err)
		listener.Close()
		if _, given := portsGiven.LoadOrStore(listener.Addr().String(), true); !given {
			return listener.Addr().String()
		}
	}
}

// A process can be started again with the same arguments. Its output is shown if the test fails.
type process struct {
	tb        testing.TB
	args, env []string
	log       *os.File
	cmd       *exec.Cmd
}

func newProcess(tb testing.TB, args ...string) *process {
	log, err := os.Create(filepath.Join(tb.TempDir(), "log"))
	check(tb, err)
	p := &process{tb: tb, args: args, log: log}
	tb.Cleanup(func() {
		p.end(syscall.SIGKILL)
		log.Close()
		if output := p.output(); tb.Failed() {
			tb.Logf("%v:\n%s", args[1:], output[max(0, len(output)-3000):])
		}
	})
	return p
}

func (p *process) start() {
	p.cmd = exec.Command(p.args[0], p.args[1:]...)
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append([]string{"HOME=" + p.tb.TempDir()}, p.env...), p.log, p.log
	check(p.tb, p.cmd.Start())
}

func (p *process) signal(signal syscall.Signal) { check(p.tb, p.cmd.Process.Signal(signal)) }

// end returns the exit code, which is -1 after a kill.
func (p *process) end(signal syscall.Signal) int {
	if p.cmd.ProcessState == nil {
		p.signal(signal)
		_ = p.cmd.Wait()
	}
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) output() string {
	output, _ := os.ReadFile(p.log.Name())
	return string(output)
}

// A server is a `syncd serve`.
type server struct {
	*process
	servertest.Server
	data string
}

var tokens = []string{"HASHLIGHT_ADMIN_TOKEN=" + servertest.AdminToken, "HASHLIGHT_INGEST_TOKEN=" + servertest.IngestToken}

func newServer(tb testing.TB, args ...string) *server {
	address, data := freeAddress(tb), tb.TempDir()
	p := newProcess(tb, append([]string{syncd(), "serve", "--listen", address, "--data", data}, args...)...)
	p.env = tokens
	return &server{p, servertest.Server{TB: tb, URL: "http://" + address}, data}
}

func serve(tb testing.TB, args ...string) *server {
	s := newServer(tb, args...)
	s.start()
	s.awaitReady()
	return s
}

func (s *server) awaitReady() {
	s.Helper()
	servertest.Eventually(s.TB, func() error {
		answer, _ := s.Try("GET /readyz", "")
		return servertest.Want("readiness", answer.Status, http.StatusOK)
	})
}

func (s *server) status() api.Status {
	s.Helper()
	return servertest.Ask[api.Status](s.Server, "GET /v1/admin/status", "")
}

// tryAdmin reports whether a request succeeded.
func (s *server) tryAdmin(line, body string) bool {
	answer, err := s.Try(line, body, servertest.Bearer(servertest.AdminToken)...)
	return err == nil && answer.Status == http.StatusOK
}
