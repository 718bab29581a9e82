package kubeyaml

import (
	"encoding/json"
	"iter"
	"strconv"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/yamlfile"
)

// manifestEntries yields a mapping's keys and values with aliases followed. Its own
// entries come first and then those that it merges, so the first of a key wins.
func manifestEntries(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) { yieldEntries(n, yield) }
}

func yieldEntries(n *yaml.Node, yield func(key, value *yaml.Node) bool) bool {
	if n == nil || yamlfile.Unalias(n).Kind != yaml.MappingNode {
		return true
	}
	var merged []*yaml.Node
	for content := yamlfile.Unalias(n).Content; len(content) > 1; content = content[2:] {
		key, value := yamlfile.Unalias(content[0]), yamlfile.Unalias(content[1])
		switch {
		case key.Tag != "!!merge":
			if !yield(key, value) {
				return false
			}
		case value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		default:
			merged = append(merged, value)
		}
	}
	for _, mapping := range merged {
		if !yieldEntries(mapping, yield) {
			return false
		}
	}
	return true
}

// manifestChild finds a mapping's entry by key, or a sequence's by index.
func manifestChild(n *yaml.Node, name string) (key, value *yaml.Node) {
	if n != nil && n.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(name); err == nil && i < len(n.Content) {
			return n.Content[i], yamlfile.Unalias(n.Content[i])
		}
	}
	for key, value := range manifestEntries(n) {
		if key.Value == name {
			return key, value
		}
	}
	return nil, nil
}

// manifestField is a mapping's value for a key, or nil.
func manifestField(n *yaml.Node, name string) *yaml.Node {
	_, value := manifestChild(n, name)
	return value
}

// manifestText is a mapping's scalar for a key, or empty.
func manifestText(n *yaml.Node, name string) string {
	if value := manifestField(n, name); value != nil && !yamlfile.IsNull(value) {
		return value.Value
	}
	return ""
}

func typeOfManifest(n *yaml.Node) Type {
	return Type{manifestText(n, "apiVersion"), manifestText(n, "kind")}
}

// checkKeys reports a mapping's repeated keys. Charts often repeat a label with the
// same value, which is harmless anywhere but at the top of an object.
func (f *manifestFile) checkKeys(n *yaml.Node, top bool) {
	first := map[string]int{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		j, repeated := first[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode || key.Tag == "!!merge":
		case !repeated:
			first[key.Value] = i
		case top:
			f.fail(key, "this key is also on line %d: is a --- missing between two objects?", n.Content[j].Line)
			return
		case value.Kind != yaml.ScalarNode || value.Value != n.Content[j+1].Value:
			f.fail(key, "duplicate key: it is also on line %d", n.Content[j].Line)
		}
	}
}

// toJSON is an object as JSON, with its keys in order.
func (f *manifestFile) toJSON(n *yaml.Node, t Type) []byte {
	fields, _ := f.plainValue(n).(map[string]any)
	if fields == nil {
		return nil
	}
	fields["apiVersion"], fields["kind"] = t.APIVersion, t.Kind
	manifest, err := json.Marshal(fields)
	if err != nil {
		f.fail(n, "this object holds a number that JSON cannot express")
	}
	return manifest
}

func (f *manifestFile) plainValue(n *yaml.Node) any {
	n = yamlfile.Unalias(n)
	switch {
	case n.Kind == yaml.MappingNode:
		f.checkKeys(n, false)
		fields := map[string]any{}
		for key, value := range manifestEntries(n) {
			if _, ok := fields[key.Value]; !ok {
				fields[key.Value] = f.plainValue(value)
			}
		}
		return fields
	case n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = f.plainValue(item)
		}
		return items
	case n.Tag == "!!int", n.Tag == "!!float", n.Tag == "!!bool", n.Tag == "!!null":
		var value any
		if n.Decode(&value) == nil {
			return value
		}
	}
	return n.Value
}
