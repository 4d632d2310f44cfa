package main

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hashlight/syncd/internal/channel"
)

func init() {
	register(pushCommand)
	register(rolloutCommand)
	register(rollbackCommand)
}

func pushCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "push MODEL",
		Short: "Have a running server serve a trained model, with live posts on top",
		Long: `Have a running server serve a trained model, with live posts on top.

The server scores the model on its newest posts beside the live one, and refuses
it if it is clearly worse. The model stays pinned until the next push or rollback.`,
		Example: `  syncd push spring.model
  syncd push spring.model --share 10`,
		Args: cobra.ExactArgs(1),
	}
	admin := bindChannelAdmin(cmd)
	share := cmd.Flags().Int("share", 100, "the `percent` of clients that get it; see rollout")
	force := cmd.Flags().Bool("force", false, "serve it even if it is clearly worse")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		query := url.Values{"name": {filepath.Base(args[0])}, "share": {strconv.Itoa(*share)}, "force": {strconv.FormatBool(*force)}}
		return admin.upload("push", query, args[0])
	}
	return cmd
}

func rolloutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rollout PERCENT",
		Short:   "Change the share of clients that get the model being rolled out",
		Example: "  syncd rollout 100",
		Args:    cobra.ExactArgs(1),
	}
	admin := bindChannelAdmin(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		share, err := strconv.Atoi(strings.TrimSuffix(args[0], "%"))
		if err != nil {
			return fmt.Errorf("%q is no percentage: give a whole number from 1 to 100", args[0])
		}
		return admin.order("rollout", channel.Share{Share: share})
	}
	return cmd
}

func rollbackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollback [VERSION]",
		Short: "End a rollout, or go back to an earlier model",
		Long: `End a rollout, or go back to the model before, or to the version named as
syncd status lists it. "learned" unpins. Live posts, deletions and blocks stay.`,
		Example: `  syncd rollback
  syncd rollback v2
  syncd rollback learned`,
		Args: cobra.MaximumNArgs(1),
	}
	admin := bindChannelAdmin(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var target channel.Target
		if len(args) > 0 {
			version, err := channel.ParseLabel(args[0])
			if err != nil {
				return err
			}
			target.Version = &version
		}
		return admin.order("rollback", target)
	}
	return cmd
}
