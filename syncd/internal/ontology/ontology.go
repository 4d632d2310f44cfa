// Package ontology reads the YAML files in which an admin describes topics: classes, their concepts, and the
// terminal concepts from which Hybrid Hashtags grow.
package ontology

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"hashlight/shared/text"
)

// MaxBytes is the most that one file may hold: over ten times all the shipped ones.
const MaxBytes = 128 << 10

// An Ontology is the classes of one or more files. It does not change once loaded.
type Ontology struct {
	Classes []string
	// Concepts are the terminal ones, in the files' order. Each belongs to one class.
	Concepts []Concept
	// Seeds gives the class of each seed tag, by its identity.
	Seeds map[string]int
	// Otherwise, if set, is the label of a tagged post with no seed tag.
	Otherwise string
}

// A Concept is a leaf of the ontology.
type Concept struct {
	// Name is as written, and Tag is the identity of the hashtag that spells it.
	Name, Tag string
	Class     int
	// Path leads to it from its class, by relations and concepts in turn.
	Path []string
}

//go:embed shipped/*.yaml
var shippedFiles embed.FS

var shipped = map[string][]string{
	"sports":        {"sports"},
	"entertainment": {"entertainment"},
	"general":       {"sports", "entertainment", "general"},
}

// General returns the default ontology.
var General = sync.OnceValue(func() *Ontology {
	general, err := Load("general")
	if err != nil {
		panic(err)
	}
	return general
})

// Load joins ontologies, each a file's path or the name of a shipped one. With none, it returns General.
func Load(names ...string) (*Ontology, error) {
	if len(names) == 0 {
		names = []string{"general"}
	}
	b := newBuilder()
	for _, name := range names {
		if err := b.load(name); err != nil {
			return nil, err
		}
	}
	return b.Ontology, nil
}

func (b *builder) load(name string) error {
	if shipped[name] == nil {
		content, err := readFile(name)
		if err != nil {
			return err
		}
		return b.parse(name, content)
	}
	for _, part := range shipped[name] {
		content, err := shippedFiles.ReadFile("shipped/" + part + ".yaml")
		if err != nil {
			return err
		}
		if err := b.parse(part, content); err != nil {
			return err
		}
	}
	return nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the ontology %s is neither a file nor one of general, sports and entertainment", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxBytes+1))
}

// Parse reads one file's content. The name is for errors.
func Parse(name string, content []byte) (*Ontology, error) {
	b := newBuilder()
	if err := b.parse(name, content); err != nil {
		return nil, err
	}
	return b.Ontology, nil
}

// Label returns the class that most of a post's seed tags belong to. It returns "" for a tie, for a post with
// no tags, and, unless Otherwise is set, for one with no seeds.
func (o *Ontology) Label(tags []string) string {
	var votes []int
	for _, tag := range tags {
		if class, isSeed := o.Seeds[text.Identity(tag)]; isSeed {
			votes = append(votes, class)
		}
	}
	if len(votes) == 0 && len(tags) > 0 {
		return o.Otherwise
	}
	if class, found := Majority(votes); found {
		return o.Classes[class]
	}
	return ""
}

// Majority returns the class with more votes than any other. It sorts the votes.
func Majority(votes []int) (class int, found bool) {
	slices.Sort(votes)
	most, run := 0, 0
	for i, vote := range votes {
		if run++; i > 0 && vote != votes[i-1] {
			run = 1
		}
		if run >= most {
			class, found, most = vote, run > most, run
		}
	}
	return class, found
}

// tagOf returns the identity of the hashtag that spells a name: "Hip-Hop" is hiphop.
func tagOf(name string) (tag string, valid bool) {
	tag = strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -.'’&/", r) {
			return -1
		}
		return r
	}, strings.TrimPrefix(text.Identity(name), "#"))
	return tag, text.IsHashtag(tag)
}
