package ontology

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	formatVersion = "1"
	commentHint   = "in YAML, # starts a comment, so write a tag without it"
)

// A builder gathers the classes of several files.
type builder struct {
	*Ontology
	file string
	// concepts and seeds remember who claimed a tag first, for the error if another class claims it too.
	concepts, seeds map[string]claim
	// open is set once a file has named no class for the rest.
	open bool
}

type claim struct {
	class int
	place string
}

func newBuilder() *builder {
	return &builder{Ontology: &Ontology{Seeds: map[string]int{}}, concepts: map[string]claim{}, seeds: map[string]claim{}}
}

func (b *builder) place(node ast.Node) string {
	return fmt.Sprintf("%s:%d", b.file, node.GetToken().Position.Line)
}

func (b *builder) errorAt(node ast.Node, format string, args ...any) error {
	return fmt.Errorf("%s: %s", b.place(node), fmt.Sprintf(format, args...))
}

func (b *builder) parse(file string, content []byte) error {
	if b.file = file; len(content) > MaxBytes {
		return fmt.Errorf("%s: an ontology may have at most %d kB", file, MaxBytes>>10)
	}
	content, _, err := transform.Bytes(xunicode.BOMOverride(xunicode.UTF8.NewDecoder()), content)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	tokens := lexer.Tokenize(string(content))
	if err := b.checkLimits(tokens); err != nil {
		return err
	}
	parsed, err := parser.Parse(tokens, 0)
	if syntax, isSyntax := errors.AsType[yaml.Error](err); isSyntax && syntax.GetToken() != nil {
		return fmt.Errorf("%s:%d: %s", file, syntax.GetToken().Position.Line, syntax.GetMessage())
	} else if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	before := len(b.Classes)
	for _, document := range parsed.Docs {
		if document.Body == nil {
			continue
		}
		if err := b.document(document.Body); err != nil {
			return err
		}
	}
	if len(b.Classes) == before {
		return fmt.Errorf(`%s:1: no class is listed under "classes:"`, file)
	}
	return nil
}

// checkLimits comes before parsing, which gives every node a copy of all the keys that lead to it.
func (b *builder) checkLimits(tokens token.Tokens) error {
	const maxNameBytes, maxBrackets, maxIndent = 200, 20, 80
	brackets := 0
	for _, t := range tokens {
		tooDeep := false
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			tooDeep = t.Position.Column > maxIndent
		case token.MappingValueType:
			tooDeep = brackets == 0 && t.Prev != nil && t.Prev.Position.Column > maxIndent
		case token.CommentType:
			continue
		}
		if tooDeep || brackets > maxBrackets {
			return fmt.Errorf("%s:%d: this is nested too deeply", b.file, t.Position.Line)
		}
		if len(t.Value) > maxNameBytes {
			return fmt.Errorf("%s:%d: a name may have at most %d bytes, and a list goes in [brackets]", b.file, t.Position.Line, maxNameBytes)
		}
	}
	return nil
}

func (b *builder) document(body ast.Node) error {
	otherwise := ""
	err := b.eachKey(body, `"classes:"`, func(key string, at, value ast.Node) (err error) {
		switch key {
		case "classes":
			return b.eachKey(value, "a class name and a colon", b.class)
		case "otherwise":
			otherwise, err = b.name(value)
			return err
		case "version":
			if version := value.GetToken().Value; version != formatVersion {
				return b.errorAt(at, "version %s is not known: this program reads version %s", version, formatVersion)
			}
			return nil
		}
		return b.errorAt(at, `%q is not a key of an ontology: classes go under "classes:"`, key)
	})
	// Joined files have a class for the rest only if they all agree on it.
	b.open = b.open || otherwise == "" || b.Otherwise != "" && b.Otherwise != otherwise
	if b.Otherwise = otherwise; b.open {
		b.Otherwise = ""
	}
	return err
}

func (b *builder) class(name string, at, body ast.Node) error {
	if slices.Contains(b.Classes, name) {
		return b.errorAt(at, "the class %q is listed twice", name)
	}
	b.Classes = append(b.Classes, name)
	var seeds ast.Node
	if mapping, isMapping := body.(*ast.MappingNode); isMapping {
		mapping.Values = slices.DeleteFunc(mapping.Values, func(pair *ast.MappingValueNode) bool {
			if pair.Key.GetToken().Value == "seeds" {
				seeds = pair.Value
			}
			return seeds == pair.Value
		})
	}
	var leaves, seedLeaves []leaf
	if err := b.relations(body, nil, &leaves); err != nil {
		return err
	}
	if seeds == nil {
		seedLeaves = leaves
	} else if err := b.related(seeds, []string{"seeds"}, &seedLeaves); err != nil {
		return err
	} else if len(seedLeaves) == 0 {
		return b.errorAt(seeds, "no seed is listed: %s", commentHint)
	}
	if leaves = slices.Concat(leaves, seedLeaves); len(leaves) == 0 {
		return b.errorAt(at, "the class %q has no concepts", name)
	}
	return b.addLeaves(leaves, seedLeaves)
}

type leaf struct {
	Concept
	at ast.Node
}

func (b *builder) addLeaves(concepts, seeds []leaf) error {
	for _, concept := range concepts {
		if _, seen := b.concepts[concept.Tag]; !seen {
			b.Concepts = append(b.Concepts, concept.Concept)
		}
		if err := b.claim(b.concepts, concept); err != nil {
			return err
		}
	}
	for _, seed := range seeds {
		b.Seeds[seed.Tag] = seed.Class
		if err := b.claim(b.seeds, seed); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) claim(claims map[string]claim, l leaf) error {
	if first, seen := claims[l.Tag]; seen && first.class != l.Class {
		return b.errorAt(l.at, "%q already belongs to the class %q, at %s", l.Name, b.Classes[first.class], first.place)
	}
	claims[l.Tag] = claim{l.Class, b.place(l.at)}
	return nil
}

// relations reads what stands under a class or a concept: named relations, or else just its concepts.
func (b *builder) relations(body ast.Node, path []string, leaves *[]leaf) error {
	if body.Type() != ast.MappingType {
		return b.related(body, path, leaves)
	}
	return b.eachKey(body, "a relation", func(relation string, at, value ast.Node) error {
		if value.Type() == ast.NullType {
			return b.errorAt(at, "the relation %q leads to no concept", relation)
		}
		return b.related(value, append(path, relation), leaves)
	})
}

// related reads the concepts that a relation leads to.
func (b *builder) related(node ast.Node, path []string, leaves *[]leaf) error {
	switch node := node.(type) {
	case *ast.NullNode:
		return nil
	case *ast.SequenceNode:
		for _, item := range node.Values {
			if item.Type() == ast.NullType {
				return b.errorAt(item, "an item is empty: %s", commentHint)
			}
			if err := b.related(item, path, leaves); err != nil {
				return err
			}
		}
		return nil
	case *ast.MappingNode:
		return b.eachKey(node, "a concept", func(name string, at, body ast.Node) error {
			if body.Type() == ast.NullType {
				return b.related(at, path, leaves)
			}
			return b.relations(body, append(path, name), leaves)
		})
	}
	name, err := b.name(node)
	if err != nil {
		return err
	}
	tag, valid := tagOf(name)
	if !valid {
		return b.errorAt(node, "%q cannot be a hashtag: a concept is letters, digits and spaces, and a list goes in [brackets]", name)
	}
	*leaves = append(*leaves, leaf{Concept{name, tag, len(b.Classes) - 1, slices.Clone(path)}, node})
	return nil
}

func (b *builder) eachKey(node ast.Node, wanted string, visit func(key string, at, value ast.Node) error) error {
	mapping, isMapping := node.(*ast.MappingNode)
	if !isMapping {
		return b.errorAt(node, "expected %s", wanted)
	}
	for _, pair := range mapping.Values {
		key, err := b.name(pair.Key)
		if err != nil {
			return err
		}
		if err := visit(key, pair.Key, pair.Value); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) name(node ast.Node) (string, error) {
	switch node.Type() {
	case ast.StringType, ast.IntegerType, ast.FloatType, ast.BoolType:
	default:
		return "", b.errorAt(node, "expected a name, but found YAML's %s", strings.ToLower(node.Type().String()))
	}
	name := strings.TrimSpace(node.GetToken().Value)
	if strings.ContainsRune(name, unicode.ReplacementChar) {
		return "", b.errorAt(node, "the text is not UTF-8")
	}
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return "", b.errorAt(node, "%q is not a name", name)
	}
	return name, nil
}
