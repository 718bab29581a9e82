package format

import (
	"cmp"
	"slices"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

// setCheck refuses a set step that an API server would. m has the step's fields. The forms
// are whole only if the object's state before the step is known.
type setCheck func(r *reader, before, after objectForm, m codec.Record)

// checkingAfter makes a setCheck of a check of the outcome alone.
func checkingAfter(check func(*reader, objectForm, codec.Record)) setCheck {
	return func(r *reader, _, after objectForm, m codec.Record) { check(r, after, m) }
}

// checkSets follows each object through its set steps in order of time. Where its state is not
// known beforehand, each step is judged alone.
func (x *resolver) checkSets() {
	var sets []*stepForm
	unknown, states := map[spec.Ref]bool{}, map[spec.Ref]objectForm{}
	for i := range x.form.steps {
		s := &x.form.steps[i]
		kind := kindFormOf(s.ref.Kind)
		switch {
		case s.verb != spec.VerbSet || kind == nil || kind.checkSet == nil:
		case slices.ContainsFunc(s.changes, isPatch):
			unknown[s.ref] = true
		default:
			sets = append(sets, s)
			unknown[s.ref] = unknown[s.ref] || s.trigger.Event != "" || len(x.known[s.ref.String()]) != 1
		}
	}
	slices.SortStableFunc(sets, func(a, b *stepForm) int { return cmp.Compare(a.start, b.start) })
	for _, s := range sets {
		before, followed := states[s.ref]
		switch {
		case unknown[s.ref]:
			before = blankObject
		case !followed:
			before = formOf(x.known[s.ref.String()][0])
		}
		kind, after := kindFormOf(s.ref.Kind), before
		for _, change := range s.changes {
			changeFormOf(kind.kind, change).apply(change, &after)
		}
		kind.checkSet(x.reader, before, after, s.at)
		states[s.ref] = after
	}
}

func isPatch(change spec.Change) bool {
	_, patch := change.(spec.SetFields)
	return patch
}
