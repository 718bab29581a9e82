package api

import (
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	helpers "k8s.io/component-helpers/scheduling/corev1"
)

// SystemTaint reports whether Kubernetes itself adds and removes the taints with this key.
func SystemTaint(key string) bool {
	return key == corev1.TaintNodeNotReady || key == corev1.TaintNodeUnreachable || key == corev1.TaintNodeUnschedulable
}

// OwnTaints lists the taints that a user gave the node.
func (n *Node) OwnTaints() []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(n.Taints), func(t corev1.Taint) bool { return SystemTaint(t.Key) })
}

// HasTaint reports whether the node has a taint with the key and effect of t.
func (n *Node) HasTaint(t corev1.Taint) bool { return hasTaint(n.Taints, t) }

func hasTaint(taints []corev1.Taint, t corev1.Taint) bool {
	return slices.ContainsFunc(taints, func(have corev1.Taint) bool { return have.MatchTaint(&t) })
}

// taintsNotIn lists those of taints that others lacks.
func taintsNotIn(others, taints []corev1.Taint) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(t corev1.Taint) bool { return hasTaint(others, t) })
}

// DescribeTaints spells taints as kubectl does.
func DescribeTaints(taints []corev1.Taint) string {
	words := make([]string, len(taints))
	for i := range taints {
		words[i] = taints[i].ToString()
	}
	return strings.Join(words, ", ")
}

// Untolerated returns the first taint with one of the effects that no toleration matches.
func Untolerated(taints []corev1.Taint, tolerations []corev1.Toleration, effects ...corev1.TaintEffect) (corev1.Taint, bool) {
	if len(taints) == 0 {
		return corev1.Taint{}, false
	}
	counts := func(t *corev1.Taint) bool { return slices.Contains(effects, t.Effect) }
	return helpers.FindMatchingUntoleratedTaint(logr.Discard(), taints, tolerations, counts, false)
}

// Tolerates reports whether a toleration matches a taint.
func Tolerates(toleration *corev1.Toleration, taint *corev1.Taint) bool {
	return toleration.ToleratesTaint(logr.Discard(), taint, false)
}
