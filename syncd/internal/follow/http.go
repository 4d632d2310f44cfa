package follow

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// client follows no redirect, so that the server connects only where it was told to.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func headers(token string) http.Header {
	header := http.Header{"User-Agent": {"Hashlight"}}
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return header
}

// A busyError is an answer that may say when to come back.
type busyError struct {
	error
	wait time.Duration
}

func responseError(response *http.Response) error {
	const excerptBytes = 200
	body, _ := io.ReadAll(io.LimitReader(response.Body, excerptBytes))
	err := fmt.Errorf("the server answered %d %s %q", response.StatusCode, http.StatusText(response.StatusCode), strings.TrimSpace(string(body)))
	switch code := response.StatusCode; {
	case code == http.StatusTooManyRequests, code == http.StatusRequestTimeout, code >= http.StatusInternalServerError:
		return busyError{err, requestedWait(response)}
	case response.Header.Get("Location") != "":
		return refusal{fmt.Errorf("the server has moved to %.200q", response.Header.Get("Location"))}
	case code == http.StatusUnauthorized, code == http.StatusForbidden, code == http.StatusUnprocessableEntity:
		return refusal{fmt.Errorf("%w; a Mastodon server may need a user's token with read:statuses", err)}
	}
	return refusal{err}
}

// requestedWait reads Retry-After, and the time at which Mastodon's rate limit resets if it is used up.
func requestedWait(response *http.Response) time.Duration {
	const longest = time.Hour
	header := response.Header
	now, err := http.ParseTime(header.Get("Date")) // the server's clock may differ from ours
	if err != nil {
		now = time.Now()
	}
	var wait time.Duration
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if until, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = until.Sub(now)
	}
	left, err := strconv.Atoi(header.Get("X-RateLimit-Remaining"))
	if response.StatusCode == http.StatusTooManyRequests || err == nil && left <= 0 {
		if reset, err := time.Parse(time.RFC3339, header.Get("X-RateLimit-Reset")); err == nil {
			wait = max(wait, reset.Sub(now))
		}
	}
	return min(max(wait, 0), longest)
}
