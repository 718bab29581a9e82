package manifest

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

const policyV1beta1 = "policy/v1beta1"

// noPods is a selector that nothing matches and that, unlike a missing one, can be written down.
var noPods = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
	{Key: "simrun/none", Operator: metav1.LabelSelectorOpIn, Values: []string{"a"}},
	{Key: "simrun/none", Operator: metav1.LabelSelectorOpDoesNotExist},
}}

func (c *conversion) budget(o *kubeyaml.Fields[policyv1.PodDisruptionBudgetSpec, kubeyaml.UnreadStatus]) spec.Object {
	given := &o.Spec
	b := spec.PodDisruptionBudget{
		Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, MinAvailable: given.MinAvailable, MaxUnavailable: given.MaxUnavailable, Manifest: c.manifest,
		UnhealthyPodEvictionPolicy: oneOf(c, "spec.unhealthyPodEvictionPolicy", ptr.Deref(given.UnhealthyPodEvictionPolicy, ""),
			policyv1.IfHealthyBudget, policyv1.AlwaysAllow),
	}
	selector := given.Selector
	if selector == nil || c.APIVersion == policyV1beta1 && len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		selector = noPods
	}
	b.Selector = c.selector(selector)
	switch {
	case b.MinAvailable != nil && b.MaxUnavailable != nil:
		c.Flaw("spec.maxUnavailable", "a budget has minAvailable or maxUnavailable, not both")
	case b.MinAvailable != nil:
		c.share("spec.minAvailable", *b.MinAvailable)
	case b.MaxUnavailable != nil:
		c.share("spec.maxUnavailable", *b.MaxUnavailable)
	}
	return b
}
