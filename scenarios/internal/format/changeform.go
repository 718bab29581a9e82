package format

import (
	"encoding/json"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

// changeForm is how one type of [Change] is read and written.
type changeForm struct {
	key  string
	typ  reflect.Type
	read func(*codec.Reader, *yaml.Node) spec.Change
	// write gives "key: value".
	write func(spec.Change) string
	apply func(spec.Change, *objectForm)
}

func changeBy[C spec.Change, V any](key string, c codec.Codec[V], place func(*objectForm) *V) *changeForm {
	return &changeForm{
		key:   key,
		typ:   reflect.TypeFor[C](),
		read:  func(r *codec.Reader, n *yaml.Node) spec.Change { return convert[C](c.Read(r, n)) },
		write: func(change spec.Change) string { return key + ": " + c.Write(convert[V](change)) },
		apply: func(change spec.Change, f *objectForm) { *place(f) = convert[V](change) },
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
func (r *reader) readChanges(m codec.Record, what string, s *stepForm) {
	before := len(r.Found)
	switch kind := kindFormOf(s.ref.Kind); {
	case kind == podKind:
		slices.Concat(kind.changes, picking).Read(r.Reader, m, what, s)
	case kind != nil:
		kind.changes.Read(r.Reader, m, what, s)
	case len(m.Entries) > 0:
		for _, e := range m.Entries {
			// An API server would drop such a field, and the step would seem to have worked.
			if slices.Contains(spec.RealKinds, s.ref.Kind) && !slices.Contains([]string{"metadata", "spec", "status"}, e.Name) {
				r.Fail(e.Key, "%s takes a merge patch of its manifest, such as spec: {replicas: …}", what)
			}
		}
		patch, err := json.Marshal(r.JSONObject(m.Entries))
		r.Check(m.Node, err)
		s.changes = []spec.Change{spec.SetFields(patch)}
	}
	if len(s.changes) == 0 && len(r.Found) == before {
		r.Fail(m.Node, "%s needs a field to change", what)
	}
}

func writeChanges(changes []spec.Change) (pairs []string) {
	for _, change := range changes {
		if patch, ok := change.(spec.SetFields); ok {
			pairs = append(pairs, codec.FlowFields(patch)...)
		} else {
			pairs = append(pairs, changeForms[reflect.TypeOf(change)].write(change))
		}
	}
	return pairs
}
