package main

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"hashlight/syncd/internal/api"
	"hashlight/syncd/internal/ingest"
	"hashlight/syncd/internal/node"
	"hashlight/syncd/internal/source"
)

func init() { register(serveCommand) }

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [FILE...]",
		Short: "Learn from posts, serve the composer and the console, and keep browsers' models fresh",
		Long: `Learn from posts, serve the composer at / and the console at /admin, and keep
browsers' models fresh.

All that is learned stays in the data folder, so a file needs naming only once.
Until there are posts, the model-written starter model is served.

Tokens come from HASHLIGHT_ADMIN_TOKEN and HASHLIGHT_INGEST_TOKEN, or are made and
kept in the data folder. HASHLIGHT_READ_TOKEN makes the models private, and
HASHLIGHT_MASTODON_TOKEN streams a followed Mastodon server instead of polling it.`,
		Example: `  syncd serve posts.jsonl
  syncd serve --follow bluesky --by-language
  syncd serve --nats nats://10.0.0.5:4222 --role edge --listen :8787 --public`,
	}
	settings, files := bindServe(cmd), bindFiles(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		listener, err := net.Listen("tcp", settings.listen)
		if err != nil {
			return fmt.Errorf("%w; choose another address with --listen", err)
		}
		defer listener.Close()
		if err := settings.complete(cmd, listener.Addr().(*net.TCPAddr), len(paths) > 0); err != nil {
			return err
		}
		n, err := node.Start(cmd.Context(), settings.node)
		if err != nil {
			return err
		}
		defer n.Close()
		if err := settings.loadTokens(); err != nil {
			return err
		}
		if settings.node.Store.URL == "" {
			if err := n.AwaitModels(cmd.Context()); err != nil {
				return fmt.Errorf("loading %s: %w", settings.node.Store.Dir, err)
			}
		}
		if err := learnFiles(cmd, n, settings, files, paths); err != nil {
			return err
		}
		server, err := api.New(n, settings.api)
		if err != nil {
			return err
		}
		n.Follow()
		settings.announce(cmd, n, listener.Addr().(*net.TCPAddr))
		return server.Serve(cmd.Context(), listener)
	}
	return cmd
}

func learnFiles(cmd *cobra.Command, n *node.Node, settings *serveSettings, files *files, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	ctx, log := cmd.Context(), settings.node.Log
	if err := n.AdmitOwnPosts(ctx); err != nil {
		return err
	}
	o := files.options
	readAs := fmt.Sprint(o.Format, o.Columns, o.DateOrder, o.Encoding, n.ByLanguage())
	tally, known, err := n.Writer.ImportFiles(ctx, settings.node.FollowInto, paths, readAs, func(fresh []string) ingest.Posts {
		return func(yield func(source.Post) error) error { return files.read(cmd, fresh, yield) }
	})
	if len(known) > 0 {
		log.Info("learned before", "files", strings.Join(known, ", "))
	}
	if err != nil || len(known) == len(paths) {
		return err
	}
	if tally.Accepted == 0 {
		return errors.New("no post has a hashtag, so there is nothing to learn")
	}
	log.Info("learned", "posts", tally.Accepted, "untagged", tally.Untagged)
	if settings.node.Store.URL == "" {
		return n.AwaitLearners(ctx)
	}
	return nil
}

// announce tells a person on stdout where to go next.
func (s *serveSettings) announce(cmd *cobra.Command, n *node.Node, bound *net.TCPAddr) {
	scheme, host := "http", bound.IP.String()
	if s.api.TLS != nil {
		scheme = "https"
	}
	if bound.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	address := scheme + "://" + net.JoinHostPort(host, fmt.Sprint(bound.Port))
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Hashlight is at %s\n", address)
	if !n.Has(node.Edge) {
		return
	}
	fmt.Fprintf(out, "  console  %s/admin/ (its token is in %s)\n", address, s.adminTokenPlace)
	if s.node.Store.URL == "" {
		fmt.Fprintf(out, "  data     %s\n", s.node.Store.Dir)
	}
	if ledger := n.Channels()[0].Mirror.Ledger(); ledger != nil && ledger.Starter && len(n.Channels()) == 1 {
		fmt.Fprintln(out, "  model    the model-written starter, until posts come from a file, --follow or the console")
	}
}
