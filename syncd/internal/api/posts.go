package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"

	"github.com/go-json-experiment/json"

	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/ingest"
	"hashlight/syncd/internal/source"
)

// An Intake says what became of the posts of a request.
type Intake struct {
	ingest.Tally
	Skipped  map[source.Reason]int `json:"skipped"`
	Problems []string              `json:"problems"`
	Outcome  string                `json:"outcome,omitempty"`
}

type storeFunc func(ctx context.Context, to string, posts ingest.Posts) (ingest.Tally, error)

func (c *call) takeIn(name string, options source.Options, store storeFunc) (intake Intake, err error) {
	if err := c.node.AdmitOwnPosts(c.ctx()); err != nil {
		return intake, err
	}
	if err := c.node.Store.Room(); err != nil {
		return intake, err
	}
	intake.Tally, err = store(c.ctx(), c.query.Get("channel"), func(yield func(source.Post) error) error {
		summary, err := source.ReadFrom(c.ctx(), name, c.r.Body, options, yield)
		intake.Skipped, intake.Problems = summary.Skipped, summary.Problems
		if err != nil {
			return badRequest(err)
		}
		return nil
	})
	return intake, err
}

func (c *call) posts() error {
	const mostUnpacked = 256 << 20
	intake, err := c.takeIn("body", source.Options{Format: source.JSON, MaxUnpacked: mostUnpacked}, c.node.Writer.Send)
	// A sender whose batch happens to hold only retweets has done nothing wrong.
	if errors.Is(err, source.ErrNoPosts) && len(intake.Problems) == 0 && intake.Skipped[source.Repost]+intake.Skipped[source.NotPublic] > 0 {
		err = nil
	}
	if err != nil {
		return err
	}
	return c.reply(intake)
}

func (c *call) upload() error {
	q := c.query.Get
	name := fmt.Sprintf("%.100s", path.Base(cmp.Or(q("name"), "upload")))
	options := source.Options{
		Format: source.Format(q("format")), Encoding: q("encoding"), DateOrder: source.DateOrder(q("date-order")),
		Columns: source.Columns{
			Text: q("text-column"), ID: q("id-column"), Time: q("time-column"), Author: q("author-column"),
			Lang: q("lang-column"), Label: q("label-column"), Tags: q("tags-column"),
		},
	}
	var intake Intake
	err := c.audit(func() (_ string, err error) {
		if intake, err = c.takeIn(name, options, c.node.Writer.Import); err == nil && intake.Accepted == 0 {
			err = refuse(http.StatusBadRequest, "%s: no post has a hashtag, so there is nothing to learn", name)
		}
		intake.Outcome = fmt.Sprintf("took %d posts from %s", intake.Accepted, name)
		return intake.Outcome, err
	})
	if err != nil {
		return err
	}
	return c.reply(intake)
}

func (c *call) deletePosts() error {
	var named struct {
		IDs     []string `json:"ids"`
		Authors []string `json:"authors"`
	}
	if err := c.decode(&named, json.RejectUnknownMembers(true)); err != nil {
		return err
	}
	if len(named.IDs)+len(named.Authors) == 0 {
		return refuse(http.StatusBadRequest, `name the posts in "ids" or "authors"`)
	}
	if _, err := c.channel(); err != nil {
		return err
	}
	if err := c.node.Writer.Withdraw(c.ctx(), c.query.Get("channel"), named.IDs, named.Authors); err != nil {
		return err
	}
	outcome := fmt.Sprintf("deleted the posts of %d ids and %d authors, where there were any", len(named.IDs), len(named.Authors))
	return c.reply(channel.Receipt{Outcome: outcome})
}
