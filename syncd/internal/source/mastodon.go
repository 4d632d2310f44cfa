package source

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hashlight/shared/text"
)

const (
	outboxFile  = "outbox.json"
	outboxItems = "orderedItems"
	// maxMarkupBytes leaves room for the links of a post of MaxTextBytes.
	maxMarkupBytes = 8 * MaxTextBytes
)

// An Account is what a status says of its author. The operator's own files are read whatever it says.
type Account struct {
	Bot bool `json:"bot"`
	// Indexable is the author's consent to search, which servers before Mastodon 4.3 do not report.
	Indexable *bool `json:"indexable"`
	// NoIndex is the older refusal of search engines.
	NoIndex bool   `json:"noindex"`
	Acct    string `json:"acct"`
}

type mastodonTag struct {
	Type string `json:"type"` // in an archive, where mentions and emoji are in the same list
	Name string `json:"name"`
}

func isStatus(members object) bool { return members.hasObject("account") && members.has("content") }

func isMastodonFrame(members object) bool {
	return members.has("event") && (members.has("payload") || members.has("stream"))
}

func isActivity(members object) bool {
	return members.has("type") && members.has("object") && (members.has("actor") || members.has("to"))
}

// DecodeStatus decodes a status of Mastodon's API. With a Reason for an error, the post still has its ID.
func DecodeStatus(raw []byte) (Post, Account, error) {
	var status struct {
		ID         string        `json:"id"`
		CreatedAt  string        `json:"created_at"`
		Visibility string        `json:"visibility"`
		Language   string        `json:"language"`
		Content    string        `json:"content"`
		Sensitive  bool          `json:"sensitive"`
		Warning    string        `json:"spoiler_text"`
		LocalOnly  bool          `json:"local_only"` // of the Hometown and Glitch forks
		Reblog     *struct{}     `json:"reblog"`
		Tags       []mastodonTag `json:"tags"`
		Account    Account       `json:"account"`
	}
	err := unmarshal(raw, &status)
	post := Post{ID: status.ID, Author: status.Account.Acct, Lang: status.Language, Sensitive: status.Sensitive || status.Warning != ""}
	switch {
	case err != nil:
	case status.Reblog != nil:
		err = Repost
	case status.Visibility != "public" || status.LocalOnly:
		err = NotPublic
	default:
		err = post.fillFromHTML(status.Content, status.CreatedAt, status.Tags)
	}
	return post, status.Account, err
}

// DecodeMastodonFrame decodes a WebSocket frame of Mastodon's streaming API.
func DecodeMastodonFrame(raw []byte) (event Event, account Account, err error) {
	var frame struct {
		Event   string         `json:"event"`
		Payload jsontext.Value `json:"payload"`
	}
	if err := unmarshal(raw, &frame); err != nil {
		return event, account, err
	}
	payload := scalar(frame.Payload)
	switch frame.Event {
	case "delete":
		return Event{Change: Deleted, Post: Post{ID: payload}}, account, nil
	case "status.update":
		event.Change = Edited
	case "update":
	default:
		return event, account, NotAPost
	}
	event.Post, account, err = DecodeStatus([]byte(payload))
	event, err = withdrawIfUnfit(event, err)
	return event, account, err
}

// withdrawIfUnfit turns an edit that leaves nothing to learn into a deletion, so that the old version goes.
func withdrawIfUnfit(event Event, err error) (Event, error) {
	if event.Change == Edited && err != nil && event.Post.ID != "" {
		return Event{Change: Deleted, Post: Post{ID: event.Post.ID}, Cursor: event.Cursor}, nil
	}
	return event, err
}

// outboxItem passes over bare addresses, which an archive's likes and bookmarks have under the same name.
func (d *recordDecoder) outboxItem(item record, outcomes []outcome) []outcome {
	if jsontext.Value(item.bytes).Kind() != '{' {
		return append(outcomes, outcome{err: NotAPost})
	}
	return d.json(item, outcomes)
}

// decodeActivity decodes an item of an archive's outbox, which has private posts too.
func decodeActivity(raw []byte) (Post, error) {
	var activity struct {
		Type   string         `json:"type"`
		Actor  string         `json:"actor"`
		Object jsontext.Value `json:"object"`
	}
	var note struct {
		ID         string            `json:"id"`
		Published  string            `json:"published"`
		Content    string            `json:"content"`
		ContentMap map[string]string `json:"contentMap"`
		Sensitive  bool              `json:"sensitive"`
		Warning    string            `json:"summary"`
		To         []string          `json:"to"`
		Tags       []mastodonTag     `json:"tag"`
	}
	switch err := unmarshal(raw, &activity); {
	case err != nil:
		return Post{}, err
	case activity.Type == "Announce":
		return Post{}, Repost
	case activity.Type != "Create":
		return Post{}, NotAPost
	}
	if err := unmarshal(activity.Object, &note); err != nil {
		return Post{}, err
	}
	if !slices.ContainsFunc(note.To, isPublicAudience) {
		return Post{}, NotPublic
	}
	post := Post{ID: note.ID, Author: activity.Actor, Sensitive: note.Sensitive || note.Warning != ""}
	if len(note.ContentMap) > 0 {
		post.Lang = slices.Min(slices.Collect(maps.Keys(note.ContentMap)))
	}
	err := post.fillFromHTML(cmp.Or(note.Content, note.ContentMap[post.Lang]), note.Published, note.Tags)
	return post, err
}

func isPublicAudience(audience string) bool {
	return audience == "https://www.w3.org/ns/activitystreams#Public" || audience == "as:Public" || audience == "Public"
}

// fillFromHTML takes as tags the spans that the server lists. The list has only their folded names.
func (p *Post) fillFromHTML(markup, created string, listed []mastodonTag) (err error) {
	if len(markup) > maxMarkupBytes {
		return errLongText
	}
	if p.Time, err = parseTime(created, ""); err != nil {
		return err
	}
	var spans []string
	if p.Text, spans = htmlText(markup); len(spans) == 0 {
		spans = text.Hashtags(p.Text)
	}
	names := map[string]bool{}
	for _, tag := range listed {
		if tag.Type == "" || tag.Type == "Hashtag" {
			names[mastodonName(tag.Name)] = true
		}
	}
	p.Tags = slices.DeleteFunc(spans, func(tag string) bool {
		return !isUsableTag(tag) || listed != nil && !names[mastodonName(tag)]
	})
	return p.check()
}

// Mastodon folds these letters too, which Unicode does not take for accented.
var strokedLetters = strings.NewReplacer("ø", "o", "ł", "l", "ŀ", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "ĸ", "k", "ŋ", "n", "ŧ", "t")

// mastodonName is the same for a tag as written and for the name that Mastodon makes of it.
func mastodonName(tag string) string {
	return columnKey(strokedLetters.Replace(text.Letters(text.Identity(tag))))
}
