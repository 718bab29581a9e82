package cluster

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// The default budget of steps grows with the cluster, the scenario and its length.
const (
	budgetBase         = 2_000_000
	budgetPerItem      = 2_000
	budgetPerPodSecond = 2
)

// spent says what budget a run has used up, and when.
func (c *cluster) spent() string {
	return fmt.Sprintf("%d steps by %s", c.budget, spec.FormatDuration(c.kernel.Elapsed().Round(time.Millisecond)))
}

func defaultBudget(s *spec.Scenario) int64 {
	items := int64(len(s.Nodes))
	for declared := range declarations(s) {
		items += 1 + int64(api.DeclaredReplicas(declared))
	}
	for _, step := range s.Steps {
		if set, ok := step.Action.(spec.Set); ok {
			for _, change := range set.Changes {
				if replicas, ok := change.(spec.SetReplicas); ok {
					items += int64(replicas)
				}
			}
		}
	}
	return budgetBase + (items+int64(len(s.Steps)))*budgetPerItem + items*int64(s.Duration/time.Second)*budgetPerPodSecond
}

// declarations yields the objects that a scenario declares, creates or applies.
func declarations(s *spec.Scenario) iter.Seq[spec.Object] {
	return func(yield func(spec.Object) bool) {
		all := func(objects ...spec.Object) bool {
			return !slices.ContainsFunc(objects, func(o spec.Object) bool { return !yield(o) })
		}
		more := all(s.Objects...)
		for i := 0; more && i < len(s.Steps); i++ {
			switch a := s.Steps[i].Action.(type) {
			case spec.Create:
				more = yield(a.Object)
			case spec.Apply:
				more = all(a.Objects...)
			}
		}
	}
}
