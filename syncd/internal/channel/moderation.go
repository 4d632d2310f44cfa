package channel

import (
	"maps"
	"strings"

	"hashlight/shared/suggest"
	"hashlight/shared/text"
)

// maxModerationBytes bounds the list, which every client downloads again when it changes.
const maxModerationBytes = 200_000

// A Ruling blocks tags, merges them into another, or undoes either. The sign is optional.
type Ruling struct {
	Tags []string `json:"tags"`
	Into string   `json:"into,omitempty"`
	Undo bool     `json:"undo,omitempty"`
}

// inheritModeration gives a new channel the blocks and merges of the default one.
func (t *term) inheritModeration() (err error) {
	if t.ledger.Stable.Epoch == 0 && t.channel.Name != Default {
		t.ledger.Moderation, err = rules.Ask(t.ctx, t.store, Default, struct{}{})
	}
	return err
}

func (t *term) listRules(struct{}) (suggest.Moderation, error) { return t.ledger.Moderation, nil }

func (t *term) moderate(ruling Ruling) (Receipt, error) {
	moderation := suggest.Moderation{}
	maps.Copy(moderation, t.ledger.Moderation)
	r, err := ruling.apply(moderation)
	if err != nil {
		return r, err
	}
	if len(moderation.String()) > maxModerationBytes {
		return r, refuse("the list of blocked and merged tags may have %d bytes", maxModerationBytes)
	}
	t.ledger.Moderation = moderation
	return r, t.publish(true)
}

func (r Ruling) apply(moderation suggest.Moderation) (_ Receipt, err error) {
	if len(r.Tags) == 0 {
		return Receipt{}, refuse("name at least one tag")
	}
	if r.Into != "" {
		if r.Into, err = tagName(r.Into); err != nil {
			return Receipt{}, err
		}
		if !text.IsHashtag(r.Into) || r.Undo {
			return Receipt{}, refuse("cannot merge into %q", r.Into)
		}
	}
	names := make([]string, len(r.Tags))
	for i, written := range r.Tags {
		if names[i], err = tagName(written); err != nil {
			return Receipt{}, err
		}
		if err := r.applyTo(moderation, names[i]); err != nil {
			return Receipt{}, err
		}
	}
	switch tags := "#" + strings.Join(names, ", #"); {
	case r.Undo:
		return receipt("allowed %s again", tags), nil
	case r.Into != "":
		return receipt("merged %s into #%s", tags, r.Into), nil
	default:
		return receipt("blocked %s", tags), nil
	}
}

func (r Ruling) applyTo(moderation suggest.Moderation, name string) error {
	identity := text.Identity(name)
	if _, listed := moderation[identity]; r.Undo && !listed {
		return refuse("#%s is neither blocked nor merged", name)
	}
	if delete(moderation, identity); r.Undo {
		return nil
	}
	if text.Identity(r.Into) != identity && text.Identity(moderation.Offer(r.Into)) == identity {
		return refuse("#%s is merged into #%s already", r.Into, name)
	}
	moderation[identity] = r.Into
	return nil
}

func tagName(written string) (string, error) {
	const longest = 640
	name := strings.TrimLeft(strings.TrimSpace(written), "#＃")
	if len(strings.Fields(name)) != 1 || len(name) > longest {
		return "", refuse("%.80q is not one tag", written)
	}
	return name, nil
}
