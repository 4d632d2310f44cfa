package api

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// An extension's id is not known in advance: Firefox makes one up for each installation.
var extensionSchemes = []string{"chrome-extension", "moz-extension", "safari-web-extension"}

// guard returns nil for a request that may go on, and answers a preflight itself.
func (c *call) guard() error {
	// A load balancer probes under any name, and learns nothing that is private.
	probe := c.route.level == Anyone && c.route.role == ""
	if !probe && !c.isOwnHost(c.r.Host) {
		return refuse(http.StatusForbidden, "this server is not called %.80q: start it with --host to add the name", c.r.Host)
	}
	if err := c.checkOrigin(); err != nil {
		return err
	}
	c.level = c.keyring.open(token(c.r))
	if !probe && c.level < Ingester && !c.limiter.allow(c.from) {
		return refuse(http.StatusTooManyRequests, "too many requests from this address")
	}
	switch method := c.r.Method; {
	case c.route.path == "/" && strings.HasPrefix(c.r.URL.Path, "/v1/"):
		return refuse(http.StatusNotFound, "there is no such route")
	case method == http.MethodOptions:
		c.w.WriteHeader(http.StatusNoContent)
		return nil
	case method != c.route.method && (method != http.MethodHead || c.route.method != get):
		c.w.Header().Set("Allow", c.route.method)
		return refuse(http.StatusMethodNotAllowed, "this route takes %s", c.route.method)
	}
	if err := c.checkLevel(); err != nil {
		return err
	}
	if c.route.role != "" && !c.node.Has(c.route.role) {
		return refuse(http.StatusNotFound, "this route is served by processes with the %s role", c.route.role)
	}
	return nil
}

// isOwnHost keeps out a site that points its own name at this machine. An address cannot be such a name.
func (s *Server) isOwnHost(host string) bool {
	name := strings.TrimSuffix((&url.URL{Host: host}).Hostname(), ".")
	_, err := netip.ParseAddr(name)
	return err == nil || strings.EqualFold(name, "localhost") || containsFold(s.options.Hosts, name)
}

func (c *call) checkOrigin() error {
	header, origin := c.w.Header(), c.r.Header.Get("Origin")
	if c.route.level == Anyone {
		return nil
	}
	header.Add("Vary", "Origin")
	if origin == "" {
		return nil
	}
	site, err := url.Parse(origin)
	switch {
	case err != nil:
		return badRequest(err)
	// A proxy may have put the server's address in place of the name that the browser used.
	case strings.EqualFold(site.Host, c.r.Host), site.Scheme == "https" && containsFold(c.options.Hosts, site.Host):
		return nil
	case c.route.level != Reader:
		return refuse(http.StatusForbidden, "other sites and extensions may use only the read routes")
	case !slices.Contains(extensionSchemes, site.Scheme) && !containsFold(c.options.Origins, origin) && !slices.Contains(c.options.Origins, "*"):
		return refuse(http.StatusForbidden, "the site %.80q is not allowed: start the server with --allow-origin", origin)
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "ETag")
	if c.r.Method == http.MethodOptions {
		header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, If-None-Match")
		header.Set("Access-Control-Max-Age", "7200")
	}
	return nil
}

func (c *call) checkLevel() error {
	needed := c.route.level
	switch private := c.options.Tokens.Read != ""; {
	case needed == Watcher && !private && !c.options.Exposed:
		return nil
	// The handlers of read routes also ask mayRead, once they know the channel.
	case needed == Reader && (!private || len(c.options.PublicChannels) > 0):
		return nil
	}
	return c.need(needed)
}

func (c *call) need(level Level) error {
	switch {
	case c.level >= level:
		return nil
	case c.level > Anyone:
		return refuse(http.StatusForbidden, "this takes the %s token, and got the %s token", level, c.level)
	case token(c.r) != "":
		return refuse(http.StatusUnauthorized, "the token is wrong")
	}
	return refuse(http.StatusUnauthorized, "this takes the %s token, as Authorization: Bearer TOKEN", level)
}

func (c *call) mayRead(channel string) bool {
	return c.options.Tokens.Read == "" || c.level >= Reader || slices.Contains(c.options.PublicChannels, channel)
}

func containsFold(list []string, wanted string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, wanted) })
}
