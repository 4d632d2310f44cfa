package main

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"hashlight/syncd/internal/api"
	"hashlight/syncd/internal/channel"
)

func init() { register(blockCommand) }

func blockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "block [TAG...]",
		Short: "Keep tags from being offered, or merge them into another",
		Long: `Keep tags from being offered, or merge them into another. This holds for every
version of the model and, without --channel, in all channels, future ones too.
With no TAG, list what is blocked and merged.

Leave out the # sign, or quote the tag: to a shell it begins a comment.`,
		Example: `  syncd block spam giveaway
  syncd block golang --into Go
  syncd block --undo giveaway`,
	}
	var ruling channel.Ruling
	admin := bindChannelAdmin(cmd)
	cmd.Flags().StringVar(&ruling.Into, "into", "", "offer this `tag` in their place")
	cmd.Flags().BoolVar(&ruling.Undo, "undo", false, "allow the tags again")
	cmd.MarkFlagsMutuallyExclusive("into", "undo")
	cmd.RunE = func(cmd *cobra.Command, tags []string) error {
		if ruling.Tags = tags; len(tags) > 0 || ruling.Undo || ruling.Into != "" {
			return admin.order("moderation", ruling)
		}
		var status api.Status
		if err := admin.get("status", url.Values{}, &status); err != nil {
			return err
		}
		if len(status.Moderation) == 0 {
			return errors.New("nothing is blocked yet: name a tag, without its # sign")
		}
		for _, rule := range status.Moderation {
			if rule.Into == "" {
				fmt.Fprintf(cmd.OutOrStdout(), "#%s is blocked\n", rule.Tag)
			} else {
				fmt.Fprintf(cmd.OutOrStdout(), "#%s is merged into #%s\n", rule.Tag, rule.Into)
			}
		}
		return nil
	}
	return cmd
}
