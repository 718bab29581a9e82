package api

import (
	"fmt"
	"slices"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

// Budget is a PodDisruptionBudget.
type Budget struct {
	Meta
	// Spec is replaced whenever it changes, which raises the generation.
	Spec   *BudgetSpec
	Status BudgetStatus
}

// BudgetSpec is what a budget asks for.
type BudgetSpec struct {
	// Selector is never nil.
	Selector labels.Selector
	// At most one of MinAvailable and MaxUnavailable is set.
	MinAvailable, MaxUnavailable *intstr.IntOrString
	// AlwaysAllow is the policy of that name for the eviction of unhealthy pods.
	AlwaysAllow bool
}

// BudgetStatus is written by the disruption controller, and spent by the Eviction API.
type BudgetStatus struct {
	BudgetCounts
	// SyncFailed is the condition of that reason: the controller could not count, and so allows nothing.
	SyncFailed bool
	// Disrupted is in order of name. It is shared between versions, so it is replaced and never changed.
	Disrupted []DisruptedPod
}

// BudgetCounts is the numbers of a [BudgetStatus].
type BudgetCounts struct {
	ObservedGeneration                                               int64
	DisruptionsAllowed, CurrentHealthy, DesiredHealthy, ExpectedPods int
}

// DisruptedPod is an eviction that was granted, and that the controller has not yet seen.
type DisruptedPod struct {
	Name string
	At   time.Duration
}

// Equal reports whether two statuses say the same.
func (s *BudgetStatus) Equal(other *BudgetStatus) bool {
	return s.BudgetCounts == other.BudgetCounts && s.SyncFailed == other.SyncFailed && slices.Equal(s.Disrupted, other.Disrupted)
}

func buildBudget(m Meta, declared spec.Object) Object {
	b := declared.(spec.PodDisruptionBudget)
	m.Original = b.Manifest
	return &Budget{Meta: m, Spec: &BudgetSpec{
		Selector: b.Selector, MinAvailable: b.MinAvailable, MaxUnavailable: b.MaxUnavailable,
		AlwaysAllow: b.UnhealthyPodEvictionPolicy == policyv1.AlwaysAllow,
	}}
}

// Covers reports whether the budget selects a pod.
func (b *Budget) Covers(pod *Pod) bool {
	return b.Key.Namespace == pod.Key.Namespace && b.Spec.Selector.Matches(pod.Labels)
}

// Clone implements [Object].
func (b *Budget) Clone() Object { return Copy(b) }

func (b *Budget) replicas() int { return 0 }

func (b *Budget) sameSpec(old Object) bool { return same(b.Spec, As[*Budget](old).Spec) }

func (b *Budget) takeSpec(built Object) { b.Spec = As[*Budget](built).Spec }

func (b *Budget) set(change spec.Change) {
	b.Spec = Copy(b.Spec)
	switch c := change.(type) {
	case spec.SetMinAvailable:
		b.Spec.MinAvailable, b.Spec.MaxUnavailable = new(intstr.IntOrString(c)), nil
	case spec.SetMaxUnavailable:
		b.Spec.MinAvailable, b.Spec.MaxUnavailable = nil, new(intstr.IntOrString(c))
	case spec.SetBudgetSelector:
		b.Spec.Selector = c.Selector
	case spec.SetUnhealthyPodEvictionPolicy:
		b.Spec.AlwaysAllow = policyv1.UnhealthyPodEvictionPolicyType(c) == policyv1.AlwaysAllow
	}
}

func (b *Budget) describe() string {
	if b.Status.SyncFailed {
		return "unable to count its pods"
	}
	return fmt.Sprintf("%d healthy, %d needed, %d may go", b.Status.CurrentHealthy, b.Status.DesiredHealthy, b.Status.DisruptionsAllowed)
}

func (b *Budget) describeUpdate(old Object) string {
	if As[*Budget](old).Status.Equal(&b.Status) {
		return ""
	}
	return "reports " + b.Key.Path + " as " + b.describe()
}
