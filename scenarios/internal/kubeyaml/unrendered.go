package kubeyaml

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Unrendered is the message for a fault that a Helm template left.
const Unrendered = "unrendered template: render it first, as with helm template"

var (
	// templateAction is "{{" where a key or a value should start.
	templateAction = regexp.MustCompile(`^[ \t]*(?:- +)*(?:[\w./"'-]+:[ \t]+)?\{\{`)
	blockScalar    = regexp.MustCompile(`^( *(?:- +)*)(.*: +)?[|>][-+0-9]* *(#.*)?\n`)
)

// findTemplate is the offset of the first template action in text that does not
// parse, or -1. Block scalars may hold anything, so it passes over them.
func findTemplate(text []byte) int {
	if !bytes.Contains(text, []byte("{{")) {
		return -1
	}
	offset, block := 0, -1 // block is the indentation of the open block scalar's parent
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " ")
		if inBlock := block >= 0 && (len(line)-len(content) > block || startsWithMark(content, "")); !inBlock {
			if action := templateAction.Find(line); action != nil {
				return offset + len(action) - len("{{")
			}
			block = -1
			if opening := blockScalar.FindSubmatch(line); opening != nil && opening[2] != nil {
				block = len(opening[1])
			} else if opening != nil {
				block = len(line) - len(content)
			}
		}
		offset += len(line)
	}
	return -1
}

// findsTemplate reports the first "{{ x }}" in or below n. It parses, as a mapping
// whose key is a mapping.
func (f *manifestFile) findsTemplate(n *yaml.Node) bool {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.MappingNode {
			if n.Style&yaml.FlowStyle != 0 {
				child = n
			}
			f.fail(child, Unrendered)
			return true
		}
		if f.findsTemplate(child) {
			return true
		}
	}
	return false
}

// UnlessTemplate is the message about a bad value, unless a template is the cause.
func UnlessTemplate(value, message string) string {
	if strings.Contains(value, "{{") {
		return Unrendered
	}
	return message
}
