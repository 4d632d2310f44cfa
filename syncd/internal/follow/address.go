package follow

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// blueskyAddress is what "bluesky" stands for: Bluesky's own Jetstream, which needs no login.
const blueskyAddress = "wss://jetstream.us-east.bsky.network" + jetstreamV2Path

// All is New for each of several streams.
func All(addresses []string, options Options) ([]*Follower, error) {
	var followers []*Follower
	names, mastodonHosts := map[string]bool{}, map[string]bool{}
	for _, address := range addresses {
		follower, err := New(address, options)
		if err != nil {
			return nil, err
		}
		if server, isMastodon := follower.protocol.(*mastodon); isMastodon {
			mastodonHosts[server.base.Host] = true
		}
		if !names[follower.Name()] {
			names[follower.Name()] = true
			followers = append(followers, follower)
		}
	}
	if options.MastodonToken != "" && len(mastodonHosts) > 1 {
		return nil, errors.New("a Mastodon token belongs to one server, and must not be shown to another: follow one server, or give no token")
	}
	return followers, nil
}

// New takes "bluesky", the wss address of a Jetstream or the https address of a Mastodon server.
// It connects to nothing.
func New(address string, options Options) (*Follower, error) {
	target, err := url.Parse(address)
	if address == "bluesky" {
		target, err = url.Parse(blueskyAddress)
	}
	if err == nil && (target.User != nil || target.Query().Has("access_token")) {
		return nil, fmt.Errorf("cannot follow %s: an address must hold no password or token, as it is logged", target.Host)
	}
	if err != nil || target.Host == "" || !slices.Contains([]string{"ws", "wss", "http", "https"}, target.Scheme) {
		return nil, fmt.Errorf(`cannot follow %q: give "bluesky", a Jetstream as wss://HOST, or a Mastodon server as https://HOST`, address)
	}
	target.Path, target.Fragment = strings.TrimSuffix(target.Path, "/"), ""

	f := &Follower{log: cmp.Or(options.Log, slog.Default()), pace: livePace}
	switch isSocket := strings.HasPrefix(target.Scheme, "ws"); {
	case strings.Contains(target.Path, "/api/v"):
		return nil, fmt.Errorf("cannot follow %q: give a Mastodon server's own address, as https://%s", address, target.Host)
	case isSocket, strings.HasSuffix(target.Path, jetstreamV1Path), strings.HasSuffix(target.Path, jetstreamV2Path):
		target.Path = cmp.Or(target.Path, jetstreamV1Path) // every host has this one
		f.protocol = jetstream{*target}
	case options.MastodonToken != "" && !isPrivate(target):
		return nil, fmt.Errorf("cannot follow %q: the token would travel unencrypted; use https", address)
	default:
		f.protocol = newMastodon(*target, options.MastodonToken)
	}
	if f.status.Source = target.String(); address == "bluesky" {
		f.status.Source = address
	}
	return f, nil
}

// isPrivate reports whether nobody on the way can read a request to the address.
func isPrivate(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	return address.Scheme == "https" || address.Scheme == "wss" || address.Hostname() == "localhost" || ip.IsLoopback()
}
