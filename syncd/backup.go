package main

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

func init() {
	register(backupCommand)
	register(restoreCommand)
}

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "backup FILE",
		Short:   "Save a running server's posts, models, blocks and cursors",
		Example: "  syncd backup hashlight.zip",
		Args:    cobra.ExactArgs(1),
	}
	admin := bindAdmin(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		output, err := createOutput(args[0])
		if err != nil {
			return err
		}
		defer output.discard()
		return admin.send(http.MethodPost, "backup", url.Values{}, nil, func(body io.Reader) error {
			content, err := io.ReadAll(body)
			if err == nil {
				err = output.write(content)
			}
			if err == nil && output.path != "" {
				err = os.Chmod(output.path, 0o600) // Unlike a model, it knows who wrote which post.
			}
			if err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s, %s\n", args[0], humanize.Bytes(uint64(len(content))))
			}
			return err
		})
	}
	return cmd
}

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup in place of a running server's channels",
		Long: `Put a backup in place of a running server's channels. What those channels have
learned since is lost. Channels that the backup does not hold stay as they are.`,
		Example: "  syncd restore hashlight.zip",
		Args:    cobra.ExactArgs(1),
	}
	admin := bindAdmin(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return admin.upload("restore", url.Values{}, args[0]) }
	return cmd
}
