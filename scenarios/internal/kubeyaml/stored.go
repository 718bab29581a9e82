package kubeyaml

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// ReadStored visits one object's JSON, as an API server holds it. Unknown fields are passed
// over, and a problem is placed by its path.
func ReadStored(data []byte, kinds map[string][]string, visit func(*Object)) error {
	var fields map[string]any
	err := kjson.Unmarshal(data, &fields)
	if err != nil {
		return fmt.Errorf("not a Kubernetes object: %w", err)
	}
	f, root := (&Reader{Kinds: kinds, Visit: visit}).newFile(&yamlfile.File{}, false), nodeOf(fields)
	f.stored = true
	var all []error
	for _, flaw := range f.readObject(root, typeOfManifest(root)) {
		all = append(all, fmt.Errorf("%s: %s", flaw.path, flaw.message))
	}
	for _, p := range f.found {
		all = append(all, errors.New(p.Message))
	}
	return errors.Join(all...)
}

// nodeOf is decoded JSON as YAML. The YAML parser itself refuses some JSON, such as a
// long key or a raw U+007F.
func nodeOf(value any) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch v := value.(type) {
	case map[string]any:
		n.Kind = yaml.MappingNode
		for _, key := range slices.Sorted(maps.Keys(v)) {
			n.Content = append(n.Content, nodeOf(key), nodeOf(v[key]))
		}
	case []any:
		n.Kind, n.Content = yaml.SequenceNode, lists.Map(v, nodeOf)
	case nil:
		n.Tag = "!!null"
	case string:
		n.Value = v
	default: // a number or a boolean
		n.Value = fmt.Sprint(v)
	}
	return n
}
