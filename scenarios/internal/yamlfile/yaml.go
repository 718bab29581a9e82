package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A file past these limits is refused.
const (
	maxNesting    = 100
	maxAliasNodes = 1_000_000 // YAML nodes that aliases stand for
)

// ParseYAML returns the root of each document that is not empty. Aliases remain, but
// none is circular, and following them all stays within the limits.
func (f *File) ParseYAML() ([]*yaml.Node, Problems) {
	var roots []*yaml.Node
	found := f.EachDocument(func(root *yaml.Node) { roots = append(roots, root) })
	return roots, found
}

// EachDocument is ParseYAML for a file too large to hold as nodes all at once.
func (f *File) EachDocument(visit func(root *yaml.Node)) Problems {
	decoder := yaml.NewDecoder(bytes.NewReader(JoinSurrogates(f.Text)))
	guard := Expansion{File: f}
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return Problems{f.SyntaxProblem(err)}
		}
		for _, root := range document.Content {
			if !guard.Walk(root, 1, nil) {
				return guard.Found
			}
			if !IsNull(root) {
				visit(root)
			}
		}
	}
}

var jsonEscape = regexp.MustCompile(`\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\.`)

// JoinSurrogates respells the escapes of JSON that the YAML parser lacks: surrogate
// pairs, and the slash.
func JoinSurrogates(text []byte) []byte {
	has := func(escape string) bool { return bytes.Contains(text, []byte(escape)) }
	if !has(`\ud`) && !has(`\uD`) && !has(`\/`) || !json.Valid(text) {
		return text
	}
	return jsonEscape.ReplaceAllFunc(text, func(escape []byte) []byte {
		if string(escape) == `\/` {
			return escape[1:]
		}
		var pair string
		if len(escape) == 2 || json.Unmarshal(fmt.Appendf(nil, `"%s"`, escape), &pair) != nil {
			return escape
		}
		r, _ := utf8.DecodeRuneInString(pair)
		return fmt.Appendf(nil, `\U%08X`, r)
	})
}

// Expansion holds a file to the limits on nesting and aliases.
type Expansion struct {
	File    *File
	aliased int
	Found   Problems
}

// Walk reports whether n is within the limits. via is the outermost alias that led to it.
func (e *Expansion) Walk(n *yaml.Node, depth int, via *yaml.Node) bool {
	at := n
	if via != nil {
		at = via
		e.aliased++
	}
	switch {
	case n.Kind == yaml.AliasNode:
		return e.Walk(n.Alias, depth, at)
	case e.aliased > maxAliasNodes:
		e.Found = Problems{e.File.ProblemIn(at, "aliases expand to more than the limit of %d YAML nodes", maxAliasNodes)}
		return false
	case depth > maxNesting && n.Kind != yaml.ScalarNode:
		e.Found = Problems{e.File.ProblemIn(at, "nesting is deeper than the limit of %d", maxNesting)}
		return false
	}
	for _, child := range n.Content {
		if !e.Walk(child, depth+1, via) {
			return false
		}
	}
	return true
}

// Unalias is the node that n stands for.
func Unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// IsNull reports whether n has no value.
func IsNull(n *yaml.Node) bool {
	n = Unalias(n)
	return n.Kind == yaml.ScalarNode && n.Tag == "!!null"
}
