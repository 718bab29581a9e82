package operator

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/model/operator/internal/plan"
	"example.com/simrun/scenarios/spec"
)

// mostJobs keeps a slip of the finger from starting thousands of processes.
const mostJobs = 256

// choices is what the operators of a test, taken together, ask of the checks and of Explore.
type choices struct {
	ignored  []audit.Ignored
	accept   []acceptance
	families []plan.Family
	jobs     int
	// mayRejoin is set unless something may hang on what the store does not show.
	mayRejoin bool
}

func (c *crew) choose(ops []Operator) error {
	c.jobs, c.mayRejoin = 1, true
	for _, op := range ops {
		err := c.addChoices(op)
		if err != nil {
			return fmt.Errorf("operator %q: %w", op.Name, err)
		}
	}
	if c.families == nil {
		c.families = plan.Families()
	}
	return nil
}

func (c *crew) addChoices(op Operator) error {
	if op.Jobs < 0 || op.Jobs > mostJobs {
		return fmt.Errorf("its Jobs is %d; give a number of processes, up to %d", op.Jobs, mostJobs)
	}
	c.jobs, c.mayRejoin = max(c.jobs, op.Jobs), c.mayRejoin && len(op.Always)+len(op.AtEnd) == 0 && op.BeforeRun == nil
	for _, family := range op.Faults {
		if !slices.Contains(plan.Families(), plan.Family(family)) {
			return fmt.Errorf("there is no family of faults %q; the families are %v", family, plan.Families())
		}
		c.families = append(c.families, plan.Family(family))
	}
	for _, text := range op.Ignore {
		ignored, err := audit.ParseIgnored(text, c.api.Catalog)
		if err != nil {
			return fmt.Errorf("cannot ignore %q: %w", text, err)
		}
		c.ignored = append(c.ignored, ignored)
	}
	known := append(c.checkNames(), spec.KnownInvariants()...)
	for _, text := range op.Accept {
		i := slices.IndexFunc(known, func(check spec.Invariant) bool {
			return strings.HasPrefix(strings.TrimPrefix(text, checkPrefix)+": ", symptom{Check: check}.name())
		})
		if i < 0 {
			return fmt.Errorf("cannot accept %q: give what a finding prints, or one of the checks %v", text, c.checkNames())
		}
		class := strings.TrimPrefix(strings.TrimPrefix(text, checkPrefix), acceptance{check: known[i]}.String())
		c.accept = append(c.accept, acceptance{known[i], strings.TrimPrefix(class, ": ")})
	}
	return nil
}
