package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
)

// Manifests and short lists share these rules. Each function checks what an API server would,
// and gives the one spelling of a value. No error repeats a part of it, which may be a secret
// that lost its indentation.

var taintEffects = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}

// respell corrects a keyword's letter case. It reports false unless the word is empty or a choice.
func respell[T ~string](word *T, choices ...T) bool {
	if *word == "" {
		return true
	}
	var err error
	*word, err = phrase.ParseKeyword("", string(*word), choices)
	return err == nil
}

func isLabel(key, value string) bool {
	return len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) == 0
}

// Taint stands for validateNodeTaints.
func Taint(t corev1.Taint) (corev1.Taint, error) {
	t.TimeAdded = nil
	known := respell(&t.Effect, taintEffects...)
	switch {
	case !known || t.Effect == "":
		return t, errors.New("a taint's effect is " + phrase.Either(taintEffects))
	case !isLabel(t.Key, t.Value):
		return t, errors.New("a taint's key and value must be valid as a label's")
	}
	return t, nil
}

// Toleration stands for ValidateTolerations. The operator Equal is left empty.
func Toleration(t corev1.Toleration) (corev1.Toleration, error) {
	knownEffect := respell(&t.Effect, taintEffects...)
	knownOperator := respell(&t.Operator, corev1.TolerationOpEqual, corev1.TolerationOpExists, "Lt", "Gt") // k8s.io/api v0.34 has no names for the last two.
	if t.Operator == corev1.TolerationOpEqual {
		t.Operator = ""
	}
	exists := t.Operator == corev1.TolerationOpExists
	switch {
	case !knownEffect:
		return t, errors.New("a toleration's effect is " + phrase.Either(taintEffects))
	case !knownOperator:
		return t, errors.New("a toleration's operator is Equal, Exists, Lt or Gt")
	case t.Key == "" && !exists:
		return t, errors.New("a toleration needs a key, or the operator Exists")
	case t.Value != "" && exists:
		return t, errors.New("a toleration with the operator Exists has no value")
	case t.Key != "" && !isLabel(t.Key, ""):
		return t, errors.New("a toleration's key must be valid as a label's")
	case t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute:
		return t, errors.New("tolerationSeconds needs the effect NoExecute")
	}
	return t, nil
}

// RequiredAffinity is a copy of an affinity's required terms, or nil if it has none.
func RequiredAffinity(given *corev1.Affinity) (*corev1.Affinity, error) {
	if given == nil {
		return nil, nil
	}
	var required corev1.Affinity
	var terms []corev1.PodAffinityTerm
	if a := given.NodeAffinity; a != nil && a.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		nodes := a.RequiredDuringSchedulingIgnoredDuringExecution
		_, err := nodeaffinity.NewNodeSelector(nodes)
		if err != nil || len(nodes.NodeSelectorTerms) == 0 {
			return nil, errors.New("a required node affinity needs nodeSelectorTerms whose keys, operators and values are valid")
		}
		required.NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: nodes}
	}
	if a := given.PodAffinity; a != nil && len(a.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
		required.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: a.RequiredDuringSchedulingIgnoredDuringExecution}
		terms = append(terms, a.RequiredDuringSchedulingIgnoredDuringExecution...)
	}
	if a := given.PodAntiAffinity; a != nil && len(a.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
		required.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: a.RequiredDuringSchedulingIgnoredDuringExecution}
		terms = append(terms, a.RequiredDuringSchedulingIgnoredDuringExecution...)
	}
	for _, term := range terms {
		err := checkTopology(term.TopologyKey, term.LabelSelector, term.NamespaceSelector)
		if err != nil {
			return nil, err
		}
	}
	if required == (corev1.Affinity{}) {
		return nil, nil
	}
	return tidyCopy(&required), nil
}

// Prefers reports whether a pod has rules that only sway the scheduler's scoring.
func Prefers(pod *corev1.PodSpec) bool {
	a := cmp.Or(pod.Affinity, &corev1.Affinity{})
	return a.NodeAffinity != nil && len(a.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution) > 0 ||
		a.PodAffinity != nil && len(a.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution) > 0 ||
		a.PodAntiAffinity != nil && len(a.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution) > 0 ||
		slices.ContainsFunc(pod.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool {
			return c.WhenUnsatisfiable == corev1.ScheduleAnyway
		})
}

// RequiredSpread is a copy of the DoNotSchedule constraints, which one is unless it says otherwise.
func RequiredSpread(given []corev1.TopologySpreadConstraint) (required []corev1.TopologySpreadConstraint, err error) {
	for _, c := range lists.Map(given, tidyCopy) {
		c.WhenUnsatisfiable = cmp.Or(c.WhenUnsatisfiable, corev1.DoNotSchedule)
		known := respell(&c.WhenUnsatisfiable, corev1.DoNotSchedule, corev1.ScheduleAnyway)
		for _, policy := range []*corev1.NodeInclusionPolicy{c.NodeAffinityPolicy, c.NodeTaintsPolicy} {
			if policy == nil {
				continue
			}
			valid := respell(policy, corev1.NodeInclusionPolicyHonor, corev1.NodeInclusionPolicyIgnore)
			if !valid {
				return nil, errors.New("nodeAffinityPolicy and nodeTaintsPolicy are Honor or Ignore")
			}
		}
		switch {
		case !known:
			return nil, errors.New("whenUnsatisfiable is DoNotSchedule or ScheduleAnyway")
		case c.MaxSkew < 1 || c.MinDomains != nil && *c.MinDomains < 1:
			return nil, errors.New("a spread constraint's maxSkew and minDomains are at least 1")
		}
		err = checkTopology(c.TopologyKey, c.LabelSelector)
		if err != nil {
			return nil, err
		}
		if c.WhenUnsatisfiable == corev1.DoNotSchedule {
			required = append(required, c)
		}
	}
	return required, nil
}

func checkTopology(key string, selectors ...*metav1.LabelSelector) error {
	if !isLabel(key, "") {
		return errors.New("each rule needs a topologyKey that is valid as a label's key")
	}
	for _, selector := range selectors {
		_, err := metav1.LabelSelectorAsSelector(selector)
		if err != nil {
			return errors.New(invalidSelector)
		}
	}
	return nil
}

const invalidSelector = "the selector has a label or an operator that is not valid"

// tidyCopy is a deep copy of a part of a Kubernetes object, in which empty lists and maps are nil.
func tidyCopy[T any](value T) (tidy T) {
	text, _ := json.Marshal(value) // Kubernetes' types always encode, and decode again
	_ = json.Unmarshal(text, &tidy)
	return tidy
}
