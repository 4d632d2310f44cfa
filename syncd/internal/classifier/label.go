package classifier

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hashlight/shared/text"
	"hashlight/syncd/internal/ontology"
	"hashlight/syncd/internal/source"
)

// A Labelling says where labels came from.
type Labelling string

// The labellings. Seed labels follow from tags that most features also see, so they flatter any classifier.
const (
	Given  Labelling = "given"
	Seeded Labelling = "seeds"
)

// theRest is the label of what is not in a Task's Versus.
const theRest = "other"

// A Task says which posts are classified, and into what. Its zero value takes them as they are.
type Task struct {
	// Seeded ignores the posts' own labels.
	Seeded bool
	// TaggedOnly drops the posts with no hashtag.
	TaggedOnly bool
	// Versus names classes to be taken as one, against all the rest.
	Versus []string
}

// Label returns a copy of the posts, labelled for the task. A post with no label of its own gets the class
// of its seed tags; where other posts have labels, only if that is one of theirs.
func (t Task) Label(posts []source.Post, o *ontology.Ontology) ([]source.Post, Labelling, error) {
	posts = slices.DeleteFunc(slices.Clone(posts), func(post source.Post) bool { return t.TaggedOnly && len(post.Tags) == 0 })
	if len(posts) == 0 {
		return nil, "", errors.New("no post has a hashtag")
	}
	labelling, classes := Given, labelsOf(posts)
	if t.Seeded || len(classes) == 0 {
		labelling, classes = Seeded, o.Classes
	}
	for _, name := range t.Versus {
		if !slices.Contains(classes, name) {
			return nil, "", fmt.Errorf("there is no class %q: choose from %s", name, strings.Join(classes[:min(len(classes), 30)], ", "))
		}
	}
	for i := range posts {
		if post := &posts[i]; labelling == Seeded {
			post.Label = t.seedLabel(post.Tags, o)
		} else {
			post.Label = t.givenLabel(post, o, classes)
		}
	}
	switch labels := labelsOf(posts); len(labels) {
	case 0:
		return nil, "", errors.New("no post has a label or one of the ontology's seed tags: name the column with " +
			"--label-column, or describe the topics with --ontology")
	case 1:
		return nil, "", fmt.Errorf("every labelled post is %q, and a classifier needs at least two classes", labels[0])
	}
	return posts, labelling, nil
}

func (t Task) seedLabel(tags []string, o *ontology.Ontology) string {
	if len(t.Versus) == 0 || len(tags) == 0 {
		return o.Label(tags)
	}
	return t.side(slices.ContainsFunc(tags, func(tag string) bool {
		class, isSeed := o.Seeds[text.Identity(tag)]
		return isSeed && slices.Contains(t.Versus, o.Classes[class])
	}))
}

func (t Task) givenLabel(post *source.Post, o *ontology.Ontology, sortedClasses []string) string {
	label := post.Label
	if label == "" {
		seeded := o.Label(post.Tags)
		if _, isClass := slices.BinarySearch(sortedClasses, seeded); isClass && seeded != o.Otherwise {
			label = seeded
		}
	}
	if len(t.Versus) == 0 || label == "" {
		return label
	}
	return t.side(slices.Contains(t.Versus, label))
}

func (t Task) side(inside bool) string {
	name := strings.Join(t.Versus, "/")
	if inside {
		return name
	}
	if name == theRest {
		return "not " + name
	}
	return theRest
}

// labelsOf returns the distinct labels, sorted.
func labelsOf(posts []source.Post) []string {
	labels := map[string]bool{}
	for _, post := range posts {
		labels[post.Label] = true
	}
	delete(labels, "")
	return slices.Sorted(maps.Keys(labels))
}
