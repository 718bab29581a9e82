package codec

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// Reader reads values from one file's YAML. It notes each problem and carries on,
// so that all can be listed at once.
type Reader struct {
	File  *yamlfile.File
	Found yamlfile.Problems
}

// Fail notes a problem with n.
func (r *Reader) Fail(n *yaml.Node, format string, args ...any) {
	r.Found = append(r.Found, r.File.ProblemIn(n, format, args...))
}

// Check notes err, if there is one.
func (r *Reader) Check(n *yaml.Node, err error) {
	if err != nil {
		r.Fail(n, "%v", err)
	}
}

// Mismatch notes that n has the wrong shape.
func (r *Reader) Mismatch(n *yaml.Node, want string) {
	found := phrase.Quote(yamlfile.Unalias(n).Value)
	switch {
	case yamlfile.IsNull(n):
		found = "nothing"
	case IsMapping(n):
		found = "a mapping"
	case yamlfile.Unalias(n).Kind == yaml.SequenceNode:
		found = "a list"
	}
	r.Fail(n, "expected %s, found %s", want, found)
}

// IsMapping reports whether n is a mapping, or an alias of one.
func IsMapping(n *yaml.Node) bool { return yamlfile.Unalias(n).Kind == yaml.MappingNode }

// Scalar is n's text as typed, whatever type YAML would give it.
func (r *Reader) Scalar(n *yaml.Node, want string) (string, bool) {
	if yamlfile.Unalias(n).Kind != yaml.ScalarNode || yamlfile.IsNull(n) {
		r.Mismatch(n, want)
		return "", false
	}
	return yamlfile.Unalias(n).Value, true
}

// ListItems is a list's items. A single value counts as a list of one.
func ListItems(n *yaml.Node) []*yaml.Node {
	if yamlfile.Unalias(n).Kind == yaml.SequenceNode {
		return yamlfile.Unalias(n).Content
	}
	return []*yaml.Node{n}
}

// Entry is one entry of a mapping.
type Entry struct {
	Name       string
	Key, Value *yaml.Node
}

// Record is a mapping with its merge keys applied.
type Record struct {
	Node    *yaml.Node
	Entries []Entry
}

// Get is the value of a field, or nil if it is absent or empty.
func (m Record) Get(name string) *yaml.Node {
	for _, e := range m.Entries {
		if strings.EqualFold(e.Name, name) && !yamlfile.IsNull(e.Value) {
			return e.Value
		}
	}
	return nil
}

// At is where to report a problem with a field: its value, or else the mapping.
func (m Record) At(name string) *yaml.Node {
	if n := m.Get(name); n != nil {
		return n
	}
	return m.Node
}

// Keywords reads a mapping whose keys are keywords, so that letter case is ignored.
func (r *Reader) Keywords(n *yaml.Node, want string) (Record, bool) {
	return r.Mapping(n, want, strings.ToLower)
}

// Dictionary reads a mapping whose keys are the user's own.
func (r *Reader) Dictionary(n *yaml.Node, want string) []Entry {
	m, _ := r.Mapping(n, want, func(key string) string { return key })
	return m.Entries
}

// Mapping reads a mapping in which two keys are the same if their identities are.
func (r *Reader) Mapping(n *yaml.Node, want string, identity func(string) string) (Record, bool) {
	if !IsMapping(n) {
		r.Mismatch(n, want)
		return Record{Node: n}, false
	}
	content := yamlfile.Unalias(n).Content
	m := Record{n, make([]Entry, 0, len(content)/2)}
	lines := map[string]int{}
	var merged []*yaml.Node
	for i := 0; i < len(content); i += 2 {
		key, value := content[i], content[i+1]
		if key.Tag == "!!merge" {
			merged = append(merged, ListItems(value)...)
			continue
		}
		name, ok := r.Scalar(key, "a key")
		if !ok {
			continue
		}
		if line, repeated := lines[identity(name)]; repeated {
			r.Fail(key, "duplicate key %s, first given on line %d", phrase.Quote(name), line)
		} else {
			lines[identity(name)] = key.Line
			m.Entries = append(m.Entries, Entry{name, key, value})
		}
	}
	for _, source := range merged {
		inherited, _ := r.Mapping(source, "a mapping to merge", identity)
		for _, e := range inherited.Entries {
			if _, given := lines[identity(e.Name)]; !given {
				lines[identity(e.Name)] = e.Key.Line
				m.Entries = append(m.Entries, e)
			}
		}
	}
	return m, true
}

// JSONObject is a mapping as encoding/json would hold it.
func (r *Reader) JSONObject(entries []Entry) map[string]any {
	object := map[string]any{}
	for _, e := range entries {
		object[e.Name] = r.jsonValue(e.Value)
	}
	return object
}

func (r *Reader) jsonValue(n *yaml.Node) (value any) {
	switch bare := yamlfile.Unalias(n); {
	case bare.Kind == yaml.MappingNode:
		return r.JSONObject(r.Dictionary(n, ""))
	case bare.Kind == yaml.SequenceNode:
		return append([]any{}, lists.Map(bare.Content, r.jsonValue)...)
	case bare.Tag == "!!null", bare.Tag == "!!bool", bare.Tag == "!!int", bare.Tag == "!!float":
		r.Check(n, bare.Decode(&value))
		return value
	default:
		return bare.Value
	}
}
