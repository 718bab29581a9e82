package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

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
