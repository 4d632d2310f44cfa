// Syncd learns hashtags from public posts, and keeps the models in browsers fresh.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the Makefile.
var version = "dev"

const exitInterrupted = 130

var commands []func() *cobra.Command

// register is called by each command's own file.
func register(command func() *cobra.Command) { commands = append(commands, command) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "syncd",
		Short:         "Learn hashtags from public posts, and serve the model to browsers",
		Example:       "  syncd serve posts.jsonl",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, build := range commands {
		command := build()
		completeChoices(command)
		explainMisuse(command)
		root.AddCommand(command)
	}
	return root
}

// explainMisuse adds a command's examples to the errors for its arguments and flags.
func explainMisuse(cmd *cobra.Command) {
	explain := func(cmd *cobra.Command, err error) error {
		if err == nil {
			return nil
		}
		return fmt.Errorf("%w\nSee %s --help. For example:\n%s", err, cmd.CommandPath(), cmd.Example)
	}
	cmd.SetFlagErrorFunc(explain)
	checkArgs := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) (err error) {
		if checkArgs != nil {
			err = checkArgs(cmd, args)
		}
		return explain(cmd, cmp.Or(err, cmd.ValidateRequiredFlags()))
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	err := rootCommand().ExecuteContext(ctx)
	if errors.Is(err, context.Canceled) {
		os.Exit(exitInterrupted)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "syncd:", err)
		os.Exit(1)
	}
}
