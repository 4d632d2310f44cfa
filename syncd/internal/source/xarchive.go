package source

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hashlight/shared/text"
)

var (
	xTweetsFile  = regexp.MustCompile(`^tweets?(-part\d+)?\.js$`)
	xContextFile = regexp.MustCompile(`^(account|note-tweet|twitter-circle-tweet)(-part\d+)?\.js$`)
	// Each file of an archive is a script that assigns a JSON array.
	xAssignment = regexp.MustCompile(`^\s*window\.YTD\.(\w+)\.part\d+ *=`)
)

// An xArchive is what the other files of an X archive say about its tweets.
type xArchive struct {
	author string
	circle map[string]bool    // the ids of tweets that only a Circle could see
	notes  map[int64][]string // the whole text of long tweets, by their Unix time
}

// readXArchive reads all parts of tweets.js in one directory of a folder.
func (r *reading) readXArchive(f folder, dir string) error {
	entries, err := fs.ReadDir(f.files, dir)
	if err != nil {
		return inFile(f.name, err)
	}
	var tweetFiles, contextFiles []string
	for _, entry := range entries {
		if file := path.Join(dir, entry.Name()); xTweetsFile.MatchString(entry.Name()) {
			tweetFiles = append(tweetFiles, file)
		} else if xContextFile.MatchString(entry.Name()) {
			contextFiles = append(contextFiles, file)
		}
	}
	if err := f.checkArchiveSize(slices.Concat(tweetFiles, contextFiles)...); err != nil {
		return err
	}
	readEach := func(files []string, read func(name string, in io.Reader) error) error {
		for _, file := range files {
			if err := f.read(file, func(name string, in io.Reader) error { return read(name, f.metered(in)) }); err != nil {
				return err
			}
		}
		return nil
	}
	x := xArchive{circle: map[string]bool{}, notes: map[int64][]string{}}
	if err := readEach(contextFiles, func(_ string, in io.Reader) error { return x.readContext(in) }); err != nil {
		return err
	}
	return r.oldestFirst(func() error {
		return readEach(tweetFiles, func(name string, in io.Reader) error { return r.readText(name, in, x) })
	})
}

// readContext fails on any fault: without the list of Circle tweets, they would pass for public.
func (x *xArchive) readContext(in io.Reader) error {
	script := bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	if _, err := script.ReadSlice('='); err != nil {
		return fmt.Errorf("not a file of an X archive: %w", err)
	}
	return frameJSON(script, "")(func(r record) error {
		var entry struct {
			Account struct {
				Username string `json:"username"`
			} `json:"account"`
			Tweet struct {
				ID    string `json:"id"`
				IDStr string `json:"id_str"`
			} `json:"tweet"`
			Note struct {
				CreatedAt time.Time `json:"createdAt"`
				Core      struct {
					Text string `json:"text"`
				} `json:"core"`
			} `json:"noteTweet"`
		}
		if err := cmp.Or(r.err, unmarshal(r.bytes, &entry)); err != nil {
			return fmt.Errorf("line %d: %w", r.line, err)
		}
		x.author = cmp.Or(x.author, entry.Account.Username)
		if id := cmp.Or(entry.Tweet.IDStr, entry.Tweet.ID); id != "" {
			x.circle[id] = true
		}
		if entry.Note.Core.Text != "" {
			second := entry.Note.CreatedAt.Unix()
			x.notes[second] = append(x.notes[second], decodeEntities(entry.Note.Core.Text))
		}
		return nil
	})
}

// readXTweets reads one script of an archive, which starts with head.
func (r *reading) readXTweets(name string, script *bufio.Reader, head []byte, x xArchive) error {
	assignment := xAssignment.FindSubmatch(head)
	if kind := string(assignment[1]); kind != "tweets" && kind != "tweet" {
		return fmt.Errorf("%w: this file of an X archive holds %q; public posts are in tweets.js", ErrNoPosts, kind)
	}
	if _, err := script.Discard(len(assignment[0])); err != nil {
		return err
	}
	return r.oldestFirst(func() error {
		return r.readRecords(name, frameJSON(script, ""), func(entry record, outcomes []outcome) []outcome {
			if !utf8.Valid(entry.bytes) {
				return append(outcomes, outcome{err: errEncoding})
			}
			return append(outcomes, created(r.decoder.archivedTweet(entry.bytes, x)))
		})
	})
}

func (d *recordDecoder) archivedTweet(raw []byte, x xArchive) (Post, error) {
	members, err := parseObject(nil, raw)
	if members.hasObject("tweet") {
		members, err = parseObject(nil, members.get("tweet"))
	}
	if err != nil {
		return Post{}, err
	}
	values, hasText := d.memberValues(members)
	switch {
	case !hasText:
		return Post{}, errors.New(`a tweet with no "full_text"`)
	case x.circle[values[idRole]]:
		return Post{}, NotPublic
	}
	post, err := d.tweet(members, values, nil)
	if err != nil {
		return Post{}, err
	}
	post.Author = cmp.Or(post.Author, x.author)
	if note := x.noteOf(post); note != "" {
		post.Text, post.Tags = note, text.Hashtags(note)
	}
	return post, post.check()
}

// noteOf finds the whole text of a tweet that is cut short. No id joins the two, and the tweets of a thread
// share their second, so the time only narrows the search.
func (x xArchive) noteOf(post Post) string {
	const maxCompared = 100 // X posts at most 25 tweets at once
	cut := strings.LastIndex(post.Text, "…")
	if cut < 0 {
		return ""
	}
	// A reply's mentions are not in its note, and links may differ.
	opening := slices.DeleteFunc(strings.Fields(post.Text[:cut]), func(word string) bool {
		return strings.HasPrefix(word, "@") || strings.Contains(word, "://")
	})
	for second := post.Time.Unix() - 1; second <= post.Time.Unix()+1 && len(opening) > 0; second++ {
		notes := x.notes[second]
		for _, note := range notes[:min(len(notes), maxCompared)] {
			if hasInOrder(note, opening) {
				return note
			}
		}
	}
	return ""
}

func hasInOrder(s string, words []string) (found bool) {
	for _, word := range words {
		if _, s, found = strings.Cut(s, word); !found {
			return false
		}
	}
	return true
}
