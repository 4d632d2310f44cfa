package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"hashlight/syncd/internal/backup"
	"hashlight/syncd/internal/channel"
	"hashlight/syncd/internal/hub"
	"hashlight/syncd/internal/publish"
	"hashlight/syncd/internal/store"
)

// An adminAction changes something, and says in a sentence what.
type adminAction func(*call) (outcome string, err error)

func audited(act adminAction) func(*call) error {
	return func(c *call) error {
		var receipt channel.Receipt
		err := c.audit(func() (_ string, err error) {
			receipt.Outcome, err = act(c)
			return receipt.Outcome, err
		})
		if err != nil {
			return err
		}
		return c.reply(receipt)
	}
}

func (c *call) audit(act func() (string, error)) error {
	name := fmt.Sprintf("%.40s", cmp.Or(c.query.Get("channel"), channel.Default))
	entry := store.Action{From: c.from.String(), Channel: name, Name: c.route.action()}
	return c.node.Store.Audit(c.ctx(), entry, func() (string, error) {
		outcome, err := act()
		if err == nil {
			c.options.Log.Info(entry.Name, "channel", entry.Channel, "from", entry.From, "outcome", outcome)
			c.catchUp()
		}
		return outcome, err
	})
}

// catchUp lets an admin see an action's effect in the next answer of this server.
func (c *call) catchUp() {
	ctx, cancel := context.WithTimeout(c.ctx(), 5*time.Second)
	defer cancel()
	for _, each := range c.node.Channels() {
		_ = each.Mirror.CatchUp(ctx) // The action stands, however late it shows.
	}
}

// ask puts the request's body to the channel's learner. A misspelt member must not pass for an absent one.
func ask[In, Out any](c *call, question channel.Question[In, Out]) (out Out, err error) {
	var in In
	if err := c.decode(&in, json.RejectUnknownMembers(true)); err != nil {
		return out, err
	}
	asked, err := c.channel()
	if err != nil {
		return out, err
	}
	return question.Ask(c.ctx(), c.node.Store, asked.Name, in)
}

// order makes an action of a question.
func order[In any](question channel.Question[In, channel.Receipt]) adminAction {
	return func(c *call) (string, error) {
		receipt, err := ask(c, question)
		return receipt.Outcome, err
	}
}

// relay makes a route of a question that changes nothing.
func relay[In, Out any](question channel.Question[In, Out]) func(*call) error {
	return func(c *call) error {
		answer, err := ask(c, question)
		if err != nil {
			return err
		}
		return c.reply(answer)
	}
}

// moderate applies to all channels unless one is named, since readers may be sent to any of them.
func (c *call) moderate() (outcome string, _ error) {
	if c.query.Get("channel") != "" {
		return order(channel.Moderate)(c)
	}
	var ruling channel.Ruling
	if err := c.decode(&ruling, json.RejectUnknownMembers(true)); err != nil {
		return "", err
	}
	names, err := c.node.Store.Channels(c.ctx())
	if err != nil {
		return "", err
	}
	var refusal error
	var ruled []string
	for _, name := range names {
		switch receipt, err := channel.Moderate.Ask(c.ctx(), c.node.Store, name, ruling); {
		case err == nil:
			outcome, ruled = receipt.Outcome, append(ruled, name)
		case errors.As(err, new(channel.Refusal)):
			refusal = err
		default:
			return "", fmt.Errorf("channel %s: %w", name, err)
		}
	}
	if len(ruled) == 0 {
		return "", refusal
	}
	if len(names) > 1 {
		outcome += " in " + strings.Join(ruled, ", ")
	}
	return outcome, nil
}

func (c *call) push() (string, error) {
	share, err := c.number("share", hub.Cohorts, 1, hub.Cohorts)
	if err != nil {
		return "", err
	}
	force, err := strconv.ParseBool(cmp.Or(c.query.Get("force"), "false"))
	if err != nil {
		return "", refuse(http.StatusBadRequest, "force must be true or false")
	}
	snapshot, err := publish.Decompress(c.r.Body)
	if err == nil {
		err = channel.CheckModel(snapshot)
	}
	if err != nil {
		return "", badRequest(err)
	}
	if err := c.node.AdmitOwnPosts(c.ctx()); err != nil {
		return "", err
	}
	target, err := c.node.Make(c.ctx(), c.query.Get("channel"))
	if err != nil {
		return "", err
	}
	candidate := channel.Candidate{
		Name: fmt.Sprintf("%.100s", c.query.Get("name")), Bytes: len(publish.Compress(snapshot)), Share: int(share), Force: force,
	}
	if candidate.File, err = target.PutFile(c.ctx(), snapshot); err != nil {
		return "", err
	}
	receipt, err := channel.Push.Ask(c.ctx(), c.node.Store, target.Name, candidate)
	// After any other error the push may have been made, and a checkpoint sweeps up the file if it was not.
	if errors.As(err, new(channel.Refusal)) {
		err = errors.Join(err, target.DeleteFile(c.ctx(), candidate.File))
	}
	return receipt.Outcome, err
}

// spool lends a temporary file, which lets a backup fail with a status, and a restore seek in its zip.
func spool(use func(*os.File) error) error {
	file, err := os.CreateTemp("", "hashlight-backup-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	return use(file)
}

func (c *call) backup() error {
	return spool(func(file *os.File) error {
		if err := c.audit(func() (string, error) { return backup.Write(c.ctx(), c.node.Store, file) }); err != nil {
			return err
		}
		c.w.Header().Set("Content-Type", "application/zip")
		http.ServeContent(c.w, c.r, "", time.Time{}, file)
		return nil
	})
}

func (c *call) restore() (outcome string, err error) {
	if err := c.node.AdmitOwnPosts(c.ctx()); err != nil {
		return "", err
	}
	err = spool(func(file *os.File) error {
		size, err := io.Copy(file, c.r.Body)
		if err == nil {
			// Once begun, it goes on to the last channel even if the admin hangs up.
			outcome, err = backup.Restore(context.WithoutCancel(c.ctx()), c.node.Store, file, size)
		}
		return err
	})
	return outcome, err
}
