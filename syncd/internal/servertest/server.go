// Package servertest talks to a running server as its users do, for tests and benchmarks.
package servertest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The tokens that test servers are given.
const (
	AdminToken  = "the-admin-token-of-the-tests"
	IngestToken = "the-ingest-token-of-the-tests"
	ReadToken   = "the-read-token-of-the-tests"
)

// patience is generous, as tests share their machine.
const patience = 60 * time.Second

// A Server is the address of one.
type Server struct {
	testing.TB
	URL string
}

// An Answer is a whole response.
type Answer struct {
	Status int
	Header http.Header
	Body   string
}

// Try sends a request, given as "METHOD /path", with headers as names and values in turn.
func (s Server) Try(line, body string, headers ...string) (Answer, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return Answer{response.StatusCode, response.Header, string(content)}, err
}

// Bearer is the header that carries a token.
func Bearer(token string) []string { return []string{"Authorization", "Bearer " + token} }

// Expect is Try, and fails the test on any other status.
func (s Server) Expect(status int, line, body string, headers ...string) Answer {
	s.Helper()
	answer, err := s.Try(line, body, headers...)
	if err != nil || answer.Status != status {
		s.Fatalf("%s: status %d, want %d: %.300s %v", line, answer.Status, status, answer.Body, err)
	}
	return answer
}

// Admin makes a request that must succeed, with the admin token.
func (s Server) Admin(line, body string) string {
	s.Helper()
	return s.Expect(http.StatusOK, line, body, Bearer(AdminToken)...).Body
}

// Ask is Admin, with the answer decoded.
func Ask[T any](s Server, line, body string) (answer T) {
	s.Helper()
	if err := json.Unmarshal([]byte(s.Admin(line, body)), &answer); err != nil {
		s.Fatalf("%s: %v", line, err)
	}
	return answer
}

// Post sends posts without ids.
func (s Server) Post(texts ...string) {
	s.Helper()
	s.Admin("POST /v1/posts", Lines(texts...))
}

// Lines returns texts as JSON Lines.
func Lines(texts ...string) string {
	var lines bytes.Buffer
	for _, text := range texts {
		_ = json.NewEncoder(&lines).Encode(map[string]string{"text": text}) // Strings always encode.
	}
	return lines.String()
}

// Metric returns the value of a metric, given with its labels.
func (s Server) Metric(name string) float64 {
	s.Helper()
	_, rest, _ := strings.Cut(s.Admin("GET /metrics", ""), "\n"+name+" ")
	value, _, _ := strings.Cut(rest, "\n")
	number, err := strconv.ParseFloat(value, 64)
	if err != nil {
		s.Fatalf("there is no metric %s", name)
	}
	return number
}

// Eventually waits until check returns nil.
func Eventually(tb testing.TB, check func() error) {
	tb.Helper()
	for giveUp := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(giveUp) {
			tb.Fatal(err)
		}
	}
}

// Want returns an error unless the values are equal.
func Want[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s: got %v, want %v", what, got, want)
	}
	return nil
}

// Equal fails the test unless the values are equal.
func Equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if err := Want(what, got, want); err != nil {
		tb.Fatal(err)
	}
}

// Contains fails the test unless a text has a part.
func Contains(tb testing.TB, text, part string) {
	tb.Helper()
	if !strings.Contains(text, part) {
		tb.Fatalf("want %q in %.2000q", part, text)
	}
}
