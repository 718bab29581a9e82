package api

import (
	"errors"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

func runningPod(s *Store, t spec.Template) *Pod {
	pod := As[*Pod](s.Build(spec.Pod{Name: "web", Node: "node", Template: t}))
	pod.Status = ReadyStatus(pod.Template, 0)
	s.Seed(pod)
	return pod
}

func TestEviction(t *testing.T) {
	unready := func(p *Pod, _ *Budget) { p.Status.SetReady(false, 0) }
	for name, c := range map[string]struct {
		budgets, healthy, left int
		prepare                func(*Pod, *Budget)
		err                    error
	}{
		"no budget":                   {},
		"room in the budget":          {budgets: 1, healthy: 4, left: 1},
		"no room":                     {budgets: 1, healthy: 2, err: ErrBudgetSpent},
		"two budgets":                 {budgets: 2, healthy: 4, left: 2, err: ErrManyBudgets},
		"unready, in a met budget":    {budgets: 1, healthy: 3, left: 1, prepare: unready},
		"unready, in a broken budget": {budgets: 1, healthy: 1, prepare: unready, err: ErrBudgetSpent},
		"unready, and always allowed": {budgets: 1, healthy: 1, prepare: func(p *Pod, b *Budget) { unready(p, b); b.Spec.AlwaysAllow = true }},
		"pending":                     {budgets: 1, healthy: 1, prepare: func(p *Pod, _ *Budget) { p.Status = PodStatus{} }},
		"a stale status":              {budgets: 1, healthy: 3, left: 1, prepare: func(_ *Pod, b *Budget) { b.Generation++ }, err: ErrBudgetStale},
	} {
		s := newStore()
		pod := runningPod(s, spec.Template{Grace: time.Minute})
		var budget *Budget
		for _, name := range []string{"a", "b"}[:c.budgets] {
			budget = As[*Budget](s.Build(spec.PodDisruptionBudget{Name: name, Selector: labels.Everything()}))
			budget.Status.BudgetCounts = BudgetCounts{ObservedGeneration: 1, CurrentHealthy: c.healthy, DesiredHealthy: 2, DisruptionsAllowed: max(0, c.healthy-2)}
			s.Seed(budget)
		}
		if c.prepare != nil {
			c.prepare(pod, budget)
		}
		evictions := 0
		s.Observe(func(by Author, _ *Change) {
			if by.Evicts {
				evictions++
			}
		})
		_, err := s.Serve(Author{}, new(Evict(pod.Key, DeleteOptions{})))
		after, granted := As[*Pod](s.Get(pod.Key)), c.err == nil
		if !errors.Is(err, c.err) || after.Deleting() != granted || (after.Status.Conditions&DisruptionTarget != 0) != granted || (evictions == 1) != granted {
			t.Errorf("%s: error %v, %d evictions, and the pod %+v", name, err, evictions, after)
		}
		if budget == nil {
			continue
		}
		status := As[*Budget](s.Get(budget.Key)).Status
		if status.DisruptionsAllowed != c.left || len(status.Disrupted) != budget.Status.DisruptionsAllowed-c.left {
			t.Errorf("%s: the budget is left with %+v", name, status)
		}
	}
}

func TestAShorterGraceEndsInThePastOnlyWithoutTheFloor(t *testing.T) {
	for _, c := range []struct {
		floor               bool
		asked, grace, until time.Duration
	}{
		{true, 30 * time.Second, 30 * time.Second, 30 * time.Second},
		{true, 5 * time.Second, time.Second, 20 * time.Second},
		{false, 5 * time.Second, 5 * time.Second, 5 * time.Second},
	} {
		s := newStore()
		s.deadlineFloor = c.floor
		pod := runningPod(s, spec.Template{Grace: time.Minute})
		must(t)(s.Delete(Author{}, pod.Key, DeleteOptions{}))
		s.kernel.Run(20*time.Second, 1)
		d := must(t)(s.Delete(Author{}, pod.Key, DeleteOptions{Grace: &c.asked})).Metadata().Deletion
		if d.Grace != c.grace || d.Deadline() != c.until {
			t.Errorf("%+v: %s, until %s", c, d.Grace, d.Deadline())
		}
	}
}

func TestWhichEditsAPodTakesInPlace(t *testing.T) {
	for _, c := range []struct {
		change           spec.Change
		resizes, inPlace bool
	}{
		{spec.SetImage("v2"), false, true},
		{spec.SetLabels{"a": "b"}, false, true},
		{spec.SetTolerations{{Key: "a"}, {Key: "b"}}, false, true},
		{spec.SetTolerations{{Key: "b"}}, true, false},
		{spec.SetCPU(2), true, true},
		{spec.SetCPU(2), false, false},
		{spec.SetCPU(0), true, false},
		{spec.SetHostPorts{80}, true, false},
		{spec.SetNodeSelector{"a": "b"}, true, false},
		{spec.SetGrace(1), true, false},
		{spec.SetConfig("c"), true, false},
	} {
		s := newStore()
		s.resizes = c.resizes
		template, _ := spec.Template{Requests: spec.Resources{MilliCPU: 1}}.With(spec.SetTolerations{{Key: "a"}})
		pod := runningPod(s, template)
		if got := s.CanEdit(pod, pod.Template.with(c.change)); got != c.inPlace {
			t.Errorf("%#v, with resizes %t: in place %t", c.change, c.resizes, got)
		}
	}
}
