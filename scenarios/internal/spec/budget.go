package spec

import (
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// PodDisruptionBudget limits the evictions of the pods that it selects.
type PodDisruptionBudget struct {
	Namespace, Name string
	// Selector is never nil. An empty one selects every pod of the namespace.
	Selector labels.Selector
	// At most one of MinAvailable and MaxUnavailable is set.
	MinAvailable, MaxUnavailable *intstr.IntOrString
	// UnhealthyPodEvictionPolicy is IfHealthyBudget or AlwaysAllow.
	UnhealthyPodEvictionPolicy policyv1.UnhealthyPodEvictionPolicyType
	Manifest                   Manifest
}

// Ref implements [Object].
func (b PodDisruptionBudget) Ref() Ref { return Ref{KindPodDisruptionBudget, b.Namespace, b.Name} }

func (b PodDisruptionBudget) kept() Manifest { return b.Manifest }

func (b PodDisruptionBudget) keeping(m Manifest) Object {
	b.Manifest = m
	return b
}
