package spec

import (
	"encoding/json"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
)

// changeForm is how one type of [Change] is read and written.
type changeForm struct {
	typ  reflect.Type
	read func(*yamlReader, *yaml.Node) Change
	// write gives "key: value".
	write func(Change) string
}

func changeBy[C Change, V any](key string, c codec[V]) *changeForm {
	return &changeForm{
		typ:   reflect.TypeFor[C](),
		read:  func(r *yamlReader, n *yaml.Node) Change { return convert[C](c.read(r, n)) },
		write: func(change Change) string { return key + ": " + c.write(convert[V](change)) },
	}
}

// convert is the conversion To(value), which type parameters cannot express.
func convert[To, From any](value From) To {
	return reflect.ValueOf(value).Convert(reflect.TypeFor[To]()).Interface().(To)
}

// changeForms has every type of change but [SetFields].
var changeForms = func() map[reflect.Type]*changeForm {
	forms := map[reflect.Type]*changeForm{}
	for _, k := range kindForms {
		for _, f := range k.fields {
			if f.change != nil {
				forms[f.change.typ] = f.change
			}
		}
	}
	return forms
}()

// readChanges reads the fields of a set step.
func (r *reader) readChanges(m record, what string, s *stepForm) {
	before := len(r.found)
	switch kind := s.ref.Kind.form(); {
	case kind == podKind:
		slices.Concat(kind.changes, picking).read(r.yamlReader, m, what, s)
	case kind != nil:
		kind.changes.read(r.yamlReader, m, what, s)
	case len(m.entries) > 0:
		patch, err := json.Marshal(r.jsonObject(m.entries))
		r.check(m.node, err)
		s.changes = []Change{SetFields(patch)}
	}
	if len(s.changes) == 0 && len(r.found) == before {
		r.fail(m.node, "%s needs a field to change", what)
	}
}

func writeChanges(changes []Change) (pairs []string) {
	for _, change := range changes {
		if patch, ok := change.(SetFields); ok {
			pairs = append(pairs, flowFields(patch)...)
		} else {
			pairs = append(pairs, changeForms[reflect.TypeOf(change)].write(change))
		}
	}
	return pairs
}
