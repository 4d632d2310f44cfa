package classifier

import (
	"context"
	"strconv"

	"hashlight/shared/text"
	"hashlight/syncd/internal/features"
	"hashlight/syncd/internal/hybridtags"
	"hashlight/syncd/internal/source"
	"hashlight/syncd/internal/topics"
	"hashlight/syncd/internal/wordnet"
)

// ldaTopics is the paper's number.
const ldaTopics = 10

// A Rival is another way to make a post's tags into features.
type Rival struct {
	Technique string `json:"technique"`
	Score
}

// rivals fills Table 4. As in the paper, each technique gives a post a new set of tags, for naive Bayes to learn.
// LDA and WordNet see the tags of all posts, and not only the training set's, which is to their advantage.
func rivals(ctx context.Context, posts []source.Post, o Options, db *wordnet.Database) ([]Rival, error) {
	options := Options{Mode: Batch, Learner: Bayes, Features: features.Hybrid, Ontology: o.Ontology, K: o.K, Train: o.Train}
	hybrid, err := Test(ctx, posts, options)
	if err != nil {
		return nil, err
	}
	topicOf, err := topicsOfTags(ctx, posts)
	if err != nil {
		return nil, err
	}
	techniques := []struct {
		name    string
		rewrite func(tag string) []string
	}{
		{"LDA", func(tag string) []string { return []string{topicOf(tag)} }},
		{"LDA with ontology tags", func(tag string) []string {
			if member, found := hybrid.Model.extractor.Members[text.Identity(tag)]; found && member.Origin != hybridtags.TweetBased {
				return []string{topicOf(tag), tag}
			}
			return []string{topicOf(tag)}
		}},
		{"WordNet", relativesOfTags(posts, db)},
	}
	var rows []Rival
	options.Features = features.Tags
	for _, technique := range techniques {
		rewritten := make([]source.Post, len(posts))
		for i, post := range posts {
			rewritten[i].Label = post.Label
			for _, tag := range post.Tags {
				rewritten[i].Tags = append(rewritten[i].Tags, technique.rewrite(tag)...)
			}
		}
		run, err := Test(ctx, rewritten, options)
		if err != nil {
			return nil, err
		}
		rows = append(rows, Rival{technique.name, Measure(run.Predictions)})
	}
	return append(rows, Rival{"Hybrid Hashtags", Measure(hybrid.Predictions)}), nil
}

// topicsOfTags fits LDA with each post's tags as its words, and returns a tag's likeliest topic.
func topicsOfTags(ctx context.Context, posts []source.Post) (func(tag string) string, error) {
	var builder topics.Builder
	for _, post := range posts {
		identities := make([]string, len(post.Tags))
		for i, tag := range post.Tags {
			identities[i] = text.Identity(tag)
		}
		builder.AddText(identities, nil, "")
	}
	model, err := topics.Fit(ctx, &builder.Corpus, topics.Options{Kind: topics.LDA, K: ldaTopics, Threads: 1})
	if err != nil {
		return nil, err
	}
	table := model.Table()
	return func(tag string) string {
		id, _ := builder.FindWord(text.Identity(tag))
		if heaviestFirst := table.Of(id); len(heaviestFirst) > 0 {
			return strconv.Itoa(int(heaviestFirst[0].Topic))
		}
		return ""
	}, nil
}

// relativesOfTags returns a tag's words, each with the other tags' words that WordNet finds close to it.
func relativesOfTags(posts []source.Post, db *wordnet.Database) func(tag string) []string {
	// This admits the synonyms of a word's first two senses, and what is one step from its first.
	const leastSimilarity = 0.5
	var words numbering
	for _, post := range posts {
		for _, tag := range post.Tags {
			for _, word := range features.SplitTag(tag) {
				words.of(word)
			}
		}
	}
	related := db.Relate(words.names)
	return func(tag string) []string {
		found := features.SplitTag(tag)
		for _, word := range found {
			for _, relation := range related[words.of(word)] {
				if relation.Similarity >= leastSimilarity {
					found = append(found, words.names[relation.Word])
				}
			}
		}
		return found
	}
}
