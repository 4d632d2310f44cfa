package source

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// listNames are the members under which APIs and exports put their posts.
var listNames = []string{"data", "statuses", "tweets", "posts", "items", "results", "records", "rows", "quoted_status"}

// json decodes a JSON record of any service. Most hold one post, and an API's page holds many.
func (d *recordDecoder) json(r record, outcomes []outcome) []outcome {
	if !utf8.Valid(r.bytes) {
		return append(outcomes, outcome{err: errEncoding})
	}
	return d.jsonValue(r.bytes, nil, 0, outcomes)
}

func (d *recordDecoder) jsonValue(raw jsontext.Value, users xUsers, depth int, outcomes []outcome) []outcome {
	if text := ""; raw.Kind() == '"' && unmarshal(raw, &text) == nil {
		return append(outcomes, created(plainPost(Post{Text: text})))
	}
	members, err := parseObject(make(object, 0, 16), raw)
	var o outcome
	switch {
	case err != nil:
		o.err = err
	case isJetstreamFrame(members):
		o.Event, o.err = DecodeJetstream(raw)
		o.captured = true
	case isMastodonFrame(members):
		o.Event, _, o.err = DecodeMastodonFrame(raw)
		o.captured = true
	case isStatus(members):
		o.Post, _, o.err = DecodeStatus(raw)
	case isActivity(members):
		o.Post, o.err = decodeActivity(raw)
	case members.hasObject("tweet"):
		o.Post, o.err = d.archivedTweet(raw, xArchive{})
	default:
		values, hasText := d.memberValues(members)
		switch {
		case !hasText:
			return d.list(members, depth, outcomes)
		case isTweet(members):
			o.Post, o.err = d.tweet(members, values, users)
		default:
			o.Post, o.err = d.plain(values)
		}
	}
	return append(outcomes, o)
}

// list decodes a record that is no post itself.
func (d *recordDecoder) list(members object, depth int, outcomes []outcome) []outcome {
	for _, name := range listNames {
		value := members.get(name)
		if value.Kind() != '[' && value.Kind() != '{' {
			continue
		}
		if depth == maxListDepth {
			return append(outcomes, outcome{err: fmt.Errorf("lists of posts are nested over %d deep", maxListDepth)})
		}
		users := includedUsers(members.get("includes"))
		err := frameJSON(bytes.NewReader(value), "")(func(element record) error {
			if len(outcomes) >= maxPostsPerRecord {
				return errManyPosts
			}
			outcomes = d.jsonValue(element.bytes, users, depth+1, outcomes)
			return nil
		})
		if err != nil {
			outcomes = append(outcomes, outcome{err: fileError{err}})
		}
		return outcomes
	}
	if isXNotice(members) {
		return append(outcomes, outcome{err: NotAPost})
	}
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = string(m.name)
	}
	return append(outcomes, outcome{err: d.errNoText("member", names)})
}

// memberValues picks the members that make a post.
func (d *recordDecoder) memberValues(members object) (values values, hasText bool) {
	var ranks [roleCount]int
	for _, m := range members {
		use, known := d.usage(m.name)
		if !known {
			continue
		}
		kind := m.value.Kind()
		hasText = hasText || use.role == textRole && kind != '{' && kind != '['
		if use.rank <= ranks[use.role] {
			continue
		}
		value := scalar(m.value)
		switch {
		case kind == '{' && use.role == authorRole:
			value = firstMember(m.value, "screen_name", "username", "handle", "acct", "name", "id")
		case kind == '[':
			value = joinList(m.value, use.role)
		}
		if value != "" {
			values[use.role], ranks[use.role] = value, use.rank
		}
	}
	return values, hasText
}

func firstMember(raw jsontext.Value, names ...string) string {
	members, _ := parseObject(nil, raw)
	for _, name := range names {
		if value := scalar(members.get(name)); value != "" {
			return value
		}
	}
	return ""
}

// joinList writes a list of tags, labels or languages as a table's cell would have it.
func joinList(raw jsontext.Value, of role) string {
	var elements []jsontext.Value
	if of != tagsRole && of != labelRole && of != langRole || len(raw) > MaxTextBytes || unmarshal(raw, &elements) != nil {
		return ""
	}
	items := make([]string, len(elements))
	for i, element := range elements {
		if items[i] = scalar(element); element.Kind() == '{' {
			items[i] = firstMember(element, "tag", "text", "name")
		}
	}
	if of == langRole {
		items = items[:min(1, len(items))]
	}
	return strings.Join(items, ";")
}
