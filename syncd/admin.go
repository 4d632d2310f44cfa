package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"hashlight/syncd/internal/api"
	"hashlight/syncd/internal/channel"
)

// An adminClient calls a running server's admin routes for a command.
type adminClient struct {
	cmd                   *cobra.Command
	server, data, channel string
}

// bindAdmin gives a command the flags that name a server and its token.
func bindAdmin(cmd *cobra.Command) *adminClient {
	a := &adminClient{cmd: cmd}
	server := cmp.Or(os.Getenv("HASHLIGHT_SERVER"), "http://"+defaultListen)
	cmd.Flags().StringVar(&a.server, "server", server, "the `URL` of a running syncd; also HASHLIGHT_SERVER")
	cmd.Flags().StringVar(&a.data, "data", "", "the server's data `folder`, for its admin token; HASHLIGHT_ADMIN_TOKEN comes first")
	return a
}

// bindChannelAdmin is bindAdmin for a command that is about one channel.
func bindChannelAdmin(cmd *cobra.Command) *adminClient {
	a := bindAdmin(cmd)
	cmd.Flags().StringVar(&a.channel, "channel", "", "the channel")
	return a
}

// token shows the default folder's token only to a server on this machine.
func (a *adminClient) token(server *url.URL) (token, place string, err error) {
	address, _ := netip.ParseAddr(server.Hostname()) // A name gives the zero address.
	if local := address.IsLoopback() || server.Hostname() == "localhost"; local || a.data != "" || adminToken.fromEnvironment() != "" {
		token, place, err = adminToken.load(cmp.Or(a.data, defaultDataFolder()))
	}
	if token == "" && err == nil {
		err = fmt.Errorf("no admin token: set %s, or name the server's data folder with --data", adminToken.variable)
	}
	return token, place, err
}

// send hands the body of a successful answer to read.
func (a *adminClient) send(method, route string, query url.Values, body io.Reader, read func(io.Reader) error) error {
	server, err := url.Parse(a.server)
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return fmt.Errorf("--server is %q, and must be like http://%s", a.server, defaultListen)
	}
	token, place, err := a.token(server)
	if err != nil {
		return err
	}
	if a.channel != "" {
		query.Set("channel", a.channel)
	}
	address := server.JoinPath("v1/admin", route)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(a.cmd.Context(), method, address.String(), body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("no answer from %s (start it with syncd serve, or name another with --server): %w", server.Redacted(), errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return read(response.Body)
	}
	var failure api.Failure
	if json.NewDecoder(response.Body).Decode(&failure) != nil || failure.Error == "" {
		return fmt.Errorf("%s answered %s", server.Redacted(), response.Status)
	}
	if response.StatusCode == http.StatusUnauthorized {
		return fmt.Errorf("%s: it came from %s", failure.Error, place)
	}
	return errors.New(failure.Error)
}

func (a *adminClient) get(route string, query url.Values, answer any) error {
	return a.send(http.MethodGet, route, query, nil, func(body io.Reader) error { return json.NewDecoder(body).Decode(answer) })
}

// order has the server do something, and prints the outcome.
func (a *adminClient) order(route string, order any) error {
	body, err := json.Marshal(order)
	if err != nil {
		return err
	}
	return a.send(http.MethodPost, route, url.Values{}, bytes.NewReader(body), a.printOutcome)
}

// upload is order for a file.
func (a *adminClient) upload(route string, query url.Values, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder", path)
	}
	if err := a.send(http.MethodPost, route, query, file, a.printOutcome); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (a *adminClient) printOutcome(body io.Reader) error {
	var receipt channel.Receipt
	if err := json.NewDecoder(body).Decode(&receipt); err != nil {
		return err
	}
	_, err := fmt.Fprintln(a.cmd.OutOrStdout(), receipt.Outcome)
	return err
}
