package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// samples are real files of each service. They are not ours to ship.
const samples = "../../../../shared/formats"

func TestRealFiles(t *testing.T) {
	if _, err := os.Stat(samples); err != nil {
		t.Skip("no samples at", samples)
	}
	type skips = map[Reason]int
	for file, want := range map[string]struct {
		posts, tags int
		skipped     skips
	}{
		"bluesky/jetstream-v1.jsonl":                     {16, 4, skips{NotAPost: 135, NoText: 1}},
		"mastodon/post_akkoma_quote.json":                {1, 0, nil},
		"mastodon/post_edited.json":                      {1, 1, nil},
		"mastodon/post_no_emojis.json":                   {0, 0, skips{NotPublic: 1}},
		"mastodon/post_with_emojis_and_attachments.json": {1, 2, nil},
		"mastodon/post_wordle_linebreaks.json":           {0, 0, skips{NotPublic: 1}},
		"mastodon/quote.json":                            {1, 0, nil},
		"mastodon/streaming_delete.json":                 {0, 0, skips{NotAPost: 1}},
		"mastodon/streaming_update.json":                 {1, 0, nil},
		"twitter-v1/tweets.json":                         {2, 0, skips{Repost: 1}},
		"twitter-v2/cashtags.jsonl":                      {1, 4, nil},
		"twitter-v2/edited.jsonl":                        {1, 0, nil},
		"twitter-v2/flat.jsonl":                          {12, 0, skips{Repost: 8}},
		"twitter-v2/noflat.jsonl":                        {53, 6, skips{Repost: 47}},
		"twitter-v2/streaming_output_with_error.jsonl":   {7, 2, skips{Malformed: 1}},
		"twitter-v2/two_tweets.jsonl":                    {0, 0, skips{Repost: 1}},
	} {
		t.Run(file, func(t *testing.T) {
			r, tags := readPaths(t, filepath.Join(samples, file)), 0
			for _, post := range r.posts {
				tags += len(post.Tags)
				if post.ID == "" || post.Author == "" || post.Time.IsZero() || looksLikeHTML(post.Text) || strings.Contains(post.Text, "&amp;") {
					t.Errorf("got %+v", post)
				}
			}
			if r.wantSkipped(t, want.skipped); len(r.posts) != want.posts || tags != want.tags || (r.err == nil) != (want.posts > 0) {
				t.Errorf("got %d posts, %d tags and error %v", len(r.posts), tags, r.err)
			}
		})
	}
}
