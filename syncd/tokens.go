package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/adrg/xdg"
)

// shortestExposedToken puts guessing out of reach.
const shortestExposedToken = 16

// subprotocolSafe is what a browser lets a socket send.
var subprotocolSafe = regexp.MustCompile(`^[A-Za-z0-9._~+!*-]*$`)

// A secret says where a token is kept. None is ever a flag, which other users could read in the process list.
type secret struct{ variable, file string }

var (
	adminToken  = secret{"HASHLIGHT_ADMIN_TOKEN", "admin-token"}
	ingestToken = secret{"HASHLIGHT_INGEST_TOKEN", "ingest-token"}
	readToken   = secret{variable: "HASHLIGHT_READ_TOKEN"}
)

func defaultDataFolder() string { return filepath.Join(xdg.DataHome, "hashlight") }

func (s secret) fromEnvironment() string { return strings.TrimSpace(os.Getenv(s.variable)) }

// load returns "" if there is no token, and says in any case where it looked last.
func (s secret) load(folder string) (token, place string, err error) {
	if token := s.fromEnvironment(); token != "" {
		return token, s.variable, nil
	}
	place = filepath.Join(folder, s.file)
	content, err := os.ReadFile(place)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return strings.TrimSpace(string(content)), place, err
}

func (s secret) loadOrMake(folder string) (token, place string, err error) {
	if token, place, err = s.load(folder); token != "" || err != nil {
		return token, place, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", place, err
	}
	token = rand.Text()
	return token, place, os.WriteFile(place, []byte(token+"\n"), 0o600)
}

func (s *serveSettings) loadTokens() (err error) {
	tokens, folder := &s.api.Tokens, s.node.Store.Dir
	if tokens.Admin, s.adminTokenPlace, err = adminToken.loadOrMake(folder); err != nil {
		return err
	}
	if tokens.Ingest, _, err = ingestToken.loadOrMake(folder); err != nil {
		return err
	}
	tokens.Read = readToken.fromEnvironment()
	if !subprotocolSafe.MatchString(tokens.Read) {
		return fmt.Errorf("%s may have only letters, digits and ._~+!*-, since a browser's socket must carry it", readToken.variable)
	}
	if tokens.Admin == tokens.Ingest || tokens.Read == tokens.Admin || tokens.Read == tokens.Ingest {
		return errors.New("the admin, ingest and read tokens must differ")
	}
	for kind, token := range map[secret]string{adminToken: tokens.Admin, ingestToken: tokens.Ingest, readToken: tokens.Read} {
		if s.api.Exposed && token != "" && len(token) < shortestExposedToken {
			return fmt.Errorf("%s must have at least %d characters on a server that other machines can reach", kind.variable, shortestExposedToken)
		}
	}
	return nil
}
