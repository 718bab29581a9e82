package audit

import (
	"cmp"
	"fmt"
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

// sameEndState is same-end-state.
type sameEndState struct{ reporter }

func (c *sameEndState) Attach(run *invariant.Run) { c.atEnd(run, c.findings) }

func (c *sameEndState) findings(yield func(invariant.Finding) bool) {
	want := c.Reference
	if want == nil || !slices.Equal(want.scenarioWrites, c.scenarioWrites) {
		return
	}
	got := c.State()
	for _, group := range bothKeys(want.groups, got.groups) {
		wanted, have := want.groups[group], got.groups[group]
		if c.reported[occurrence{NoOrphan, group}] || c.reported[occurrence{NoStuckDeletion, group}] {
			continue
		}
		var f invariant.Finding
		if len(have) != len(wanted) {
			f = c.wrongCount(group, wanted, have)
		} else if diffs := want.differences(group, have); len(diffs) > 0 {
			f = c.wrongField(group, diffs[0])
		} else {
			continue
		}
		if !yield(f) {
			return
		}
	}
}

func (c *sameEndState) wrongCount(group string, wanted, have []snapshot) invariant.Finding {
	kind, _, _ := strings.Cut(group, "/")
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
		f.Class, f.Actor = "too few of "+kind, wanted[0].author
		return c.blame(f, c.lastWrite(group))
	}
	f.Class = "too many of " + kind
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

func (c *sameEndState) wrongField(group string, d difference) invariant.Finding {
	f := invariant.Finding{
		Object: group, Class: FieldClass + d.path,
		Message: fmt.Sprintf("at the end, %s of %s is %s, and %s in a run with no fault", d.path, group, show(d.have), show(d.wanted)),
	}
	if strings.HasPrefix(group, "secret/") && strings.HasPrefix(d.path, "data.") {
		f.Message = fmt.Sprintf("at the end, %s of %s is not as in a run with no fault", d.path, group)
	}
	latest := c.records[d.uid].latest
	if latest != nil && latest.Stale == nil && c.crash != nil {
		latest = nil
	}
	return c.blame(f, latest)
}

func show(value string) string {
	if len(value) > shownValue {
		return strings.ToValidUTF8(value[:shownValue], "") + "…"
	}
	return cmp.Or(value, "unset")
}
