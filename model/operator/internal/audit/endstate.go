package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/invariant"
)

const (
	// shownValue is the most of a value that a message quotes, and shownFields the most
	// fields of one group that are reported.
	shownValue, shownFields = 200, 10

	tooMany, tooFew = "too many of ", "too few of "
)

// sameEndState is same-end-state.
type sameEndState struct{ reporter }

func (c *sameEndState) Attach(run *invariant.Run) { c.atEnd(run, c.findings) }

func (c *sameEndState) findings(yield func(invariant.Finding) bool) {
	want := c.Reference
	if want == nil || !want.comparable(c.History) || c.hasHiddenGarbage() {
		return
	}
	got, shown := c.end(), map[string]int{}
	c.compared = true
	diffs := slices.DeleteFunc(want.differences(c.History, got), func(d difference) bool {
		return c.reported[occurrence{NoOrphan, d.group}] || c.reported[occurrence{NoStuckDeletion, d.group}]
	})
	if c.Lead != "" {
		i := slices.IndexFunc(diffs, func(d difference) bool { return c.class(d) == c.Lead })
		if i < 0 {
			return
		}
		diffs = slices.Concat(diffs[i:i+1], diffs[:i], diffs[i+1:])
	}
	for i, d := range diffs {
		shown[d.group]++
		if shown[d.group] > shownFields {
			continue
		}
		var f invariant.Finding
		if d.steps == nil {
			f = c.wrongCount(d.group, want.end[d.group], got[d.group])
		} else {
			f = c.wrongField(d)
		}
		f.Class = c.class(d)
		if i == 0 {
			f.Message += alsoWrong(diffs[1:])
		}
		if !yield(f) {
			return
		}
	}
}

// hasHiddenGarbage reports whether the collector has missed a dead owner for its namesake, which is no operator's fault.
func (c *sameEndState) hasHiddenGarbage() bool {
	alive := func(o api.Owner) bool { return c.Store.Owner(o) != nil }
	hasNamesake := func(o api.Owner) bool { return o.Key != nil && c.Store.Get(o.Key) != nil }
	for object := range c.objects {
		if m := object.Metadata(); !m.Deleting() && !slices.ContainsFunc(m.Owners, alive) && slices.ContainsFunc(m.Owners, hasNamesake) {
			return true
		}
	}
	return false
}

func (c *sameEndState) class(d difference) string {
	switch role := c.role(d.group); {
	case d.surplus > 0:
		return tooMany + role
	case d.surplus < 0:
		return tooFew + role
	default:
		return fmt.Sprintf("%s of %s %s", d.path(), role, [...]string{"is missing", "differs", "is extra"}[d.side()+1])
	}
}

// alsoWrong names further differences, since reports fold like findings into the first.
func alsoWrong(rest []difference) string {
	const most = 3
	var places []string
	for _, d := range rest[:min(len(rest), most)] {
		places = append(places, strings.TrimPrefix(d.path()+" of "+d.group, " of "))
	}
	if len(rest) > most {
		places = append(places, "more")
	}
	if places == nil {
		return ""
	}
	return "; also wrong: " + strings.Join(places, ", ")
}

func (c *sameEndState) wrongCount(group string, wanted, have []snapshot) invariant.Finding {
	f := invariant.Finding{Object: group}
	switch {
	case strings.Contains(group, "*"):
		f.Message = fmt.Sprintf("at the end, there are %d of %s, and %d in a run with no fault", len(have), group, len(wanted))
	case len(have) == 0:
		f.Message = fmt.Sprintf("at the end, %s is missing, though a run with no fault has it", group)
	default:
		f.Message = fmt.Sprintf("at the end, %s exists, though a run with no fault lacks it", group)
	}
	if len(have) < len(wanted) {
		f.Actor = wanted[0].author
		return c.blame(f, c.lastWrite(group))
	}
	return c.blame(f, c.surplusCreation(have))
}

// lastWrite is the latest to any of a group, or nil.
func (c *sameEndState) lastWrite(group string) *Write {
	for _, write := range slices.Backward(c.Writes) {
		if c.Mask(write.Key.Path) == group {
			return write
		}
	}
	return nil
}

// surplusCreation is the first that was blind to an object of the same kind, or else the latest.
func (c *sameEndState) surplusCreation(objects []snapshot) (latest *Write) {
	for _, object := range objects {
		w := c.records[object.uid].creation
		if w != nil && w.Stale != nil && w.Stale.Cached == nil && w.Stale.Key.Kind == w.Key.Kind {
			return w
		}
		latest = cmp.Or(w, latest)
	}
	return latest
}

func (c *sameEndState) wrongField(d difference) invariant.Finding {
	f := invariant.Finding{
		Object:  d.group,
		Message: fmt.Sprintf("at the end, %s of %s is %s, and %s in a run with no fault", d.path(), d.group, show(d.have.String()), show(d.wanted.String())),
	}
	if kindOf(d.group) == kindSecret && strings.HasPrefix(d.path(), "data.") {
		f.Message = fmt.Sprintf("at the end, %s of %s is not as in a run with no fault", d.path(), d.group)
	}
	record := c.records[d.object.uid]
	culprit := record.latest
	for _, v := range slices.Backward(record.versions) {
		if c.valueOf(v.Old).at(d.steps...).String() != c.valueOf(v.New).at(d.steps...).String() {
			f.Clues, culprit = append(f.Clues, v.Cause), cmp.Or(v.write, culprit)
			break
		}
	}
	if culprit != nil && culprit.Stale == nil && c.crash != nil {
		culprit = nil
	}
	return c.blame(f, culprit)
}

func show(value string) string {
	if len(value) > shownValue {
		return strings.ToValidUTF8(value[:shownValue], "") + "…"
	}
	return cmp.Or(value, "unset")
}
