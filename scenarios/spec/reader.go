package spec

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// yamlReader reads values from one file's YAML. It notes each problem and carries on,
// so that all can be listed at once.
type yamlReader struct {
	file  *textFile
	found problems
}

// fail notes a problem with n.
func (r *yamlReader) fail(n *yaml.Node, format string, args ...any) {
	r.found = append(r.found, r.file.problemIn(n, format, args...))
}

// check notes err, if there is one, and reports whether all is well.
func (r *yamlReader) check(n *yaml.Node, err error) bool {
	if err != nil {
		r.fail(n, "%v", err)
	}
	return err == nil
}

// mismatch notes that n has the wrong shape.
func (r *yamlReader) mismatch(n *yaml.Node, want string) {
	found := quote(unalias(n).Value)
	switch {
	case isNull(n):
		found = "nothing"
	case isMapping(n):
		found = "a mapping"
	case unalias(n).Kind == yaml.SequenceNode:
		found = "a list"
	}
	r.fail(n, "expected %s, found %s", want, found)
}

func isMapping(n *yaml.Node) bool { return unalias(n).Kind == yaml.MappingNode }

// scalar is n's text as typed, whatever type YAML would give it.
func (r *yamlReader) scalar(n *yaml.Node, want string) (string, bool) {
	if unalias(n).Kind != yaml.ScalarNode || isNull(n) {
		r.mismatch(n, want)
		return "", false
	}
	return unalias(n).Value, true
}

// listItems is a list's items. A single value counts as a list of one.
func listItems(n *yaml.Node) []*yaml.Node {
	if unalias(n).Kind == yaml.SequenceNode {
		return unalias(n).Content
	}
	return []*yaml.Node{n}
}

// keyed is one entry of a mapping.
type keyed struct {
	name       string
	key, value *yaml.Node
}

// record is a mapping with its merge keys applied.
type record struct {
	node    *yaml.Node
	entries []keyed
}

// get is the value of a field, or nil if it is absent or empty.
func (m record) get(name string) *yaml.Node {
	for _, e := range m.entries {
		if strings.EqualFold(e.name, name) && !isNull(e.value) {
			return e.value
		}
	}
	return nil
}

// at is where to report a problem with a field: its value, or else the mapping.
func (m record) at(name string) *yaml.Node {
	if n := m.get(name); n != nil {
		return n
	}
	return m.node
}

// keywords reads a mapping whose keys are keywords, so that letter case is ignored.
func (r *yamlReader) keywords(n *yaml.Node, want string) (record, bool) {
	return r.record(n, want, strings.ToLower)
}

// dictionary reads a mapping whose keys are the user's own.
func (r *yamlReader) dictionary(n *yaml.Node, want string) []keyed {
	m, _ := r.record(n, want, func(key string) string { return key })
	return m.entries
}

// record reads a mapping in which two keys are the same if their identities are.
func (r *yamlReader) record(n *yaml.Node, want string, identity func(string) string) (record, bool) {
	if !isMapping(n) {
		r.mismatch(n, want)
		return record{node: n}, false
	}
	content := unalias(n).Content
	m := record{n, make([]keyed, 0, len(content)/2)}
	lines := map[string]int{}
	var merged []*yaml.Node
	for i := 0; i < len(content); i += 2 {
		key, value := content[i], content[i+1]
		if key.Tag == "!!merge" {
			merged = append(merged, listItems(value)...)
		} else if name, ok := r.scalar(key, "a key"); !ok {
			continue
		} else if line, repeated := lines[identity(name)]; repeated {
			r.fail(key, "duplicate key %s, first given on line %d", quote(name), line)
		} else {
			lines[identity(name)] = key.Line
			m.entries = append(m.entries, keyed{name, key, value})
		}
	}
	for _, source := range merged {
		inherited, _ := r.record(source, "a mapping to merge", identity)
		for _, e := range inherited.entries {
			if _, given := lines[identity(e.name)]; !given {
				lines[identity(e.name)] = e.key.Line
				m.entries = append(m.entries, e)
			}
		}
	}
	return m, true
}

// jsonObject is a mapping as encoding/json would hold it.
func (r *yamlReader) jsonObject(entries []keyed) map[string]any {
	object := map[string]any{}
	for _, e := range entries {
		object[e.name] = r.jsonValue(e.value)
	}
	return object
}

func (r *yamlReader) jsonValue(n *yaml.Node) (value any) {
	switch bare := unalias(n); {
	case bare.Kind == yaml.MappingNode:
		return r.jsonObject(r.dictionary(n, ""))
	case bare.Kind == yaml.SequenceNode:
		return append([]any{}, mapped(bare.Content, r.jsonValue)...)
	case bare.Tag == "!!null", bare.Tag == "!!bool", bare.Tag == "!!int", bare.Tag == "!!float":
		r.check(n, bare.Decode(&value))
		return value
	default:
		return bare.Value
	}
}
