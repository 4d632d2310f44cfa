package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hashlight/shared/choice"
	"hashlight/syncd/internal/api"
	"hashlight/syncd/internal/follow"
	"hashlight/syncd/internal/node"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/store"
	"hashlight/web"
)

const (
	defaultListen = "127.0.0.1:8787"
	// These hold for one address, on a server that other machines can reach. An office may share one.
	exposedRate, exposedSockets = 50, 1000
)

// serveSettings are the flags of serve, and what complete makes of them.
type serveSettings struct {
	node node.Config
	api  api.Options

	listen, tlsCert, tlsKey, reserve string
	roles, follow, ontologies        []string
	public, byLanguage, logJSON      bool
	maxLanguages                     int
	logLevel                         slog.Level
	adminTokenPlace                  string
}

func bindServe(cmd *cobra.Command) *serveSettings {
	s := &serveSettings{maxLanguages: 12}
	flags, storage := cmd.Flags(), &s.node.Store
	flags.StringVar(&s.listen, "listen", defaultListen, "the `address` to listen on")
	flags.StringVar(&storage.Dir, "data", defaultDataFolder(), "the `folder` for posts, models and tokens")
	flags.StringArrayVar(&s.follow, "follow", nil, "learn from a live `source`: bluesky, a Jetstream's wss address or a Mastodon server's https address")
	flags.StringVar(&s.node.FollowInto, "channel", "", "the channel for the files and the followed sources")
	flags.BoolVar(&s.byLanguage, "by-language", false, "give each language a channel, and each browser that of its own")
	flags.Var((*count)(&s.maxLanguages), "max-languages", "the most languages that get a channel")
	bindLearning(cmd, &s.node.Channel.Learn)
	s.node.Channel.Learn.Topics.Described = true
	bindTopics(cmd, &s.node.Channel.Learn.Topics)
	flags.StringArrayVar(&s.ontologies, "ontology", nil, "the topics to classify posts by: a YAML `file`, or the name of a shipped one (default general)")
	flags.DurationVar(&s.node.Channel.CheckpointEvery, "checkpoint-every", 5*time.Minute, "the longest that a deleted post stays on the disk")
	flags.StringVar(&s.reserve, "reserve", "256MB", "refuse new posts when the disk has less than this `size` free")

	flags.BoolVar(&s.public, "public", false, "let anyone who can reach the server download models of your own posts")
	flags.StringSliceVar(&s.api.PublicChannels, "public-channel", nil, "a `channel` that needs no read token")
	flags.StringSliceVar(&s.api.Hosts, "host", nil, "a `name` by which the server is reached")
	flags.StringSliceVar(&s.api.Origins, "allow-origin", nil, "a `site` whose pages may read the models, such as https://example.com, or *")
	flags.BoolVar(&s.api.BehindProxy, "behind-proxy", false, "take clients' addresses from X-Forwarded-For")
	flags.StringVar(&s.tlsCert, "tls-cert", "", "serve HTTPS with this certificate `file`")
	flags.StringVar(&s.tlsKey, "tls-key", "", "the certificate's key `file`")
	s.node.Hub.MaxClients = 100_000
	flags.Var((*count)(&s.node.Hub.MaxClients), "max-clients", "the most open sockets")
	flags.IntVar(&s.node.Hub.MaxPerAddress, "max-clients-per-address", exposedSockets, "0 for no limit, which is the default on loopback")
	flags.Float64Var(&s.api.Rate, "rate", exposedRate, "requests a second from one address; 0 for no limit, which is the default on loopback")
	flags.DurationVar(&s.api.Drain, "drain", 0, "how long to fail /readyz before stopping, for a load balancer to notice")
	flags.BoolVar(&s.logJSON, "log-json", false, "log JSON lines")
	flags.TextVar(&s.logLevel, "log-level", slog.LevelInfo, "the `level` to log from: debug, info, warn or error")

	flags.StringVar(&storage.URL, "nats", "", "keep everything in the JetStream at these `URLs`, and not in the data folder")
	flags.StringSliceVar(&s.roles, "role", nil, "with --nats, take only this `role`: "+choice.List(node.Roles))
	flags.StringVar(&storage.Credentials, "nats-creds", os.Getenv("NATS_CREDS"), "a NATS credentials `file`")
	flags.StringVar(&storage.CA, "nats-ca", os.Getenv("NATS_CA"), "the `file` of the authority that signed NATS's certificates")
	flags.StringVar(&storage.Cert, "nats-cert", os.Getenv("NATS_CERT"), "a client certificate `file` for NATS")
	flags.StringVar(&storage.Key, "nats-key", os.Getenv("NATS_KEY"), "that certificate's key `file`")
	flags.Var((*count)(&storage.Replicas), "nats-replicas", "copies of each new stream (default 3 in a cluster)")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.MarkFlagsMutuallyExclusive("channel", "by-language")
	return s
}

// complete checks the flags against each other, before anything is stored.
func (s *serveSettings) complete(cmd *cobra.Command, bound *net.TCPAddr, hasFiles bool) (err error) {
	options := &slog.HandlerOptions{Level: s.logLevel}
	if s.node.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options)); s.logJSON {
		s.node.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
	}
	s.node.Release, s.api.Log = version, s.node.Log
	if s.api.Pages, err = fs.Sub(web.Dist, "dist"); err != nil {
		return err
	}
	if s.node.Store.Reserve, err = humanize.ParseBytes(s.reserve); err != nil {
		return fmt.Errorf("--reserve is %q, and must be a size such as 256MB", s.reserve)
	}
	if s.node.Channel.CheckpointEvery <= 0 || s.api.Rate < 0 {
		return errors.New("--checkpoint-every must be above zero, and --rate cannot be below it")
	}
	if s.maxLanguages >= store.MaxChannels {
		return fmt.Errorf("--max-languages must be below %d, the limit on channels", store.MaxChannels)
	}
	if s.byLanguage {
		s.node.Languages = s.maxLanguages
	}
	if s.node.Channel.Census.Ontology, err = ontology.Load(s.ontologies...); err != nil {
		return err
	}
	s.node.Followers, err = follow.All(s.follow, follow.Options{MastodonToken: os.Getenv("HASHLIGHT_MASTODON_TOKEN"), Log: s.node.Log})
	if err != nil {
		return err
	}
	return errors.Join(s.completeRoles(hasFiles), s.completeNames(), s.completeExposure(cmd, bound, hasFiles))
}

func (s *serveSettings) completeRoles(hasFiles bool) error {
	if len(s.roles) == 0 {
		s.node.Roles = node.Roles
		return nil
	}
	for _, name := range s.roles {
		role, err := choice.Parse("role", name, node.Roles)
		if err != nil {
			return err
		}
		s.node.Roles = append(s.node.Roles, role)
	}
	switch {
	case s.node.Store.URL == "":
		return errors.New("--role needs --nats, through which the processes work together")
	case (hasFiles || len(s.follow) > 0) && !slices.Contains(s.node.Roles, node.Worker):
		return errors.New("files and --follow need the worker role")
	}
	return nil
}

func (s *serveSettings) completeNames() error {
	for i, origin := range s.api.Origins {
		site, err := url.Parse(origin)
		if origin != "*" && (err != nil || site.Host == "" || strings.Trim(site.Path, "/") != "") {
			return fmt.Errorf("--allow-origin is %q, and must be like https://example.com", origin)
		}
		s.api.Origins[i] = strings.TrimSuffix(origin, "/")
	}
	for _, host := range s.api.Hosts {
		if strings.ContainsAny(host, ":/") {
			return fmt.Errorf("--host is %q, and must be a name alone, like tags.example.com", host)
		}
	}
	if s.tlsCert == "" {
		return nil
	}
	certificate, err := tls.LoadX509KeyPair(s.tlsCert, s.tlsKey)
	if err != nil {
		return fmt.Errorf("loading the certificate: %w", err)
	}
	s.api.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	return nil
}

func (s *serveSettings) completeExposure(cmd *cobra.Command, bound *net.TCPAddr, hasFiles bool) error {
	s.api.Exposed = !bound.IP.IsLoopback() || s.api.BehindProxy || len(s.api.Hosts) > 0
	if host, _, _ := net.SplitHostPort(s.listen); host != "" {
		s.api.Hosts = append(s.api.Hosts, host)
	}
	if s.api.TLS != nil {
		s.api.Hosts = append(s.api.Hosts, s.api.TLS.Certificates[0].Leaf.DNSNames...)
	}
	s.api.MaxConnections = max(s.node.Hub.MaxClients, 1000)
	if !s.api.Exposed && !cmd.Flags().Changed("rate") {
		s.api.Rate = 0
	}
	if !s.api.Exposed && !cmd.Flags().Changed("max-clients-per-address") {
		s.node.Hub.MaxPerAddress = 0
	}
	private := readToken.fromEnvironment() != ""
	if private && s.public {
		return fmt.Errorf("--public contradicts %s: to open some channels only, use --public-channel", readToken.variable)
	}
	if !private && len(s.api.PublicChannels) > 0 {
		return fmt.Errorf("--public-channel needs %s, which makes the other channels private", readToken.variable)
	}
	s.node.StreamsOnly = s.api.Exposed && !private && !s.public && slices.Contains(s.node.Roles, node.Edge)
	// In a cluster, another process may be given such posts at any time.
	if s.node.StreamsOnly && (hasFiles || s.node.Store.URL != "") {
		return node.ErrOwnPosts
	}
	return nil
}
