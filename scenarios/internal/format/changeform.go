package format

import (
	"encoding/json"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/phrase"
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

// changeFormOf is how a kind spells a change other than [spec.SetFields]. For one that the kind
// lacks, which reading will refuse, it is how some other kind does.
func changeFormOf(kind spec.Kind, change spec.Change) *changeForm {
	typ := reflect.TypeOf(change)
	for _, k := range append(formsWhere(func(k *kindForm) bool { return k.kind == kind }), kindForms...) {
		for _, f := range k.fields {
			if f.change != nil && f.change.typ == typ {
				return f.change
			}
		}
	}
	return nil
}

// patchKeys are the top-level fields of a built-in kind that a merge patch can change.
var patchKeys = []string{"metadata", "spec", "status"}

func isPatchKey(e codec.Entry) bool { return slices.Contains(patchKeys, e.Name) }

// readChanges reads the fields of a set step.
func (r *reader) readChanges(m codec.Record, what string, s *stepForm) {
	before := len(r.Found)
	switch kind := kindFormOf(s.ref.Kind); {
	case kind == podKind:
		slices.Concat(kind.changes, picking).Read(r.Reader, m, what, s)
	case kind == nil, kind.patchable && r.Keep && slices.ContainsFunc(m.Entries, isPatchKey):
		s.changes = r.readPatch(m, what, kind != nil || s.ref.Kind == spec.KindCronJob)
	default:
		kind.changes.Read(r.Reader, m, what, s)
	}
	if len(s.changes) == 0 && len(r.Found) == before {
		r.Fail(m.Node, "%s needs a field to change", what)
	}
}

// readPatch reads a JSON merge patch. hasSpec says that the kind has no field beside patchKeys.
func (r *reader) readPatch(m codec.Record, what string, hasSpec bool) []spec.Change {
	if len(m.Entries) == 0 {
		return nil
	}
	for _, e := range m.Entries {
		// An API server would drop such a field, and the step would seem to have worked.
		if hasSpec && !isPatchKey(e) {
			r.Fail(e.Key, "%s is here a merge patch of its manifest: put %s under spec", what, phrase.Quote(e.Name))
		}
	}
	patch, err := json.Marshal(r.JSONObject(m.Entries))
	r.Check(m.Node, err)
	return []spec.Change{spec.SetFields(patch)}
}

func writeChanges(kind spec.Kind, changes []spec.Change) (pairs []string) {
	for _, change := range changes {
		if patch, ok := change.(spec.SetFields); ok {
			pairs = append(pairs, codec.FlowFields(patch)...)
		} else {
			pairs = append(pairs, changeFormOf(kind, change).write(change))
		}
	}
	return pairs
}
