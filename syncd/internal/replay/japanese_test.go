package replay_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"hashlight/shared/suggest"
	"hashlight/shared/text"
	"hashlight/syncd/internal/benchmark"
	"hashlight/syncd/internal/learn"
	"hashlight/syncd/internal/replay"
	"hashlight/syncd/internal/source"
)

// The corpus's topics stand in for tags. Only words cut from text without spaces can tell them apart.
func TestJapaneseBeatsTheCommonestTags(t *testing.T) {
	posts := benchmark.Posts(t, "japanese.jsonl.gz")
	for _, profile := range []replay.Profile{replay.Server, replay.Client} {
		model, uses := replay.New(replay.Config{Profile: profile}), map[string]int{}
		var scored, rankedHits, commonHits float64
		for i, post := range posts {
			draft, tags := text.WithoutHashtags(post.Text), strings.Split(post.Label, ";")
			for i, topic := range tags {
				tags[i] = strings.NewReplacer(" ", "", "&", "", ",", "").Replace(topic)
			}
			if i >= len(posts)*4/5 {
				result, err := model.Suggest(suggest.Request{Text: draft, N: 3}, 0)
				if err != nil {
					t.Fatal(err)
				}
				commonest := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
				if scored++; slices.ContainsFunc(commonest[:3], func(tag string) bool { return slices.Contains(tags, tag) }) {
					commonHits++
				}
				if slices.ContainsFunc(result.Suggestions, func(s suggest.Suggestion) bool { return slices.Contains(tags, s.Tag) }) {
					rankedHits++
				}
			}
			model.Learn(learn.Prepare(source.Plain(source.Post{Text: draft + " #" + strings.Join(tags, " #")})))
			for _, tag := range tags {
				uses[tag]++
			}
		}
		if t.Logf("%s: hit@3 is %.3f, and %.3f for the commonest tags", profile, rankedHits/scored, commonHits/scored); rankedHits <= commonHits {
			t.Fail()
		}
	}
}
