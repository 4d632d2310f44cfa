package source

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"hashlight/shared/choice"
)

// Columns names the columns of a table, or the members of a JSON record. Case, spaces and underscores do not
// count. In a table with no header, a name is the column's number, from 1.
type Columns struct {
	Text, ID, Time, Author, Lang, Label, Tags string
}

// NoColumn is the name in Columns that leaves a part of the posts empty.
const NoColumn = "none"

// A role is what a column gives to a post.
type role uint8

const (
	textRole role = iota
	idRole
	timeRole
	dateRole // some exports have the day and the time of day apart
	authorRole
	langRole
	labelRole
	tagsRole
	sensitiveRole
	visibilityRole
	roleCount
)

// values are a record's cells or members, by role.
type values [roleCount]string

// usualNames are in order of preference.
var usualNames = [roleCount]string{
	textRole:       "fulltext text tweettext posttext rawcontent tweet content message body post caption toot",
	idRole:         "idstr id tweetid postid statusid uri",
	timeRole:       "createdat time timestamp datetime created publishedat published postedat",
	dateRole:       "date",
	authorRole:     "author screenname username authorusername userscreenname user handle account authorid userid",
	langRole:       "lang language langs",
	labelRole:      "label labels category topic class",
	tagsRole:       "hashtags tags",
	sensitiveRole:  "sensitive possiblysensitive",
	visibilityRole: "visibility",
}

// A usage is what a name means. Of two names for one role, the higher rank wins.
type usage struct {
	role role
	rank int
}

// A recordDecoder turns records into posts. It is safe for concurrent use.
type recordDecoder struct {
	named     [roleCount]string
	usages    map[string]usage
	dateOrder DateOrder
	charset   func() transform.Transformer
}

func newRecordDecoder(options Options) (*recordDecoder, error) {
	if err := cmp.Or(choice.Check("format", options.Format, Formats), choice.Check("date order", options.DateOrder, DateOrders)); err != nil {
		return nil, err
	}
	c := options.Columns
	d := &recordDecoder{
		named: [roleCount]string{
			textRole: c.Text, idRole: c.ID, timeRole: c.Time, authorRole: c.Author,
			langRole: c.Lang, labelRole: c.Label, tagsRole: c.Tags,
		},
		usages:    map[string]usage{},
		dateOrder: options.DateOrder,
		charset:   func() transform.Transformer { return transform.Nop },
	}
	if options.Encoding != "" {
		encoding, err := htmlindex.Get(options.Encoding)
		if err != nil {
			return nil, fmt.Errorf("unknown encoding %q: use a name such as windows-1252, shift_jis or utf-16le", options.Encoding)
		}
		d.charset = func() transform.Transformer { return encoding.NewDecoder() }
	}
	for r := range roleCount {
		if d.named[r] != "" || r == dateRole && c.Time != "" {
			continue
		}
		names := strings.Fields(usualNames[r])
		for i, name := range names {
			d.usages[name] = usage{r, len(names) - i}
		}
	}
	for r, name := range d.named {
		if name != "" && name != NoColumn {
			d.usages[columnKey(name)] = usage{role(r), 1}
		}
	}
	return d, nil
}

func columnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (d *recordDecoder) usage(name []byte) (usage, bool) {
	if use, found := d.usages[string(name)]; found {
		return use, true
	}
	use, found := d.usages[columnKey(string(name))]
	return use, found
}

func (d *recordDecoder) errNoText(kind string, names []string) error {
	return fmt.Errorf("no %s %.40q among %.200q: name the one with the posts in --text-column",
		kind, cmp.Or(d.named[textRole], "text"), strings.Join(names, ", "))
}
