package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hashlight/shared/replica"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/client"
	"hashlight/syncd/internal/publish"
	"hashlight/syncd/internal/starter"
)

type suggestFunc func(suggest.Request) (suggest.Result, error)

func init() { register(suggestCommand) }

func suggestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suggest [TEXT]",
		Short: "Suggest hashtags for a text, or for each line of stdin",
		Long: `Suggest hashtags for a text, or for each line of stdin.

With --server the model is downloaded and kept fresh, and the text is not sent.
A private server's read token comes from HASHLIGHT_READ_TOKEN. With neither
--model nor --server, the built-in starter model answers.`,
		Example: `  syncd suggest --model posts.model "Proud to vote for clean energy"
  syncd suggest --server http://127.0.0.1:8787 --json < drafts.txt`,
	}
	request, server, flags := suggest.Request{N: suggest.DefaultSuggestions}, client.Options{}, cmd.Flags()
	path := flags.String("model", "", "a model `file`, as train writes it")
	flags.StringVar(&server.Server, "server", "", "the `URL` of a running syncd")
	flags.StringVar(&server.Channel, "channel", "", "the server's channel")
	flags.Var(&request.Method, "method", methodUsage)
	flags.VarP((*count)(&request.N), "number", "n", "how many tags to suggest")
	asJSON := flags.Bool("json", false, "print a JSON line for each text, with scores and reasons")
	cmd.MarkFlagsMutuallyExclusive("model", "server")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		server.Token = os.Getenv("HASHLIGHT_READ_TOKEN")
		ask, err := openSuggester(cmd, *path, server)
		if err != nil {
			return err
		}
		answer := func(draft string) error {
			request.Text = draft
			result, err := ask(request)
			if err != nil {
				return err
			}
			return printResult(cmd.OutOrStdout(), result, *asJSON)
		}
		if len(words) > 0 {
			return answer(strings.Join(words, " "))
		}
		return eachLine(cmd.Context(), cmd.InOrStdin(), answer)
	}
	return cmd
}

func openSuggester(cmd *cobra.Command, path string, server client.Options) (suggestFunc, error) {
	switch {
	case path != "":
		device, err := loadModel(path)
		return device.Suggest, err
	case server.Server != "":
		connected, err := client.Open(cmd.Context(), server)
		if err != nil {
			return nil, err
		}
		go connected.Follow(cmd.Context())
		return connected.Suggest, nil
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "using the model-written starter model; give --model or --server for a real one")
	device := replica.New()
	return device.Suggest, device.Receive(starter.Snapshot())
}

func loadModel(path string) (*replica.Replica, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	device := replica.New()
	snapshot, err := publish.Decompress(file)
	if err == nil {
		err = device.Receive(snapshot)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return device, nil
}

func printResult(out io.Writer, result suggest.Result, asJSON bool) error {
	var line []byte
	var err error
	if asJSON {
		line, err = json.Marshal(result)
	} else {
		for _, suggestion := range result.Suggestions {
			line = fmt.Appendf(line, "#%s ", suggestion.Tag)
		}
	}
	if err == nil {
		_, err = fmt.Fprintln(out, strings.TrimSpace(string(line)))
	}
	return err
}

// eachLine reads in a goroutine of its own, since a read of a terminal cannot be interrupted.
func eachLine(ctx context.Context, in io.Reader, handle func(string) error) error {
	done := make(chan error, 1)
	go func() {
		lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
		lines.Buffer(nil, suggest.MaxDraftBytes+len("\r\n"))
		var err error
		for err == nil && lines.Scan() {
			err = handle(lines.Text())
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			err = fmt.Errorf("a line is past the limit of %d bytes", suggest.MaxDraftBytes)
		}
		done <- cmp.Or(err, lines.Err())
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		return err
	}
}
