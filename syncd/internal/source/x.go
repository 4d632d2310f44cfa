package source

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"hashlight/shared/text"
)

// isTweet knows the tweets of API v1.1, of v2 and of an archive by the members that a plain record lacks.
func isTweet(members object) bool {
	return members.hasObject("entities") || slices.ContainsFunc(
		[]string{"id_str", "retweeted_status", "extended_tweet", "author_id", "referenced_tweets", "edit_history_tweet_ids", "note_tweet"},
		members.has)
}

// isXNotice knows what X's streams and pages have between tweets.
func isXNotice(members object) bool {
	return slices.ContainsFunc([]string{"errors", "meta", "delete", "limit", "status_withheld", "warning"}, members.has)
}

// xEntities has Text in API v1.1 and archives, and Tag in v2.
type xEntities struct {
	Hashtags []struct {
		Text string `json:"text"`
		Tag  string `json:"tag"`
	} `json:"hashtags"`
}

// xLongText is the whole of a tweet whose own text is cut short.
type xLongText struct {
	FullText string     `json:"full_text"`
	Text     string     `json:"text"`
	Entities *xEntities `json:"entities"`
}

type xUser struct {
	ID        string `json:"id"`
	Username  string `json:"username"`
	Protected bool   `json:"protected"`
}

// xUsers are the authors that come with a page of API v2, by id.
type xUsers map[string]xUser

func includedUsers(includes jsontext.Value) xUsers {
	var included []xUser
	if members, _ := parseObject(nil, includes); !members.has("users") || unmarshal(members.get("users"), &included) != nil {
		return nil
	}
	users := xUsers{}
	for _, user := range included {
		users[user.ID] = user
	}
	return users
}

// tweet adds what only X has to the values that any record may have.
func (d *recordDecoder) tweet(members object, v values, users xUsers) (Post, error) {
	var (
		whole      xLongText
		references []struct {
			Type string `json:"type"`
		}
		versions []string
		entities *xEntities
		err      error
	)
	for _, m := range members {
		switch string(m.name) {
		case "entities":
			err = unmarshal(m.value, &entities)
		case "extended_tweet", "note_tweet":
			err = unmarshal(m.value, &whole)
		case "referenced_tweets":
			err = unmarshal(m.value, &references)
		case "edit_history_tweet_ids":
			err = unmarshal(m.value, &versions)
		case "user", "author":
			if firstMember(m.value, "protected") == "true" {
				err = NotPublic
			}
		}
		if err != nil {
			return Post{}, err
		}
	}
	if long := cmp.Or(whole.FullText, whole.Text); long != "" {
		v[textRole], entities = long, whole.Entities
	}
	user := users[scalar(members.get("author_id"))]
	v[authorRole] = cmp.Or(user.Username, v[authorRole])
	retweet := members.hasObject("retweeted_status") || isRetweetText(v[textRole])
	for _, reference := range references {
		retweet = retweet || reference.Type == "retweeted"
	}
	switch {
	case retweet:
		return Post{}, Repost
	case user.Protected:
		return Post{}, NotPublic
	case len(versions) > 1 && versions[len(versions)-1] != v[idRole]:
		return Post{}, Superseded
	case len(v[textRole]) > MaxTextBytes:
		return Post{}, errLongText
	}
	post, err := d.metadata(v)
	if err != nil {
		return Post{}, err
	}
	post.Text = decodeEntities(v[textRole])
	if post.Tags, err = entities.tags(post.Text); err != nil {
		return Post{}, err
	}
	return post, post.check()
}

// tags falls back on X's own rule where the entities were not asked for.
func (e *xEntities) tags(body string) ([]string, error) {
	if e == nil {
		return text.Hashtags(body), nil
	}
	listed := make([]string, len(e.Hashtags))
	for i, hashtag := range e.Hashtags {
		listed[i] = cmp.Or(hashtag.Tag, hashtag.Text)
	}
	return spellTags(listed, body)
}
