package format

import (
	"cmp"
	"maps"
	"slices"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

// kubectl apply leaves alone what neither its manifest nor the one before gives. The models'
// objects do not show what a manifest left out, so that is worked out here and put in the
// step, where it also survives in a saved file.

// keptForm is a [spec.Kept], with its object as [spec.Ref.String] spells it.
type keptForm struct{ of, field, key string }

var keepField = codec.Bind("keep", "Fields that stay as they are", codec.ListOf(codec.Table[keptForm]{
	codec.Bind("of", "One of the applied objects", codec.Text, func(k *keptForm) *string { return &k.of }).Needed(),
	codec.Bind("field", "A field, as a set step names it", codec.Text, func(k *keptForm) *string { return &k.field }).Needed(),
	codec.Bind("key", "One entry of labels or nodeSelector", codec.Text, func(k *keptForm) *string { return &k.key }),
}.Codec("a field to keep", keptForm{})), func(s *stepForm) *[]keptForm { return &s.keeps })

// refs finds the step's objects by name.
func (s *stepForm) refs() map[string]spec.Ref {
	refs := map[string]spec.Ref{}
	for i := 0; i < len(s.objects) && len(s.keeps) > 0; i++ {
		ref := s.objects[i].object.Ref()
		refs[ref.String()] = ref
	}
	return refs
}

func (s *stepForm) kept() (keeps []spec.Kept) {
	refs := s.refs()
	for _, k := range s.keeps {
		keeps = append(keeps, spec.Kept{Object: refs[k.of], Field: spec.KeptField(k.field), Key: k.key})
	}
	return keeps
}

// setKept is the inverse of kept. It leaves out those of objects that the step lacks.
func (s *stepForm) setKept(keeps []spec.Kept) {
	for _, k := range keeps {
		s.keeps = append(s.keeps, keptForm{k.Object.String(), string(k.Field), k.Key})
	}
	refs := s.refs()
	s.keeps = slices.DeleteFunc(s.keeps, func(k keptForm) bool { return refs[k.of] == spec.Ref{} })
}

func (x *resolver) checkKeeps(s *stepForm) {
	refs := s.refs()
	for _, k := range s.keeps {
		switch kind := kindFormOf(refs[k.of].Kind); {
		case kind == nil:
			x.Fail(s.at.At("keep"), "%s is not among the modelled objects that this step applies", phrase.Quote(k.of))
		case !slices.Contains(kind.changes.Names(), k.field):
			x.Check(s.at.At("keep"), phrase.Unknown("field", k.field, kind.changes.Names()))
		case (k.key != "") != (k.field == "labels" || k.field == "nodeSelector"):
			x.Fail(s.at.At("keep"), `labels and nodeSelector need a "key", and no other field takes one`)
		}
	}
}

// mergeApplies has each apply step keep what a set step changes, if both its manifest
// and the object's last one omit that.
func (x *resolver) mergeApplies() {
	changed := x.changedFields()
	if len(changed) == 0 {
		return
	}
	// The state at the start is a step before all others.
	steps := []*stepForm{{start: -1, objects: x.form.objects}}
	for i := range x.form.steps {
		steps = append(steps, &x.form.steps[i])
	}
	slices.SortStableFunc(steps, func(a, b *stepForm) int { return cmp.Compare(a.start, b.start) })
	histories := map[spec.Ref][]definition{}
	for _, s := range steps {
		for _, d := range s.objects {
			if ref := d.object.Ref(); changed[ref] != nil {
				histories[ref] = append(histories[ref], definition{d, s})
			}
		}
	}
	for _, ref := range slices.SortedFunc(maps.Keys(histories), func(a, b spec.Ref) int { return cmp.Compare(a.String(), b.String()) }) {
		for _, field := range changed[ref] {
			keepIfOmitted(histories[ref], field)
		}
	}
}

// definition is an object as one step gives it.
type definition struct {
	declared
	step *stepForm
}

// keepIfOmitted goes through an object's definitions in order of time. Where events decide
// that order, a field is kept only if all of them omit it.
func keepIfOmitted(history []definition, k keptForm) {
	gives := func(d definition) bool {
		return !d.imported || !d.given.Omits(d.object, spec.KeptField(k.field), k.key)
	}
	unordered := slices.ContainsFunc(history, func(d definition) bool { return d.step.trigger.Event != "" })
	if unordered && slices.ContainsFunc(history, gives) {
		return
	}
	for i, d := range history {
		served := spec.ManifestOf(d.object) != nil // the API server merges those
		lastOmits := unordered || (i > 0 && !gives(history[i-1]))
		if d.step.verb == spec.VerbApply && !served && lastOmits && !gives(d) && !slices.Contains(d.step.keeps, k) {
			d.step.keeps = append(d.step.keeps, k)
		}
	}
}

// changedFields is what set steps change in each modelled object.
func (x *resolver) changedFields() map[spec.Ref][]keptForm {
	changed, seen := map[spec.Ref][]keptForm{}, map[keptForm]bool{}
	for i := range x.form.steps {
		s := &x.form.steps[i]
		for _, change := range s.changes {
			for _, key := range keysOf(change) {
				k := keptForm{s.ref.String(), changeFormOf(s.ref.Kind, change).key, key}
				if !seen[k] {
					seen[k], changed[s.ref] = true, append(changed[s.ref], k)
				}
			}
		}
	}
	return changed
}

// keysOf is the entries that a change sets. A field that has none counts as one, with no name.
func keysOf(change spec.Change) []string {
	switch c := change.(type) {
	case spec.SetLabels:
		return slices.Sorted(maps.Keys(c))
	case spec.SetNodeSelector:
		return slices.Sorted(maps.Keys(c))
	case spec.SetFields:
		return nil
	}
	return []string{""}
}
