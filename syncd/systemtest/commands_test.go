//go:build unix

package systemtest

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hashlight/syncd/internal/servertest"
)

// run runs syncd to its end, and fails the test unless it exits with a code and prints a text.
func run(tb testing.TB, env []string, code int, printed string, args ...string) {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, syncd(), args...)
	cmd.Env = append([]string{"HOME=" + tb.TempDir()}, env...)
	if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code || !strings.Contains(string(output), printed) {
		tb.Fatalf("syncd %v: want exit code %d and %q, got %v: %s", args, code, printed, cmd.ProcessState, output)
	}
}

func write(tb testing.TB, name, content string) string {
	path := filepath.Join(tb.TempDir(), name)
	check(tb, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestAnAdminsDay(t *testing.T) {
	t.Parallel()
	s := newServer(t, write(t, "posts.txt", strings.Repeat("The ferry leaves at dawn #Harbour\n", 3)))
	s.env = nil
	s.start()
	s.awaitReady()
	admin := func(code int, printed string, args ...string) {
		t.Helper()
		run(t, nil, code, printed, append(args, "--server", s.URL, "--data", s.data)...)
	}
	comets := write(t, "comets.model", servertest.Train(servertest.Thrice("Comets return in winter #NightSky")))
	saved := filepath.Join(t.TempDir(), "backup.zip")
	admin(0, "learned to 0 clients: 3 posts", "status")
	admin(0, "as v1 to 10% of clients", "push", comets, "--share", "10")
	admin(0, "v1 goes to 100%", "rollout", "100")
	admin(0, "merged #harbor into #Harbour", "block", "harbor", "--into", "Harbour")
	admin(0, "wrote", "backup", saved)
	admin(0, "from v1 to learned", "rollback")
	admin(1, "no earlier version", "rollback")
	admin(0, "allowed #harbor again", "block", "--undo", "#harbor")
	admin(1, "not a whole Hashlight backup", "restore", comets)
	admin(1, "wrong kind of file", "push", saved)
	admin(0, "default has 3 posts", "restore", saved)
	admin(0, "#harbor is merged into #Harbour", "block")
	admin(0, "push (failed)", "audit")
	admin(1, "no such channel", "status", "--channel", "absent")
	run(t, tokens, 1, "the token is wrong: it came from HASHLIGHT_ADMIN_TOKEN", "status", "--server", s.URL)
	run(t, nil, 1, "no admin token", "status", "--server", s.URL)
	run(t, nil, 1, "another syncd is using", "serve", "--listen", "127.0.0.1:0", "--data", s.data)

	servertest.Equal(t, "exit code", s.end(syscall.SIGTERM), 0)
	admin(1, "no answer from", "status")
	s.start()
	s.awaitReady()
	admin(0, "3 posts, 3 words, 1 tags", "status")
	for _, path := range []string{filepath.Join(s.data, "admin-token"), filepath.Join(s.data, "ingest-token"), saved} {
		info, err := os.Stat(path)
		check(t, err)
		servertest.Equal(t, "mode of "+path, info.Mode().Perm(), 0o600)
		if secret, _ := os.ReadFile(path); strings.Contains(s.output(), strings.TrimSpace(string(secret))) {
			t.Errorf("%s is in the log", path)
		}
	}
}

func TestServeRefusesWhatIsUnsafeOrMakesNoSense(t *testing.T) {
	t.Parallel()
	posts := write(t, "posts.txt", "#Secret")
	for _, c := range []struct {
		env, args []string
		printed   string
	}{
		{nil, []string{posts, "--behind-proxy"}, "--public"},
		{nil, []string{posts, "--host", "tags.example"}, "--public"},
		{[]string{"HASHLIGHT_ADMIN_TOKEN=short"}, []string{"--behind-proxy"}, "at least 16"},
		{[]string{"HASHLIGHT_READ_TOKEN=a/b"}, nil, "only letters"},
		{[]string{"HASHLIGHT_READ_TOKEN=same", "HASHLIGHT_ADMIN_TOKEN=same"}, nil, "must differ"},
		{nil, []string{"--role", "edge"}, "needs --nats"},
		{nil, []string{"--allow-origin", "example.com"}, "like https://example.com"},
		{nil, []string{"--channel", "No Such", posts}, "small letters"},
		{nil, []string{write(t, "plain.txt", "no tags here")}, "no post has a hashtag"},
		{nil, []string{filepath.Join(t.TempDir(), "absent.jsonl")}, "no such file"},
	} {
		run(t, c.env, 1, c.printed, append([]string{"serve", "--listen", "127.0.0.1:0", "--data", t.TempDir()}, c.args...)...)
	}
}

func TestTLSAndADrainingStop(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	check(t, err)
	asPEM := func(kind string, content []byte) string {
		return write(t, "file.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})))
	}
	s := newServer(t, "--tls-cert", asPEM("CERTIFICATE", lender.Certificate().Raw), "--tls-key", asPEM("PRIVATE KEY", key), "--drain", "2s")
	s.start()
	status := func(path string) int {
		response, err := lender.Client().Get(strings.Replace(s.URL, "http", "https", 1) + path)
		if err != nil {
			return 0
		}
		response.Body.Close()
		return response.StatusCode
	}
	servertest.Eventually(t, func() error { return servertest.Want("readiness", status("/readyz"), http.StatusOK) })
	s.signal(syscall.SIGTERM)
	servertest.Eventually(t, func() error { return servertest.Want("readiness", status("/readyz"), http.StatusServiceUnavailable) })
	servertest.Equal(t, "a snapshot while draining", status("/v1/snapshot"), http.StatusOK)
	check(t, s.cmd.Wait())
}
