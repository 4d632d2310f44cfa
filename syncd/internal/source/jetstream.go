package source

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"hashlight/shared/text"
)

// BlueskyPosts is the collection of records that are posts.
const BlueskyPosts = "app.bsky.feed.post"

// A JetstreamError is the last frame of a server that is about to hang up.
type JetstreamError string

func (e JetstreamError) Error() string { return fmt.Sprintf("the server reports %.80q", string(e)) }

// A jetstreamFrame has the members of both protocols. Version 1 nests the commit in the event;
// version 2 nests the event in a payload.
type jetstreamFrame struct {
	jetstreamEvent
	Payload *jetstreamEvent `json:"payload"`
	Error   string          `json:"error"`
}

type jetstreamEvent struct {
	jetstreamCommit
	Type    string           `json:"$type"`
	DID     string           `json:"did"`
	Micros  int64            `json:"time_us"`
	Time    string           `json:"time"`
	Commit  *jetstreamCommit `json:"commit"`
	Account *struct {
		Active bool   `json:"active"`
		Status string `json:"status"`
	} `json:"account"`
}

type jetstreamCommit struct {
	Operation  string         `json:"operation"`
	Collection string         `json:"collection"`
	Key        string         `json:"rkey"`
	Record     jsontext.Value `json:"record"`
}

type blueskyPost struct {
	Text      string   `json:"text"`
	CreatedAt string   `json:"createdAt"`
	Langs     []string `json:"langs"`
	Tags      []string `json:"tags"`
	Facets    []struct {
		Index struct {
			Start int `json:"byteStart"`
			End   int `json:"byteEnd"`
		} `json:"index"`
		Features []struct {
			Type string `json:"$type"`
			Tag  string `json:"tag"`
		} `json:"features"`
	} `json:"facets"`
	Labels struct {
		Values []struct{} `json:"values"`
	} `json:"labels"`
}

func isJetstreamFrame(members object) bool {
	return members.has("did") && members.has("kind") || members.has("$type") && (members.has("payload") || members.has("error"))
}

// DecodeJetstream decodes a frame of either version of Jetstream. The cursor is the server's time in Unix
// microseconds, which any server of either version resumes from. It is set even if the frame is skipped.
func DecodeJetstream(raw []byte) (Event, error) {
	var frame jetstreamFrame
	if err := unmarshal(raw, &frame); err != nil {
		return Event{}, err
	}
	if frame.Error != "" {
		return Event{}, JetstreamError(frame.Error)
	}
	in := cmp.Or(frame.Payload, &frame.jetstreamEvent)
	commit := cmp.Or(in.Commit, &in.jetstreamCommit)
	var event Event
	seen, _ := time.Parse(time.RFC3339, in.Time)
	if in.Micros > 0 {
		seen = time.UnixMicro(in.Micros)
	}
	if !seen.IsZero() {
		event.Cursor = strconv.FormatInt(seen.UnixMicro(), 10)
	}
	switch {
	case in.DID == "":
		return event, NotAPost
	case in.closesAccount():
		event.Change, event.Post.Author = AccountClosed, in.DID
		return event, nil
	case commit.Collection != BlueskyPosts:
		return event, NotAPost
	}
	event.Post.ID = "at://" + in.DID + "/" + BlueskyPosts + "/" + commit.Key
	switch commit.Operation {
	case "delete":
		event.Change = Deleted
		return event, nil
	case "update":
		event.Change = Edited
	}
	event.Post.Author, event.Post.Time = in.DID, seen.UTC()
	err := event.Post.fillFromBluesky(commit.Record)
	return withdrawIfUnfit(event, err)
}

// closesAccount also holds for a sync event, after which the server sends the account's records again.
func (e *jetstreamEvent) closesAccount() bool {
	if e.Account == nil {
		return strings.HasSuffix(e.Type, "#sync")
	}
	// These two are troubles of the account's host, and its posts are still public.
	return !e.Account.Active && e.Account.Status != "desynchronized" && e.Account.Status != "throttled"
}

func (p *Post) fillFromBluesky(raw []byte) error {
	var record blueskyPost
	if err := unmarshal(raw, &record); err != nil {
		return err
	}
	if claimed, err := time.Parse(time.RFC3339, record.CreatedAt); err == nil && claimed.Year() >= 1970 && claimed.Year() < 9999 {
		p.Time = claimed.UTC()
	}
	if len(record.Langs) > 0 {
		p.Lang = record.Langs[0]
	}
	if len(record.Facets)+len(record.Tags) > maxListedTags {
		return errManyTags
	}
	p.Text, p.Tags, p.Sensitive = record.Text, record.hashtags(), len(record.Labels.Values) > 0
	return p.check()
}

func (b *blueskyPost) hashtags() []string {
	var tags []string
	for _, facet := range b.Facets {
		span := ""
		if start, end := facet.Index.Start, facet.Index.End; 0 <= start && start < end && end <= min(len(b.Text), start+maxTagBytes) {
			span = b.Text[start:end]
		}
		written, _ := cutHashSign(span)
		for _, feature := range facet.Features {
			// A cashtag is a tag feature too.
			if feature.Type != "app.bsky.richtext.facet#tag" || strings.HasPrefix(span, "$") || strings.HasPrefix(feature.Tag, "$") {
				continue
			}
			tag, _ := cutHashSign(feature.Tag)
			if text.Identity(written) == text.Identity(tag) {
				tag = written
			}
			tags = append(tags, tag)
			break
		}
	}
	for _, extra := range b.Tags {
		if tag, _ := cutHashSign(extra); !strings.HasPrefix(tag, "$") && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return slices.DeleteFunc(tags, func(tag string) bool { return !isUsableTag(tag) })
}
