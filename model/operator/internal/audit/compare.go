package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// difference is a field that is not as wanted or, if it has no steps, a group of objects
// of the wrong size.
type difference struct {
	group string
	// steps lead to the field, and the first shared of them to something that both sides have.
	steps  []string
	shared int
	// object has the field. wanted or have is nil on the side that lacks it.
	object       snapshot
	wanted, have *value
	// surplus is how many objects too many the group has.
	surplus int
}

func (d difference) path() string { return strings.TrimPrefix(strings.Join(d.steps, ""), ".") }

// place is the field, or the group.
func (d difference) place() place { return place{d.group, strings.Join(d.steps, "")} }

// parent is what both sides have: an object or list that holds the field, or the group's kind.
func (d difference) parent() place {
	if d.steps == nil {
		return place{group: kindOf(d.group)}
	}
	return place{d.group, strings.Join(d.steps[:d.shared], "")}
}

// side is 1 for something extra, -1 for something missing, and 0 for another value.
func (d difference) side() int {
	switch {
	case d.surplus < 0 || (d.wanted != nil && d.have == nil):
		return -1
	case d.surplus > 0 || d.wanted == nil:
		return 1
	}
	return 0
}

// rank puts a status, which mostly follows from the rest, last; and within that, what is
// missing or extra before what has another value.
func (d difference) rank() (rank int) {
	if len(d.steps) > 0 && d.steps[0] == ".status" {
		rank = 2
	}
	if d.side() == 0 {
		rank++
	}
	return rank
}

type place struct{ group, path string }

// leeway is the ways in which runs with no fault have differed.
type leeway map[place]freedom

type freedom uint8

const (
	anyValue freedom = 1 << iota // though it must be there
	mayLack                      // or, for a group, may have any size
	anyNames                     // for its parts
)

func (l leeway) allows(d difference) bool {
	if d.side() == 0 {
		return l[d.place()]&anyValue != 0
	}
	return l[d.place()]&mayLack != 0 || l[d.parent()]&anyNames != 0
}

// widen allows the ways in which two states differ, and reports whether any was new. Where
// something is missing and something else is extra, their names are taken to vary.
func (l leeway) widen(want, got state) (widened bool) {
	sides := map[place]int{}
	for _, d := range l.compare(want, got) {
		widened = true
		if d.side() == 0 {
			l[d.place()] |= anyValue
			continue
		}
		l[d.place()] |= mayLack | anyValue
		if sides[d.parent()] == -d.side() {
			l[d.parent()] |= anyNames
		}
		sides[d.parent()] = d.side()
	}
	return widened
}

// compare lists the differences that are not allowed, the most telling first.
func (l leeway) compare(want, got state) (all []difference) {
	for _, group := range bothKeys(want, got) {
		var diffs []difference
		if surplus := len(got[group]) - len(want[group]); surplus != 0 {
			diffs = []difference{{group: group, surplus: surplus}}
		} else {
			diffs = l.pairOff(group, want[group], got[group])
		}
		all = append(all, slices.DeleteFunc(diffs, l.allows)...)
	}
	slices.SortStableFunc(all, func(a, b difference) int { return cmp.Compare(a.rank(), b.rank()) })
	return all
}

// pairOff sets each object beside the wanted one that is most like it. Those that have an
// equal choose first.
func (l leeway) pairOff(group string, wanted, have []snapshot) (diffs []difference) {
	wanted = slices.Clone(wanted)
	against := func(w, object snapshot) []difference {
		return slices.DeleteFunc(difference{group: group, object: object, wanted: w.value, have: object.value}.leaves(nil), l.allows)
	}
	have = slices.DeleteFunc(slices.Clone(have), func(object snapshot) bool {
		i := slices.IndexFunc(wanted, func(w snapshot) bool { return len(against(w, object)) == 0 })
		if i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		}
		return i >= 0
	})
	for _, object := range have {
		best, fewest := 0, against(wanted[0], object)
		for i := 1; i < len(wanted); i++ {
			if found := against(wanted[i], object); len(found) < len(fewest) {
				best, fewest = i, found
			}
		}
		wanted, diffs = slices.Delete(wanted, best, best+1), append(diffs, fewest...)
	}
	return diffs
}

// leaves appends the differences within d: of scalars, and of items that one side lacks.
func (d difference) leaves(diffs []difference) []difference {
	both := d.wanted != nil && d.have != nil
	wanted, have := d.wanted.children(), d.have.children()
	switch {
	case d.wanted.String() == d.have.String():
		return diffs
	case both && (wanted == nil || have == nil), !both && (len(wanted)+len(have) == 0 || d.steps[len(d.steps)-1][0] == '['):
		return append(diffs, d)
	case both:
		d.shared = len(d.steps)
	}
	for _, step := range bothKeys(wanted, have) {
		part := d
		part.steps, part.wanted, part.have = append(slices.Clip(d.steps), step), wanted[step], have[step]
		diffs = part.leaves(diffs)
	}
	return diffs
}

func bothKeys[M ~map[string]V, V any](a, b M) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)) //maporder:ok they are sorted next
	slices.Sort(keys)
	return slices.Compact(keys)
}
