package shrink

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/search/kind"
	"example.com/simrun/scenarios/spec"
)

// passes run in order, again and again, until none makes progress.
var passes = []func(*shrinker){dropSteps, dropObjects, plainSteps, plainObjects, roundTimes}

// drop removes what it can from one of the scenario's lists: halves first, then
// quarters, and so on down to single items.
func drop[T any](s *shrinker, list func(*spec.Scenario) *[]T, pinned func(T) bool) {
	tries, need := s.tries, s.need
	for size := len(*list(s.best)); size > 0; size /= 2 {
		// Most large cuts fail, and a wrong refusal costs nothing: the smaller ones follow.
		s.tries, s.need = tries, need
		if size > 1 {
			s.tries, s.need = max(tries/expectedHits, 1), 1
		}
		for end := len(*list(s.best)); end > 0; end -= size {
			from := max(end-size, 0)
			s.attempt(func(c *spec.Scenario) {
				items := *list(c)
				kept := slices.DeleteFunc(slices.Clone(items[from:end]), func(item T) bool { return pinned == nil || !pinned(item) })
				*list(c) = slices.Concat(items[:from], kept, items[end:])
			})
		}
	}
}

func dropSteps(s *shrinker) {
	drop(s, func(c *spec.Scenario) *[]spec.Step { return &c.Steps }, s.pinned)
	// Some steps go only in pairs, such as a delete and the create that undoes it.
	const pairsUpTo = 6
	for i := 0; i < len(s.best.Steps) && len(s.best.Steps) <= pairsUpTo; i++ {
		for j := i + 1; j < len(s.best.Steps); j++ {
			if !s.pinned(s.best.Steps[i]) && !s.pinned(s.best.Steps[j]) && len(s.best.Steps) > 3 {
				s.attempt(func(c *spec.Scenario) { c.Steps = slices.Delete(slices.Delete(c.Steps, j, j+1), i, i+1) })
			}
		}
	}
	for i := len(s.best.Steps) - 1; i >= 0 && !s.unguarded(); i-- {
		if !s.pinned(s.best.Steps[i]) {
			s.attempt(func(c *spec.Scenario) { fold(c, i) })
		}
	}
}

// fold makes what a step does part of the state at the start, if it can.
func fold(c *spec.Scenario, i int) {
	switch a := c.Steps[i].Action.(type) {
	case spec.Create:
		if _, isNode := a.Object.(spec.Node); isNode {
			return
		}
		c.Objects = append(c.Objects, a.Object)
	case spec.Set:
		replicas, ok := a.Changes[0].(spec.SetReplicas)
		o := slices.IndexFunc(c.Objects, func(o spec.Object) bool { return o.Ref() == a.Target.Ref })
		if !ok || o < 0 || len(a.Changes) > 1 {
			return
		}
		c.Objects[o] = kind.WithWorkload(c.Objects[o], func(w *spec.Workload) { w.Replicas = int(replicas) })
	default:
		return
	}
	c.Steps = slices.Delete(c.Steps, i, i+1)
}

func dropObjects(s *shrinker) {
	drop(s, func(c *spec.Scenario) *[]spec.Object { return &c.Objects }, nil)
	s.attempt(func(c *spec.Scenario) {
		for i, o := range c.Objects {
			c.Objects[i] = kind.WithWorkload(o, func(w *spec.Workload) { w.Placement = nil })
		}
	})
	drop(s, func(c *spec.Scenario) *[]spec.Node { return &c.Nodes }, nil)
	drop(s, func(c *spec.Scenario) *[]spec.Image { return &c.Images }, nil)
	for i := range s.best.Steps {
		if a, ok := s.best.Steps[i].Action.(spec.Apply); ok && !s.pinned(s.best.Steps[i]) {
			for j := len(a.Objects) - 1; j >= 0; j-- {
				editAction(s, i, func(a *spec.Apply) { a.Path, a.Objects = "", slices.Delete(slices.Clone(a.Objects), j, j+1) })
			}
		}
	}
}

// editAction tries a change to a step's action, if that is an A.
func editAction[A spec.Action](s *shrinker, i int, edit func(*A)) {
	if a, ok := s.best.Steps[i].Action.(A); ok {
		edit(&a)
		s.attempt(func(c *spec.Scenario) { c.Steps[i].Action = a })
	}
}

func plainSteps(s *shrinker) {
	s.attempt(func(c *spec.Scenario) {
		// A step that waits only for an event reads best after those that bring it about.
		place := func(step spec.Step) time.Duration {
			if step.When != nil && step.At == 0 {
				return spec.Never
			}
			return step.At
		}
		slices.SortStableFunc(c.Steps, func(a, b spec.Step) int { return cmp.Compare(place(a), place(b)) })
	})
	for i, step := range s.best.Steps {
		if s.asks(step) {
			continue
		}
		if step.When != nil {
			plainTrigger(s, i)
		}
		editAction(s, i, func(a *spec.Delete) { a.Force = false })
		editAction(s, i, func(a *spec.Delete) { a.Target.Newest = false })
		if f, ok := fault.Of(s.best.Steps[i].Action).(fault.Reducible); ok {
			s.attempt(func(c *spec.Scenario) { c.Steps[i].Action = f.Plainer() })
		}
		for _, edit := range plainerTemplates {
			editAction(s, i, func(a *spec.Create) { a.Object = kind.WithTemplate(a.Object, edit) })
		}
	}
}

func plainTrigger(s *shrinker, i int) {
	dropped := s.attempt(func(c *spec.Scenario) { c.Steps[i].When = nil })
	if dropped {
		return
	}
	for _, edit := range []func(*spec.Step){
		func(step *spec.Step) { step.When.After = 0 },
		func(step *spec.Step) { step.When.Nth = 1 },
		func(step *spec.Step) { step.At = 0 },
	} {
		s.attempt(func(c *spec.Scenario) {
			c.Steps[i].When = new(*c.Steps[i].When)
			edit(&c.Steps[i])
		})
	}
}

func plainObjects(s *shrinker) {
	for i := range s.best.Nodes {
		s.attempt(func(c *spec.Scenario) {
			c.Nodes[i] = spec.Node{Name: c.Nodes[i].Name, Sources: c.Nodes[i].Sources, MaxPods: spec.DefaultMaxPods}
		})
		for j := len(s.best.Nodes[i].Sources) - 1; j >= 0 && len(s.best.Nodes[i].Sources) > 1; j-- {
			s.attempt(func(c *spec.Scenario) { c.Nodes[i].Sources = slices.Delete(slices.Clone(c.Nodes[i].Sources), j, j+1) })
		}
	}
	for i := 0; i < len(s.best.Objects) && !s.unguarded(); i++ {
		for _, edit := range plainerTemplates {
			s.attempt(func(c *spec.Scenario) { c.Objects[i] = kind.WithTemplate(c.Objects[i], edit) })
		}
		s.attempt(func(c *spec.Scenario) {
			c.Objects[i] = kind.WithWorkload(c.Objects[i], func(w *spec.Workload) { w.MinReadySeconds = 0 })
		})
		plainer := s.best.Objects[i]
		k, _ := kind.Of(plainer)
		for _, edit := range k.Plainer {
			plainer = edit(plainer)
			s.attempt(func(c *spec.Scenario) { c.Objects[i] = plainer })
		}
		fewerReplicas(s, i)
	}
}

// fewerReplicas lowers a workload's replicas, and those of the steps that set them.
func fewerReplicas(s *shrinker, i int) {
	replicas := 0
	kind.WithWorkload(s.best.Objects[i], func(w *spec.Workload) { replicas = w.Replicas })
	for cut := replicas - 1; cut > 0; {
		lowered := s.attempt(func(c *spec.Scenario) { lowerReplicas(c, i, cut) })
		if !lowered {
			cut /= 2
			continue
		}
		replicas -= cut
		cut = min(cut, replicas-1)
	}
}

func lowerReplicas(c *spec.Scenario, i, cut int) {
	c.Objects[i] = kind.WithWorkload(c.Objects[i], func(w *spec.Workload) {
		w.Replicas -= cut
		w.Placement = w.Placement[:min(len(w.Placement), w.Replicas)]
	})
	for j, step := range c.Steps {
		if set, ok := step.Action.(spec.Set); ok && set.Target.Ref == c.Objects[i].Ref() {
			set.Changes = slices.Clone(set.Changes)
			for k, change := range set.Changes {
				if n, ok := change.(spec.SetReplicas); ok {
					set.Changes[k] = max(n-spec.SetReplicas(cut), 0)
				}
			}
			c.Steps[j].Action = set
		}
	}
}
