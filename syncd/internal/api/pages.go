package api

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"hashlight/syncd/internal/publish"
)

// pagePolicy allows nothing inline and nothing from elsewhere. Compiling WebAssembly needs its own leave.
const pagePolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; base-uri 'none'; " +
	"form-action 'none'; frame-ancestors 'none'"

// contentTypes has what Go's own table lacks, or what a Windows registry is known to get wrong.
var contentTypes = map[string]string{".webmanifest": "application/manifest+json", ".js": "text/javascript; charset=utf-8"}

// pages holds the built files by their paths. Each is read and compressed when it is first asked for.
type pages map[string]func() (page, error)

type page struct {
	plain, gzipped []byte
	digest         string
}

func loadPages(files fs.FS) (pages, error) {
	all := pages{}
	return all, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			all["/"+name] = sync.OnceValues(func() (page, error) {
				content, err := fs.ReadFile(files, name)
				return page{content, publish.Compress(content), fmt.Sprintf("%.12x", sha256.Sum256(content))}, err
			})
		}
		return err
	})
}

func (c *call) page() error {
	name, header := c.r.URL.Path, c.w.Header()
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	switch {
	case len(c.pages) == 0:
		return refuse(http.StatusNotFound, "this syncd was built without its pages: build it with make build")
	case c.pages[name+"/index.html"] != nil:
		// A relative address also works where a proxy serves all this under a path.
		header.Set("Location", path.Base(name)+"/")
		c.w.WriteHeader(http.StatusTemporaryRedirect)
		return nil
	case c.pages[name] == nil:
		return refuse(http.StatusNotFound, "there is no such page")
	}
	p, err := c.pages[name]()
	if err != nil {
		return err
	}
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("Content-Type", cmp.Or(contentTypes[path.Ext(name)], mime.TypeByExtension(path.Ext(name))))
	header.Set("Cache-Control", "no-cache")
	header.Set("Vary", "Accept-Encoding")
	if strings.HasPrefix(name, "/sdk/") {
		header.Set("Access-Control-Allow-Origin", "*")
	}
	if c.takesGzip() && len(p.gzipped) < len(p.plain) {
		c.send(p.gzipped, p.digest, true)
	} else {
		c.send(p.plain, p.digest, false)
	}
	return nil
}

func (c *call) takesGzip() bool { return strings.Contains(c.r.Header.Get("Accept-Encoding"), "gzip") }

// send answers with content, or with 304 to a client that has it. The content's type must be set.
func (c *call) send(content []byte, version string, gzipEncoded bool) {
	if gzipEncoded {
		c.w.Header().Set("Content-Encoding", "gzip")
		version += "-gzip"
	}
	c.w.Header().Set("ETag", `"`+version+`"`)
	c.w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	http.ServeContent(c.w, c.r, "", time.Time{}, bytes.NewReader(content))
}
