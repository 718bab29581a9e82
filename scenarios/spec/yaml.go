package spec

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

// parseYAML returns the root of each document that is not empty. Aliases remain, but
// none is circular, and following them all stays within the limits.
func (f *textFile) parseYAML() ([]*yaml.Node, problems) {
	var roots []*yaml.Node
	found := f.eachDocument(func(root *yaml.Node) { roots = append(roots, root) })
	return roots, found
}

// eachDocument is parseYAML for a file too large to hold as nodes all at once.
func (f *textFile) eachDocument(visit func(root *yaml.Node)) problems {
	decoder := yaml.NewDecoder(bytes.NewReader(joinSurrogates(f.text)))
	guard := expansion{file: f}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return problems{f.syntaxProblem(err)}
		}
		for _, root := range document.Content {
			if !guard.walk(root, 1, nil) {
				return guard.found
			}
			if !isNull(root) {
				visit(root)
			}
		}
	}
}

var jsonEscape = regexp.MustCompile(`\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\.`)

// joinSurrogates respells the escapes of JSON that the YAML parser lacks: surrogate
// pairs, and the slash.
func joinSurrogates(text []byte) []byte {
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

// expansion holds a file to the limits on nesting and aliases.
type expansion struct {
	file    *textFile
	aliased int
	found   problems
}

// walk reports whether n is within the limits. via is the outermost alias that led to it.
func (e *expansion) walk(n *yaml.Node, depth int, via *yaml.Node) bool {
	at := n
	if via != nil {
		at = via
		e.aliased++
	}
	switch {
	case n.Kind == yaml.AliasNode:
		return e.walk(n.Alias, depth, at)
	case e.aliased > maxAliasNodes:
		e.found = problems{e.file.problemIn(at, "aliases expand to more than the limit of %d YAML nodes", maxAliasNodes)}
		return false
	case depth > maxNesting && n.Kind != yaml.ScalarNode:
		e.found = problems{e.file.problemIn(at, "nesting is deeper than the limit of %d", maxNesting)}
		return false
	}
	for _, child := range n.Content {
		if !e.walk(child, depth+1, via) {
			return false
		}
	}
	return true
}

// unalias is the node that n stands for.
func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool {
	n = unalias(n)
	return n.Kind == yaml.ScalarNode && n.Tag == "!!null"
}
