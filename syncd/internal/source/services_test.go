package source

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestTagsInText(t *testing.T) {
	for text, want := range map[string]string{
		"＃東京": "東京",
		"#ไม้ #हिन्दी #می\u200cخواهم": "ไม้,हिन्दी,می\u200cخواهم",
		"#123 it&#39;s C# &#x23;":     "",
		"Q&amp;A #Fußball":            "Fußball",
	} {
		if got := strings.Join(Plain(Post{Text: text}).Tags, ","); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestMarkupBecomesText(t *testing.T) {
	for markup, want := range map[string]string{
		"a &lt;3 &amp;amp; &eacute;&#x1F600;":        "a <3 &amp; é😀",
		"https://example.com/?a=1&copy=2&notit; R&D": "https://example.com/?a=1&copy=2&notit; R&D",
		"a<b and c>d":                                           "a<b and c>d",
		"<p>one<br>two</p><p>three &amp;lt;</p>":                "one\ntwo\n\nthree &lt;",
		"<ul><li>a</li><li>b</li></ul><script>c()</script></p>": "a\nb",
	} {
		if got := Plain(Post{Text: markup}).Text; got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}

const xTweets = `window.YTD.tweets.part0 = [
  {"tweet": {"id_str": "4", "created_at": "Thu Jan 04 10:00:00 +0000 2024", "full_text": "A long one #Cut… https://t.co/a",
    "entities": {"hashtags": [{"text": "Cut", "indices": ["11", "15"]}]}}},
  {"tweet": {"id_str": "3", "created_at": "Wed Jan 03 10:00:00 +0000 2024", "full_text": "for friends #circle"}},
  {"tweet": {"id_str": "5", "created_at": "Tue Jan 02 11:00:00 +0000 2024", "full_text": "RT @other: theirs #cu"}},
  {"tweet": {"id_str": "1", "created_at": "Mon Jan 01 10:00:00 +0000 2024", "full_text": "Tea &amp; #Cake", "lang": "en",
    "entities": {"hashtags": [{"text": "Cake", "indices": ["10", "15"]}]}}}
]`

func TestXArchive(t *testing.T) {
	note := func(text string) string {
		return fmt.Sprintf(`{"noteTweet": {"createdAt": "2024-01-04T10:00:00.000Z", "core": {"text": %q}}}`, text)
	}
	files := map[string]string{
		"data/tweets.js":               xTweets,
		"data/tweets-part1.js":         `window.YTD.tweets.part1 = [{"id_str": "2", "created_at": "Tue Jan 02 10:00:00 +0000 2024", "full_text": "unwrapped"}]`,
		"data/twitter-circle-tweet.js": `window.YTD.twitter_circle_tweet.part0 = [{"tweet": {"id_str": "3"}}]`,
		"data/note-tweet.js":           `window.YTD.note_tweet.part0 = [` + note("A long #thread") + `,` + note("A long one #CutNoMore") + `,` + note("The end") + `]`,
		"data/account.js":              `window.YTD.account.part0 = [{"account": {"username": "ana"}}]`,
		"data/direct-messages.js":      `window.YTD.direct_messages.part0 = [{"text": "secret"}]`,
		"data/deleted-tweets.js":       `window.YTD.deleted_tweets.part0 = [{"tweet": {"id_str": "9", "full_text": "regret"}}]`,
		"assets/strings.json":          `{"text": "Your archive"}`,
	}
	dir := folderOf(t, files)
	for name, r := range map[string]result{
		"zip":       readString(t, "archive.zip", zipped(files), Options{}),
		"folder":    readPaths(t, dir),
		"tweets.js": readPaths(t, filepath.Join(dir, "data/tweets.js")),
		"each part": readPaths(t, filepath.Join(dir, "data/tweets-part1.js"), filepath.Join(dir, "data/tweets.js")),
	} {
		t.Run(name, func(t *testing.T) {
			r.wantPosts(t, "1|Tea & #Cake|Cake", "2|unwrapped|", "4|A long one #CutNoMore|CutNoMore")
			r.wantSkipped(t, map[Reason]int{NotPublic: 1, Repost: 1})
			if p := r.posts[0]; p.Author != "ana" || p.Lang != "en" || p.Time.Day() != 1 {
				t.Errorf("got %+v", p)
			}
		})
	}

	files["data/twitter-circle-tweet.js"] = `window.YTD.twitter_circle_tweet.part0 = [{"tw`
	if r := readString(t, "archive.zip", zipped(files), Options{}); r.err == nil || len(r.posts) > 0 {
		t.Errorf("with the Circle list damaged, got %d posts and %v", len(r.posts), r.err)
	}
}

func TestXAPI(t *testing.T) {
	r := readString(t, "", `
{"id":1,"id_str":"1","text":"cut #sh…","extended_tweet":{"full_text":"cut #short","entities":{"hashtags":[{"text":"short"}]}},"entities":{"hashtags":[]}}
{"id_str":"2","text":"theirs","retweeted_status":{"id_str":"1"}}
{"id_str":"3","text":"locked","user":{"screen_name":"bo","protected":true}}
{"delete":{"status":{"id_str":"77"}}}
{"errors":[{"title":"Not Found Error"}]}
{"data":{"id":"4","text":"#listed #unlisted $ABC","entities":{"hashtags":[{"tag":"listed"}],"cashtags":[{"tag":"ABC"}]}}}
{"data":[{"id":"5","author_id":"9","text":"a…","note_tweet":{"text":"all #of it"}},{"id":"6","author_id":"8","text":"locked"}],"includes":{"users":[{"id":"9","username":"ana"},{"id":"8","protected":true}],"tweets":[{"id":"99","text":"quoted"}]}}
{"id":"7","text":"typo","edit_history_tweet_ids":["7","8"]}
{"id":"10","text":"theirs","referenced_tweets":[{"type":"retweeted"}]}`, Options{})
	r.wantPosts(t, "1|cut #short|short", "4|#listed #unlisted $ABC|listed", "5|all #of it|of")
	r.wantSkipped(t, map[Reason]int{Repost: 2, NotPublic: 2, NotAPost: 2, Superseded: 1})
	if got := r.posts[2].Author; got != "ana" {
		t.Errorf("author %q", got)
	}
}

const outbox = `{"@context":["https://www.w3.org/ns/activitystreams"],"id":"outbox.json","type":"OrderedCollection","orderedItems":[
{"type":"Create","actor":"https://m.example/users/ana","object":{"id":"b","published":"2024-02-01T00:00:00Z","to":["as:Public"],"summary":"spoiler",
  "content":"<p>later</p>","contentMap":{"de":"<p>later</p>"},"tag":[]}},
{"type":"Create","actor":"ana","object":{"id":"a","published":"2024-01-01T00:00:00Z","to":["https://www.w3.org/ns/activitystreams#Public"],
  "content":"<p><a class=\"mention hashtag\">#<span>Café</span></a></p>","tag":[{"type":"Hashtag","name":"#cafe"}]}},
{"type":"Create","actor":"ana","object":{"id":"unlisted","to":["ana/followers"],"cc":["as:Public"],"content":"no"}},
{"type":"Create","actor":"ana","object":{"id":"followers","to":["ana/followers"],"content":"no"}},
{"type":"Create","actor":"ana","object":{"id":"direct","to":["bo"],"content":"no"}},
{"type":"Announce","actor":"ana","to":["as:Public"],"object":"https://other.example/1"}]}`

func TestMastodonArchive(t *testing.T) {
	files := map[string]string{"outbox.json": outbox, "likes.json": `{"orderedItems":["https://other.example/2"]}`}
	for name, r := range map[string]result{
		"zip":         readString(t, "archive.zip", zipped(files), Options{}),
		"tar.gz":      readString(t, "archive.tar.gz", gzipped(tarred(files)), Options{}),
		"folder":      readPaths(t, folderOf(t, files)),
		"outbox.json": readString(t, "outbox.json", outbox, Options{}),
	} {
		t.Run(name, func(t *testing.T) {
			r.wantPosts(t, "a|#Café|Café", "b|later|")
			r.wantSkipped(t, map[Reason]int{NotPublic: 3, Repost: 1})
			if p := r.posts[1]; p.Lang != "de" || !p.Sensitive || r.posts[0].Sensitive {
				t.Errorf("got %+v", r.posts)
			}
		})
	}
	readString(t, "likes.json", files["likes.json"], Options{}).wantComplaint(t, "no posts")
}

func mastodonStatus(members string) string {
	return `{"id":"1","visibility":"public","account":{"acct":"ana"},"reblog":null,"language":null,` + members + "}\n"
}

func TestMastodonStatuses(t *testing.T) {
	read := func(members string) result { return readString(t, "", mastodonStatus(members), Options{}) }
	read(`"content":"<a>#Øl</a> <a>#हिन्दी</a> <a>#1_2</a> <a href=\"https://x.example\">#fake</a> #bare","tags":[{"name":"ol"},{"name":"हिनदी"}]`).
		wantPosts(t, "1|#Øl #हिन्दी #1_2 #fake #bare|Øl,हिन्दी")
	read(`"content":"#NoLinks #here","tags":[{"name":"nolinks"}]`).wantPosts(t, "1|#NoLinks #here|NoLinks")
	for _, visibility := range []string{`"unlisted"`, `"private"`, `"direct"`, `null`} {
		read(`"content":"a","visibility":`+visibility).wantSkipped(t, map[Reason]int{NotPublic: 1})
	}
	read(`"content":"","reblog":{"id":"2"}`).wantSkipped(t, map[Reason]int{Repost: 1})
}

func blueskyFrame(did, operation, key, record string) string {
	return fmt.Sprintf(`{"did":%q,"time_us":1790000000000000,"kind":"commit","commit":{"operation":%q,"collection":%q,"rkey":%q,"record":%s}}`+"\n",
		did, operation, BlueskyPosts, key, record)
}

var blueskyCapture = blueskyFrame("a", "create", "1", `{"text":"typo"}`) +
	blueskyFrame("a", "create", "2", `{"text":"regret"}`) +
	blueskyFrame("b", "create", "3", `{"text":"leaving"}`) +
	blueskyFrame("a", "delete", "2", "null") +
	blueskyFrame("a", "update", "1", `{"text":"mended"}`) +
	`{"did":"b","kind":"account","account":{"active":false,"status":"deleted"}}
{"did":"a","kind":"account","account":{"active":false,"status":"throttled"}}
{"$type":"message","payload":{"$type":"network.bsky.jetstream.subscribeEvents#commit","seq":7,"did":"c","time":"2026-09-01T10:00:00.000000Z","operation":"create","collection":"app.bsky.feed.post","rkey":"4","record":{"text":"a &amp; b"}}}`

func TestACaptureForgetsWhatWasWithdrawn(t *testing.T) {
	r := readString(t, "", blueskyCapture, Options{})
	r.wantPosts(t, "at://a/app.bsky.feed.post/1|mended|", "at://c/app.bsky.feed.post/4|a &amp; b|")
	r.wantSkipped(t, map[Reason]int{Withdrawn: 2, Superseded: 1, NotAPost: 3})
}

func TestBlueskyFacets(t *testing.T) {
	const text = "é #GoLang #🥳 $ABC #plain"
	facet := func(span, tag string) string {
		start := strings.Index(text, span)
		return fmt.Sprintf(`{"index":{"byteStart":%d,"byteEnd":%d},"features":[{"$type":"app.bsky.richtext.facet#tag","tag":%q}]}`, start, start+len(span), tag)
	}
	facets := []string{facet("#GoLang", "golang"), facet("#🥳", "🥳"), facet("$ABC", "ABC"), facet("$ABC", "$ABC"), facet("missing", "OutOfRange")}
	event, err := DecodeJetstream([]byte(blueskyFrame("a", "create", "1", fmt.Sprintf(
		`{"text":%q,"facets":[%s],"tags":["Extra","two words","\u202eflip"],"langs":["pt-BR"],"labels":{"values":[{"val":"nudity"}]}}`,
		text, strings.Join(facets, ",")))))
	if p := event.Post; err != nil || strings.Join(p.Tags, ",") != "GoLang,🥳,OutOfRange,Extra" || !p.Sensitive || p.Lang != "pt-BR" || p.Time.Unix() != 1790000000 {
		t.Errorf("got %+v, %v", event, err)
	}
}

// The followers call these decoders directly, with whatever a server sends.
func FuzzStreamFrames(f *testing.F) {
	for frame := range strings.Lines(blueskyCapture) {
		f.Add(frame)
	}
	f.Add(blueskyFrame("a", "create", "1", `{"text":"é #go","facets":[{"index":{"byteStart":3,"byteEnd":6},"features":[{"$type":"app.bsky.richtext.facet#tag","tag":"go"}]}]}`))
	f.Add(fmt.Sprintf(`{"event":"update","payload":%q}`, mastodonStatus(`"content":"<p>a<br><br><a>#<span>b</span></a></p>","tags":[{"name":"b"}]`)))
	f.Fuzz(func(t *testing.T, frame string) {
		fromBluesky, blueskyErr := DecodeJetstream([]byte(frame))
		fromMastodon, _, mastodonErr := DecodeMastodonFrame([]byte(frame))
		for _, o := range []outcome{{Event: fromBluesky, err: blueskyErr}, {Event: fromMastodon, err: mastodonErr}} {
			if o.err == nil && o.Change <= Edited {
				wantFit(t, o.Post)
			}
		}
	})
}

func FuzzMarkup(f *testing.F) {
	f.Add(`<p>a &amp; &#x23;b<br/><a href="c">#<span>d</span></a></p><script>e</script>`)
	f.Fuzz(func(t *testing.T, markup string) {
		if post, err := plainPost(Post{Text: strings.ToValidUTF8(markup, "")}); err == nil {
			wantFit(t, post)
		}
	})
}
