package cluster

import (
	"fmt"
	"slices"

	"example.com/simrun/scenarios/spec"
)

// Unfired lists, by index, the expect and always steps that never fired.
func (o *Outcome) Unfired() (steps []int) {
	if o.cluster == nil {
		return o.Elsewhere.Unfired
	}
	for i := range o.cluster.steps {
		if s := &o.cluster.steps[i]; !s.fired && (s.Action.Verb() == spec.VerbExpect || s.Action.Verb() == spec.VerbAlways) {
			steps = append(steps, i)
		}
	}
	return steps
}

// Untested follows the expect steps of one scenario through its runs, which may come
// in any order.
type Untested struct {
	begun bool
	// steps has the index of each that fired in none of the runs so far.
	steps []int
}

// Add counts a run in, if it reached its end.
func (u *Untested) Add(o *Outcome) {
	switch {
	case o.Err != nil:
	case !u.begun:
		u.begun, u.steps = true, slices.Clone(o.Unfired())
	case len(u.steps) > 0:
		unfired := o.Unfired()
		u.steps = slices.DeleteFunc(u.steps, func(i int) bool { return !slices.Contains(unfired, i) })
	}
}

// Err names the first expect step that fired in no run. It is nil if there is none.
func (u *Untested) Err(s *spec.Scenario) error {
	if len(u.steps) == 0 {
		return nil
	}
	first := step{Step: &s.Steps[u.steps[0]], number: u.steps[0] + 1}
	return fmt.Errorf("%s fired in no run, so it was not tested", first.cite())
}
