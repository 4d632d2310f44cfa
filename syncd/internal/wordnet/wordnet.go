// Package wordnet reads Princeton's WordNet in the format of wndb(5WN), and finds which words are alike.
package wordnet

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// DefaultDir is where Debian's and Ubuntu's wordnet-base package puts the database.
const DefaultDir = "/usr/share/wordnet"

// A Database holds the meanings of English words. It is safe for concurrent use.
type Database struct {
	classes [len(classes)]class
}

// A class is one part of speech.
type class struct {
	senses     map[string][]synset // by lemma, commonest first
	pointers   map[synset][]synset // to the synsets that are one step away
	exceptions map[string][]string // the lemmas of irregular forms
}

// A synset is a meaning: its byte offset in a data file, times four, plus its class.
type synset uint64

// classes lists the parts of speech, with the rules of morphy(7WN) as pairs of suffix and ending.
var classes = [...]struct {
	name  string
	rules []string
}{
	{"noun", []string{"s", "", "ses", "s", "xes", "x", "zes", "z", "ches", "ch", "shes", "sh", "men", "man", "ies", "y"}},
	{"verb", []string{"s", "", "ies", "y", "es", "e", "es", "", "ed", "e", "ed", "", "ing", "e", "ing", ""}},
	{"adj", []string{"er", "", "est", "", "er", "e", "est", "e"}},
	{"adv", nil},
}

var classOfLetter = map[string]int{"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}

// nearPointers are hypernym, hyponym, their instances, derived form, similar adjective and pertainym.
var nearPointers = map[string]bool{"@": true, "~": true, "@i": true, "~i": true, "+": true, "&": true, `\`: true}

// Load reads the index and data files of a folder, and its lists of irregular forms where it has them.
func Load(dir string) (*Database, error) {
	db := new(Database)
	for i := range classes {
		c, name := &db.classes[i], classes[i].name
		*c = class{make(map[string][]synset), make(map[synset][]synset), make(map[string][]string)}
		err := eachLine(filepath.Join(dir, "index."+name), func(fields []string) bool { return c.readIndex(fields, i) })
		if err == nil {
			err = eachLine(filepath.Join(dir, "data."+name), func(fields []string) bool { return c.readData(fields, i) })
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("WordNet is not in %s: install it (apt-get install wordnet-base), "+
				"or name the folder that holds index.noun with --wordnet", dir)
		}
		if err == nil {
			err = eachLine(filepath.Join(dir, name+".exc"), c.readException)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return db, nil
}

// eachLine passes on the fields before any gloss. It skips the licence, whose lines start with a space.
func eachLine(path string, read func(fields []string) (ok bool)) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	number := 0
	for line := range strings.Lines(string(content)) {
		number++
		line, _, _ = strings.Cut(line, "|")
		if fields := strings.Fields(line); len(fields) > 0 && line[0] != ' ' && !read(fields) {
			return fmt.Errorf("%s:%d is not in WordNet's format", path, number)
		}
	}
	return nil
}

func parseSynset(offset string, class int) (synset, bool) {
	n, err := strconv.ParseUint(offset, 10, 32)
	return synset(n<<2 | uint64(class)), err == nil
}

// parseCount reads the count at an index, which must be followed by that many items of some width.
func parseCount(fields []string, at, base, width int) (int, bool) {
	if at >= len(fields) {
		return 0, false
	}
	n, err := strconv.ParseUint(fields[at], base, 16)
	return int(n), err == nil && at+int(n)*width < len(fields)
}

// readIndex reads "lemma pos synset_cnt … synset_offset…".
func (c *class) readIndex(fields []string, class int) bool {
	n, ok := parseCount(fields, 2, 10, 1)
	if !ok {
		return false
	}
	senses := make([]synset, n)
	for i, offset := range fields[len(fields)-n:] {
		if senses[i], ok = parseSynset(offset, class); !ok {
			return false
		}
	}
	c.senses[strings.Clone(fields[0])] = senses
	return true
}

// readData reads "offset lex_filenum ss_type w_cnt (word lex_id)… p_cnt (symbol offset pos source/target)…".
func (c *class) readData(fields []string, class int) bool {
	from, isOffset := parseSynset(fields[0], class)
	words, hasWords := parseCount(fields, 3, 16, 2)
	pointers, hasPointers := parseCount(fields, 4+2*words, 10, 4)
	if !isOffset || !hasWords || !hasPointers {
		return false
	}
	for i := range pointers {
		pointer := fields[5+2*words+4*i:]
		toClass, isClass := classOfLetter[pointer[2]]
		to, isOffset := parseSynset(pointer[1], toClass)
		if !isClass || !isOffset {
			return false
		}
		if nearPointers[pointer[0]] {
			c.pointers[from] = append(c.pointers[from], to)
		}
	}
	return true
}

// readException reads "form lemma…".
func (c *class) readException(fields []string) bool {
	c.exceptions[fields[0]] = fields[1:]
	return len(fields) > 1
}
