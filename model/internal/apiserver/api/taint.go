package api

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/scenarios/spec"
)

// SystemTaint reports whether Kubernetes itself adds and removes the taints with this key.
func SystemTaint(key string) bool {
	return key == corev1.TaintNodeNotReady || key == corev1.TaintNodeUnreachable || key == corev1.TaintNodeUnschedulable
}

// OwnTaints lists the taints that a user gave the node.
func (n *Node) OwnTaints() []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(n.Taints), func(t corev1.Taint) bool { return SystemTaint(t.Key) })
}

// retaint replaces the user's own taints.
func (n *Node) retaint(own []corev1.Taint) {
	system := slices.DeleteFunc(slices.Clone(n.Taints), func(t corev1.Taint) bool { return !SystemTaint(t.Key) })
	n.Taints = slices.Concat(taintsNotIn(own, system), own)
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
	for i := range taints {
		taint := &taints[i]
		if slices.Contains(effects, taint.Effect) && !slices.ContainsFunc(tolerations, func(t corev1.Toleration) bool { return Tolerates(&t, taint) }) {
			return *taint, true
		}
	}
	return corev1.Taint{}, false
}

// Tolerates is Toleration.ToleratesTaint with Lt and Gt switched off. That method has other
// parameters in k8s.io/api v0.34, with which a user's operator may be built.
func Tolerates(t *corev1.Toleration, taint *corev1.Taint) bool {
	if (t.Effect != "" && t.Effect != taint.Effect) || (t.Key != "" && t.Key != taint.Key) {
		return false
	}
	return t.Operator == corev1.TolerationOpExists || ((t.Operator == "" || t.Operator == corev1.TolerationOpEqual) && t.Value == taint.Value)
}

// DefaultTolerations are those of the admission plugin DefaultTolerationSeconds.
var DefaultTolerations = []corev1.Toleration{
	{Key: corev1.TaintNodeNotReady, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(300))},
	{Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(300))},
}

// Tolerations lists the template's, and those that admission adds where they leave a lost
// node unmentioned. A kubelet lets a pod from a file tolerate every NoExecute taint. The list is shared.
func (p *Pod) Tolerations() []corev1.Toleration {
	var own []corev1.Toleration
	if p.Template.Details != nil {
		own = p.Template.Details.Tolerations
	}
	if p.MirrorSource == spec.SourceFile {
		own = append(slices.Clip(own), corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute})
	}
	if len(own) == 0 {
		return DefaultTolerations
	}
	all := slices.Clip(own)
	for _, added := range DefaultTolerations {
		covers := func(t corev1.Toleration) bool {
			return (t.Key == "" || t.Key == added.Key) && (t.Effect == "" || t.Effect == added.Effect)
		}
		if !slices.ContainsFunc(own, covers) {
			all = append(all, added)
		}
	}
	return all
}

// Repels reports whether a taint keeps the scheduler from placing a pod with these tolerations.
func Repels(taints []corev1.Taint, tolerations []corev1.Toleration) bool {
	_, found := Untolerated(taints, tolerations, corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute)
	return found
}

// Cordon is the taint that a pod must tolerate to be placed on an unschedulable node.
var Cordon = corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// Welcomes reports whether neither a cordon nor a taint keeps the scheduler from placing
// a pod with these tolerations here.
func (n *Node) Welcomes(tolerations []corev1.Toleration) bool {
	return !Repels(n.Taints, tolerations) && (!n.Unschedulable || !Repels([]corev1.Taint{Cordon}, tolerations))
}
