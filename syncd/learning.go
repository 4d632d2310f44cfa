package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"hashlight/shared/choice"
	"hashlight/shared/suggest"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/source"
)

var (
	methodUsage  = choice.List(suggest.Methods)
	profileUsage = "which model answers: the server's, or a client's replica that gets a delta every 100 posts"
)

// bindLearning gives a command the flags that shape a model.
func bindLearning(cmd *cobra.Command, config *learn.Config) {
	config.Window = learn.DefaultWindow
	cmd.Flags().Var((*count)(&config.Window), "window", "how many of the newest tagged posts the model keeps")
}

// prepare is read, with the posts made ready to learn on all cores.
func (f *files) prepare(cmd *cobra.Command, paths []string, yield func(learn.Entry) error) error {
	read := func(each func(source.Post) error) error { return f.read(cmd, paths, each) }
	return source.Prepare(cmd.Context(), read, learn.Prepare, yield)
}

// A count is a flag that must be a positive number.
type count int

func (c *count) Set(value string) error {
	if _, err := fmt.Sscanln(value, (*int)(c)); err != nil || *c < 1 || *c > 1e9 {
		return fmt.Errorf("want a whole number from 1 to %d", int(1e9))
	}
	return nil
}

func (c *count) String() string { return fmt.Sprint(int(*c)) }
func (*count) Type() string     { return "N" }
