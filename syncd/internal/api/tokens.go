package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"
)

// A Level is what a route needs, and what a token opens. Each includes those before it.
type Level int

// The levels. Watcher is that of the metrics, which any token opens.
const (
	Anyone Level = iota
	Watcher
	Reader
	Ingester
	Admin
)

func (l Level) String() string {
	return [...]string{Anyone: "no", Watcher: "read or ingest", Reader: "read", Ingester: "ingest", Admin: "admin"}[l]
}

// Tokens open the levels. An empty one opens nothing, but without a read token anyone may read.
type Tokens struct{ Read, Ingest, Admin string }

// A keyring holds digests, so that a comparison takes the same time whatever a token's length.
type keyring map[Level][sha256.Size]byte

func newKeyring(tokens Tokens) keyring {
	k := keyring{}
	for level, token := range map[Level]string{Reader: tokens.Read, Ingester: tokens.Ingest, Admin: tokens.Admin} {
		k[level] = sha256.Sum256([]byte(token))
	}
	return k
}

func (k keyring) open(token string) (opened Level) {
	if token == "" {
		return Anyone
	}
	given := sha256.Sum256([]byte(token))
	for level, digest := range k {
		if subtle.ConstantTimeCompare(given[:], digest[:]) == 1 {
			opened = max(opened, level)
		}
	}
	return opened
}

// token never looks at the URL, which proxies and browsers keep in their logs.
func token(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	for _, protocol := range websocket.Subprotocols(r) {
		if token, found := strings.CutPrefix(protocol, "bearer."); found {
			return token
		}
	}
	return ""
}
