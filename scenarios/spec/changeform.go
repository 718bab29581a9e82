package spec

import (
	"encoding/json"
	"slices"

	"go.yaml.in/yaml/v3"
)

// readChanges reads the fields of a set step.
func (r *reader) readChanges(m record, what string, s *stepForm) {
	before := len(r.found)
	if !s.ref.Kind.modelled() {
		if patch, err := json.Marshal(r.jsonObject(m.entries)); r.check(m.node, err) && len(m.entries) > 0 {
			s.changes = []Change{SetFields(patch)}
		}
	} else {
		changeTables[s.ref.Kind].read(r, m, what, s)
	}
	if len(s.changes) == 0 && len(r.found) == before {
		r.fail(m.node, "%s needs a field to change", what)
	}
}

// changeTables reads a set step's parameters for each kind.
var changeTables = func() map[Kind]table[stepForm] {
	tables := map[Kind]table[stepForm]{}
	for kind, fields := range changeFields {
		tables[kind] = mapped(fields, func(f field[objectForm]) field[stepForm] {
			return field[stepForm]{name: f.name, help: f.help, schema: f.schema, read: func(r *reader, n *yaml.Node, s *stepForm) {
				s.changes = append(s.changes, f.readChange(r, n))
			}}
		})
	}
	tables[KindPod] = slices.Concat(tables[KindPod], picking)
	return tables
}()

// jsonObject is a mapping as encoding/json would hold it.
func (r *reader) jsonObject(entries []keyed) map[string]any {
	object := map[string]any{}
	for _, e := range entries {
		object[e.name] = r.jsonValue(e.value)
	}
	return object
}

func (r *reader) jsonValue(n *yaml.Node) (value any) {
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

// everyChange has a field for each type of change.
var everyChange = slices.Concat(changeFields[KindDeployment], changeFields[KindNode], changeFields[KindService])

func writeChanges(changes []Change) (pairs []string) {
	for _, change := range changes {
		if patch, ok := change.(SetFields); ok {
			pairs = append(pairs, flowFields(patch)...)
		}
		for _, f := range everyChange {
			if value, ok := f.writeChange(change); ok {
				pairs = append(pairs, f.name+": "+value)
				break
			}
		}
	}
	return pairs
}
