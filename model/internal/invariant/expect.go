package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// expect is the invariant of that name, which the scenario's expect and always steps define.
type expect struct{ *Run }

// Expectation is an expect or an always step that has fired.
type Expectation struct {
	spec.Expect
	// Line is zero if it is unknown.
	Line int
	// Always is set if it must go on holding, up to and at Until.
	Always bool
	Until  time.Duration
}

// mismatch is a field that is not as a step wants it.
type mismatch struct{ name, wanted, have string }

func (c expect) Attach(run *Run) {
	c.Run = run
	run.OnExpect(c.fired)
}

func (c expect) fired(e Expectation) {
	key := c.Store.Key(e.Object)
	holds := c.judge(key, &e)
	if !holds || !e.Always {
		return
	}
	c.OnChange(key, func() { holds = holds && c.Kernel.Elapsed() <= e.Until && c.judge(key, &e) })
}

// judge reports a step that does not hold now, and says whether it does.
func (c expect) judge(key *api.Key, e *Expectation) bool {
	summarise := c.Brief
	if slices.ContainsFunc(e.Wants, isOfImages) {
		summarise = c.Summary
	}
	summary := summarise(key)
	var wanted, found []string
	for _, want := range e.Wants {
		for _, m := range c.compare(key, &summary, want) {
			wanted, found = append(wanted, m.name+" "+m.wanted), append(found, m.name+" "+m.have)
		}
	}
	if len(wanted) == 0 {
		return true
	}
	where, always := "an expect step", ""
	if e.Always {
		where, always = "an always step", " always"
	}
	if e.Line > 0 {
		where = fmt.Sprintf("line %d", e.Line)
	}
	c.Report(Finding{
		Actor: "scenario", Object: e.Object.String(),
		Class:   fmt.Sprintf("%s has %s", e.Object, strings.Join(found, ", ")),
		Message: fmt.Sprintf("%s expects %s%s to have %s, but it has %s", where, e.Object, always, strings.Join(wanted, ", "), strings.Join(found, ", ")),
	})
	return false
}

func isOfImages(want spec.Want) bool {
	_, exact := want.(spec.WantImage)
	_, ranged := want.(spec.WantImageRange)
	return exact || ranged
}

func (c expect) compare(key *api.Key, s *truth.Summary, want spec.Want) []mismatch {
	switch w := want.(type) {
	case spec.WantCount:
		return unless(s.Count(w.Field) == w.Count, string(w.Field), w.Count, s.Count(w.Field))
	case spec.WantCountRange:
		return unless(w.Range.Contains(s.Count(w.Field)), string(w.Field), w.Range, s.Count(w.Field))
	case spec.WantImage:
		return unless(s.Images[w.Image] == w.Count, "images."+w.Image, w.Count, s.Images[w.Image])
	case spec.WantImageRange:
		return unless(w.Range.Contains(s.Images[w.Image]), "images."+w.Image, w.Range, s.Images[w.Image])
	case spec.WantRevision:
		return unless(s.Revisions[w.Revision] == w.Replicas, fmt.Sprint("revisions.", w.Revision), w.Replicas, s.Revisions[w.Revision])
	case spec.WantRevisionRange:
		return unless(w.Range.Contains(s.Revisions[w.Revision]), fmt.Sprint("revisions.", w.Revision), w.Range, s.Revisions[w.Revision])
	case spec.WantScaleWrites:
		return unless(slices.Equal(w, s.ScaleWrites), string(spec.FieldScaleWrites), [][2]int(w), s.ScaleWrites)
	case spec.WantFlag:
		return unless(s.Value(w.Field) == w.Value, string(w.Field), w.Value, s.Value(w.Field))
	case spec.WantText:
		have := fmt.Sprint(s.Value(w.Field))
		return unless(have == w.Value, string(w.Field), cmp.Or(w.Value, `""`), cmp.Or(have, `""`))
	case spec.WantFields:
		return mismatchedFields(w, c.Document(key))
	}
	panic(fmt.Sprintf("invariant: unknown want %T", want))
}

func unless[W, H any](agrees bool, name string, wanted W, have H) []mismatch {
	if agrees {
		return nil
	}
	return []mismatch{{name, fmt.Sprint(wanted), fmt.Sprint(have)}}
}
