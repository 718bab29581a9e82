package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/simrun/model/internal/invariant"
)

const (
	// FieldClass begins the class of a finding that a field ends with another value.
	FieldClass = "a field differs: "
	// shownValue is the most of a value that a message quotes.
	shownValue = 200
)

// checkEndState is same-end-state.
func (a *Auditor) checkEndState() {
	want := a.Reference
	if want == nil || a.skips(SameEndState) || !slices.Equal(want.acts, a.acts) {
		return
	}
	got := a.State()
	for _, group := range bothKeys(want.groups, got.groups) {
		wanted, have := want.groups[group], got.groups[group]
		if a.reported[occurrence{NoOrphan, group}] || a.reported[occurrence{NoStuckDeletion, group}] {
			continue
		}
		if len(have) != len(wanted) {
			a.reportCount(group, wanted, have)
		} else if diffs := want.differences(group, have); len(diffs) > 0 {
			a.reportField(group, diffs[0])
		}
	}
}

func (a *Auditor) reportCount(group string, wanted, have []snapshot) {
	kind, _, _ := strings.Cut(group, "/")
	f := invariant.Finding{Invariant: SameEndState, Object: group}
	switch {
	case strings.Contains(group, "*"):
		f.Message = fmt.Sprintf("at the end, there are %d of %s, and %d in a run with no fault", len(have), group, len(wanted))
	case len(have) == 0:
		f.Message = fmt.Sprintf("at the end, %s is missing, though a run with no fault has it", group)
	default:
		f.Message = fmt.Sprintf("at the end, %s exists, though a run with no fault lacks it", group)
	}
	if len(have) < len(wanted) {
		f.Class, f.Actor = "too few of "+kind, wanted[0].author
		a.blame(f, a.lastDeed(group))
		return
	}
	f.Class = "too many of " + kind
	a.blame(f, a.surplusBirth(have))
}

// lastDeed is the latest write to any of a group, or nil.
func (a *Auditor) lastDeed(group string) *Deed {
	for _, deed := range slices.Backward(a.Deeds) {
		if a.Mask(deed.Key.Path) == group {
			return deed
		}
	}
	return nil
}

// surplusBirth is the first creation that was blind to an object of the same kind,
// or else the latest.
func (a *Auditor) surplusBirth(objects []snapshot) (birth *Deed) {
	for _, object := range objects {
		r := a.records[object.uid]
		if r == nil || r.birth == nil {
			continue
		}
		if birth = r.birth; birth.Stale != nil && birth.Stale.Cached == nil && birth.Stale.Key.Kind == birth.Key.Kind {
			break
		}
	}
	return birth
}

func (a *Auditor) reportField(group string, d difference) {
	f := invariant.Finding{
		Invariant: SameEndState, Object: group, Class: FieldClass + d.path,
		Message: fmt.Sprintf("at the end, %s of %s is %s, and %s in a run with no fault", d.path, group, show(d.have), show(d.wanted)),
	}
	if strings.HasPrefix(group, "secret/") && strings.HasPrefix(d.path, "data.") {
		f.Message = fmt.Sprintf("at the end, %s of %s is not as in a run with no fault", d.path, group)
	}
	var edit *Deed
	if r := a.records[d.uid]; r != nil && (r.edit.Stale != nil || a.crash == nil) {
		edit = r.edit
	}
	a.blame(f, edit)
}

func show(value string) string {
	if len(value) > shownValue {
		return strings.ToValidUTF8(value[:shownValue], "") + "…"
	}
	return cmp.Or(value, "unset")
}

// difference is a field of an object that is not as wanted.
type difference struct {
	snapshot
	path, wanted, have string
}

// differences sets as many objects as the group has beside its own.
func (s *State) differences(group string, have []snapshot) (diffs []difference) {
	wanted, have := s.ordered(group, s.groups[group]), s.ordered(group, have)
	for i, object := range have {
		for _, path := range bothKeys(wanted[i].values, object.values) {
			if w, h := wanted[i].values[path], object.values[path]; w != h && !s.loose[field{group, path}] {
				diffs = append(diffs, difference{object, path, w, h})
			}
		}
	}
	return diffs
}

// ordered sorts objects with generated names by their contents, to pair them off.
func (s *State) ordered(group string, objects []snapshot) []snapshot {
	contents := func(object snapshot) string {
		values := maps.Clone(object.values)
		maps.DeleteFunc(values, func(path, _ string) bool { return s.loose[field{group, path}] })
		return fmt.Sprint(values)
	}
	return slices.SortedStableFunc(slices.Values(objects), func(x, y snapshot) int { return cmp.Compare(contents(x), contents(y)) })
}

// Loosen stops comparing the fields in which another run with no fault ends
// differently, such as a random password. It reports whether there are any.
func (s *State) Loosen(other *State) bool {
	loose := map[field]bool{}
	for _, group := range slices.Sorted(maps.Keys(s.groups)) {
		if len(other.groups[group]) == len(s.groups[group]) {
			for _, d := range s.differences(group, other.groups[group]) {
				loose[field{group, d.path}] = true
			}
		}
	}
	s.loose = loose
	return len(loose) > 0
}

func bothKeys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)) //maporder:ok they are sorted next
	slices.Sort(keys)
	return slices.Compact(keys)
}
