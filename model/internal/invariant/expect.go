package invariant

import (
	"fmt"
	"strings"

	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// expect is the invariant of that name, which the scenario's expect steps define.
type expect struct{ *Run }

func (c expect) Attach(run *Run) {
	c.Run = run
	run.OnExpect(c.judge)
}

func (c expect) judge(line int, e spec.Expect) {
	summary := c.Summary(c.Store.Key(e.Object))
	var wanted, found []string
	for _, want := range e.Wants {
		if name, w, have := compare(&summary, want); w != have {
			wanted, found = append(wanted, name+" "+w), append(found, name+" "+have)
		}
	}
	if len(wanted) == 0 {
		return
	}
	where := "an expect step"
	if line > 0 {
		where = fmt.Sprintf("line %d", line)
	}
	c.Report(Finding{
		Actor: "scenario", Object: e.Object.String(),
		Class:   fmt.Sprintf("%s has %s", e.Object, strings.Join(found, ", ")),
		Message: fmt.Sprintf("%s expects %s to have %s, but it has %s", where, e.Object, strings.Join(wanted, ", "), strings.Join(found, ", ")),
	})
}

func compare(s *truth.Summary, want spec.Want) (name, wanted, have string) {
	switch w := want.(type) {
	case spec.WantImage:
		return "images." + w.Image, fmt.Sprint(w.Count), fmt.Sprint(s.Images[w.Image])
	case spec.WantRevision:
		return fmt.Sprintf("revisions.%d", w.Revision), fmt.Sprint(w.Replicas), fmt.Sprint(s.Revisions[w.Revision])
	case spec.WantScaleWrites:
		return string(spec.FieldScaleWrites), fmt.Sprint([][2]int(w)), fmt.Sprint(s.ScaleWrites)
	case spec.WantCount:
		return string(w.Field), fmt.Sprint(w.Count), fmt.Sprint(s.Count(w.Field))
	}
	panic(fmt.Sprintf("invariant: unknown want %T", want))
}
