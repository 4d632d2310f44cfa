package source

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hashlight/shared/text"
)

// Plain completes a post that came as bare text: HTML and entities become text, and the tags are found in it.
func Plain(post Post) Post {
	if looksLikeHTML(post.Text) {
		post.Text, _ = htmlText(post.Text)
	} else {
		post.Text = decodeEntities(post.Text)
	}
	post.Tags = text.Hashtags(post.Text)
	return post
}

func plainPost(post Post) (Post, error) {
	post.Text = strings.TrimSpace(post.Text)
	switch {
	case len(post.Text) > MaxTextBytes:
		return Post{}, errLongText
	case isRetweetText(post.Text):
		return Post{}, Repost
	}
	post = Plain(post)
	return post, post.check()
}

func isRetweetText(s string) bool { return strings.HasPrefix(s, "RT @") }

// plain makes a post of a row, or of a JSON record that is from no known service.
func (d *recordDecoder) plain(v values) (Post, error) {
	post, err := d.metadata(v)
	if err != nil {
		return Post{}, err
	}
	post.Text = v[textRole]
	if post, err = plainPost(post); err != nil {
		return Post{}, err
	}
	if listed := splitTags(v[tagsRole]); len(listed) > 0 {
		post.Tags, err = spellTags(listed, post.Text)
	}
	return post, err
}

var roundedNumber = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d\d$`)

// metadata fills all of a post but its text and tags.
func (d *recordDecoder) metadata(v values) (post Post, err error) {
	cell := func(r role) string { return strings.TrimSpace(v[r]) }
	if visibility := cell(visibilityRole); visibility != "" && !strings.EqualFold(visibility, "public") {
		return Post{}, NotPublic
	}
	post = Post{ID: cell(idRole), Author: cell(authorRole), Lang: cell(langRole), Label: cell(labelRole)}
	if isMissing(post.ID) {
		post.ID = ""
	}
	post.ID = strings.TrimSuffix(post.ID, ".0") // pandas writes whole numbers so in a column with gaps
	// Many posts would share such an id, and pass for repeats.
	if strings.Contains(post.ID, "+") && roundedNumber.MatchString(post.ID) {
		return Post{}, fileErrorf("a spreadsheet has rounded the id %s: export the column as text, or add --id-column %s", post.ID, NoColumn)
	}
	if flag := cell(sensitiveRole); flag != "" {
		post.Sensitive, _ = strconv.ParseBool(flag)
	}
	if post.Time, err = parseTime(joinDateAndTime(cell(dateRole), cell(timeRole)), d.dateOrder); err != nil {
		return Post{}, fmt.Errorf("%w, or add --time-column %s", err, NoColumn)
	}
	return post, nil
}

// isMissing knows how spreadsheets, R, pandas and databases write an empty cell.
func isMissing(cell string) bool {
	return len(cell) <= len("null") &&
		slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", `\n`}, strings.ToLower(cell))
}
