package api

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"example.com/simrun/scenarios/spec"
)

// parseNodeAffinity is nil if a template requires none.
func parseNodeAffinity(d *spec.Details) *nodeaffinity.LazyErrorNodeSelector {
	if d == nil || d.Affinity == nil || d.Affinity.NodeAffinity == nil {
		return nil
	}
	required := d.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if required == nil {
		return nil
	}
	return nodeaffinity.NewLazyErrorNodeSelector(required)
}

func (r *Room) hasAffinity(t *Template) bool {
	selector := t.nodeAffinity
	if selector == nil {
		return true
	}
	if r.subject == nil {
		r.subject = &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: r.Name, Labels: withKubeletLabels(r.Name, r.Labels)}}
	}
	matches, _ := selector.Match(r.subject) // As upstream, a malformed term matches no node.
	return matches
}

// PodTerm picks the pods that a rule of placement is about.
type PodTerm struct {
	// TopologyKey is the label whose values divide the nodes into domains.
	TopologyKey string

	selector   labels.Selector
	namespaces []string
	// elsewhere picks further namespaces.
	elsewhere labels.Selector
}

// Matches reports whether the term picks a pod. A namespace has no label but its name.
func (t *PodTerm) Matches(pod *Pod) bool {
	namespace := pod.Key.Namespace
	if !t.selector.Matches(pod.Labels) {
		return false
	}
	return slices.Contains(t.namespaces, namespace) || t.elsewhere.Matches(labels.Set{corev1.LabelMetadataName: namespace})
}

// Spread is a DoNotSchedule topology spread constraint, with its defaults filled in.
type Spread struct {
	PodTerm
	MaxSkew, MinDomains int
	// HonorsAffinity leaves out the nodes that the pod does not select, and HonorsTaints
	// those that repel it.
	HonorsAffinity, HonorsTaints bool
}

// Counts reports whether a pod that has a node adds to its domain. It stands for
// countPodsMatchSelector, but for the rule that a terminating pod does not.
func (s *Spread) Counts(pod *Pod) bool { return !s.selector.Empty() && s.Matches(pod) }

// PodRules is where a pod must be placed in relation to others.
type PodRules struct {
	Affinity, AntiAffinity []PodTerm
	Spread                 []Spread
}

// HasPodRules reports whether the pod's place may depend on those of others.
func (p *Pod) HasPodRules() bool {
	d := p.Template.Details
	return d != nil && (len(d.Spread) > 0 || (d.Affinity != nil && (d.Affinity.PodAffinity != nil || d.Affinity.PodAntiAffinity != nil)))
}

// PodRules parses the pod's required terms and its constraints.
func (p *Pod) PodRules() (rules PodRules) {
	if !p.HasPodRules() {
		return rules
	}
	d := p.Template.Details
	if d.Affinity != nil && d.Affinity.PodAffinity != nil {
		rules.Affinity = p.parseTerms(d.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	if d.Affinity != nil && d.Affinity.PodAntiAffinity != nil {
		rules.AntiAffinity = p.parseTerms(d.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	for _, c := range d.Spread {
		term := corev1.PodAffinityTerm{TopologyKey: c.TopologyKey, LabelSelector: c.LabelSelector, MatchLabelKeys: c.MatchLabelKeys}
		spread := Spread{
			PodTerm: p.parseTerm(term), MaxSkew: int(c.MaxSkew), MinDomains: 1,
			HonorsAffinity: c.NodeAffinityPolicy == nil || *c.NodeAffinityPolicy == corev1.NodeInclusionPolicyHonor,
			HonorsTaints:   c.NodeTaintsPolicy != nil && *c.NodeTaintsPolicy == corev1.NodeInclusionPolicyHonor,
		}
		if c.MinDomains != nil {
			spread.MinDomains = int(*c.MinDomains)
		}
		rules.Spread = append(rules.Spread, spread)
	}
	return rules
}

func (p *Pod) parseTerms(terms []corev1.PodAffinityTerm) (parsed []PodTerm) {
	for _, term := range terms {
		parsed = append(parsed, p.parseTerm(term))
	}
	return parsed
}

func (p *Pod) parseTerm(term corev1.PodAffinityTerm) PodTerm {
	parsed := PodTerm{TopologyKey: term.TopologyKey, namespaces: term.Namespaces, elsewhere: parseSelector(term.NamespaceSelector)}
	if len(term.Namespaces) == 0 && term.NamespaceSelector == nil {
		parsed.namespaces = []string{p.Key.Namespace}
	}
	parsed.selector = parseSelector(term.LabelSelector).
		Add(p.requireOwn(term.MatchLabelKeys, selection.In)...).
		Add(p.requireOwn(term.MismatchLabelKeys, selection.NotIn)...)
	return parsed
}

// requireOwn compares labels with the values that the pod has for them.
func (p *Pod) requireOwn(keys []string, op selection.Operator) (requirements []labels.Requirement) {
	for _, key := range keys {
		r, err := labels.NewRequirement(key, op, []string{p.Labels[key]})
		if err == nil && p.Labels.Has(key) {
			requirements = append(requirements, *r)
		}
	}
	return requirements
}

// parseSelector selects nothing if it is given nil, or what the API server would have refused.
func parseSelector(s *metav1.LabelSelector) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(s)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}
