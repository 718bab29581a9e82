package format

import (
	"go.yaml.in/yaml/v3"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

var budgetKind = describe(kindForm{
	kind: spec.KindPodDisruptionBudget, resource: spec.PodDisruptionBudgets, spellings: []string{"poddisruptionbudget.policy", "poddisruptionbudgets.policy", "pdb.policy"},
	phrase: "a pdb", list: "budgets", patchable: true,
	fields: budgetFields, wants: budgetStateWants, build: buildBudget, checkSet: checkingAfter(checkBudget),
	flatten: flattening(flattenBudget),
})

// budgetForm is a budget's own fields.
type budgetForm struct {
	// selector is nil if it is for the label app with the budget's name.
	selector                     spec.SetBudgetSelector
	minAvailable, maxUnavailable intstr.IntOrString // noBound unless given
	policy                       policyv1.UnhealthyPodEvictionPolicyType
}

var (
	noBound     = intstr.FromString("")
	blankBudget = budgetForm{minAvailable: noBound, maxUnavailable: noBound, policy: policyv1.IfHealthyBudget}
)

// budgetSelectorValue, unlike a workload's, may be empty.
var budgetSelectorValue = codec.Codec[spec.SetBudgetSelector]{
	Schema: codec.Selector.Schema,
	Read: func(r *codec.Reader, n *yaml.Node) spec.SetBudgetSelector {
		if codec.IsMapping(n) && len(yamlfile.Unalias(n).Content) == 0 {
			return spec.SetBudgetSelector{Selector: labels.Everything()}
		}
		return spec.SetBudgetSelector{Selector: codec.Selector.Read(r, n)}
	},
	Write: func(s spec.SetBudgetSelector) string { return codec.Selector.Write(s.Selector) },
}

var budgetFields = objectTable{
	namespaceField,
	settable[spec.SetBudgetSelector]("selector", "Which pods it covers", budgetSelectorValue, func(f *objectForm) *spec.SetBudgetSelector { return &f.budget.selector }),
	settable[spec.SetMinAvailable]("minAvailable", "How many pods an eviction must leave healthy", shareValue,
		func(f *objectForm) *intstr.IntOrString { return &f.budget.minAvailable }),
	settable[spec.SetMaxUnavailable]("maxUnavailable", "How many pods may be unavailable", shareValue,
		func(f *objectForm) *intstr.IntOrString { return &f.budget.maxUnavailable }),
	settable[spec.SetUnhealthyPodEvictionPolicy]("unhealthyPodEvictionPolicy", "When a pod that is not ready may be evicted",
		codec.Keyword("policy", policyv1.IfHealthyBudget, policyv1.AlwaysAllow),
		func(f *objectForm) *policyv1.UnhealthyPodEvictionPolicyType { return &f.budget.policy }),
}

func buildBudget(r *reader, f objectForm, m codec.Record) []spec.Object {
	checkBudget(r, f, m)
	b := spec.PodDisruptionBudget{Namespace: f.namespace, Name: f.name, Selector: f.budget.selector.Selector, UnhealthyPodEvictionPolicy: f.budget.policy}
	if b.Selector == nil {
		b.Selector = labels.SelectorFromValidatedSet(f.impliedLabels())
	}
	if f.budget.minAvailable != noBound {
		b.MinAvailable = new(f.budget.minAvailable)
	}
	if f.budget.maxUnavailable != noBound {
		b.MaxUnavailable = new(f.budget.maxUnavailable)
	}
	return []spec.Object{b}
}

func checkBudget(r *reader, _ objectForm, m codec.Record) {
	if m.Get("minAvailable") != nil && m.Get("maxUnavailable") != nil {
		r.Fail(m.At("maxUnavailable"), "a budget has minAvailable or maxUnavailable, not both")
	}
}

func flattenBudget(b spec.PodDisruptionBudget, f *objectForm) {
	f.budget = budgetForm{minAvailable: ptr.Deref(b.MinAvailable, noBound), maxUnavailable: ptr.Deref(b.MaxUnavailable, noBound), policy: b.UnhealthyPodEvictionPolicy}
	if !selectsOnly(b.Selector, f.impliedLabels()) {
		f.budget.selector.Selector = b.Selector
	}
}
