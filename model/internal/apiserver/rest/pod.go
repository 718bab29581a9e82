package rest

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var podKind = traits{
	generations: true, returnsDeleted: true, subresources: []Subresource{Binding, Eviction}, keptByStatus: []string{"ownerReferences"},
	selectable: []string{
		"spec.nodeName", "spec.restartPolicy", "spec.schedulerName", "spec.serviceAccountName", "spec.hostNetwork",
		"status.phase", "status.podIP", "status.nominatedNodeName",
	},
	rules: rulesOf[*corev1.Pod]{
		defaults: func(pod *corev1.Pod) { poddefaults.SetPod(&pod.Spec) },
		prepares: preparePod,
		checksSpec: func(pod, old *corev1.Pod) field.ErrorList {
			return append(validatePodSpec(&pod.Spec, specPath), validatePodUpdate(pod, old)...)
		},
	},
	model: modelOf[*corev1.Pod, *api.Pod, spec.Pod]{
		kind: spec.KindPod, manifest: func(pod spec.Pod) spec.Manifest { return pod.Manifest },
		overlay: (*Server).overlayPod, report: (*Server).reportPod, absorb: (*Server).absorbPod, sameSpec: samePodSpec,
		follow: func(out *corev1.Pod, pod *api.Pod) { out.Spec.NodeName = pod.Node },
		template: &templateOf[*corev1.Pod, *api.Pod, spec.Pod]{
			served: func(pod *corev1.Pod) *corev1.PodTemplateSpec {
				return &corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}
			},
			stored:   func(pod *api.Pod) **api.Template { return &pod.Template },
			declared: func(pod spec.Pod) spec.Template { return pod.Template },
		},
	},
}

func (s *Server) overlayPod(out *corev1.Pod, pod *api.Pod, template *corev1.PodTemplateSpec) {
	if pod.Original == nil || s.real != nil {
		out.Annotations = template.Annotations
	}
	if owner := pod.Controller().Key; owner != nil && pod.Original == nil && pod.Mirrors == 0 {
		out.GenerateName = owner.Name + "-"
	}
	if pod.Mirrors != 0 && !metav1.HasAnnotation(out.ObjectMeta, corev1.MirrorPodAnnotationKey) {
		metav1.SetMetaDataAnnotation(&out.ObjectMeta, corev1.MirrorPodAnnotationKey, string(UID(pod.Mirrors)))
	}
	out.Spec = template.Spec
	out.Spec.NodeName = pod.Node
	poddefaults.SetPod(&out.Spec)
}

func (s *Server) absorbPod(pod *api.Pod, in *corev1.Pod, was *api.Pod) {
	pod.Node, pod.Template, pod.Status = in.Spec.NodeName, relabelled(pod.Template, in.Labels), podStatus(in)
	if was != nil {
		pod.Mirrors = was.Mirrors
	}
	// A modelled kubelet would take a client's mirror pod for one of its own.
	if hash, mirror := in.Annotations[corev1.MirrorPodAnnotationKey]; mirror && s.real != nil {
		fill(&pod.Mirrors, ParseUID(types.UID(hash)))
	}
	switch {
	case was != nil && was.Status.Ready() == pod.Status.Ready():
		pod.Status.ReadySince = was.Status.ReadySince
	case pod.Status.Ready():
		pod.Status.ReadySince = s.kernel.Elapsed() - s.readyFor(in)
	}
}

// readyFor is the age of a new Ready condition. Real controllers count minReadySeconds from
// its time, which the kubelet takes before it writes and which keeps only whole seconds.
func (s *Server) readyFor(pod *corev1.Pod) time.Duration {
	for _, c := range pod.Status.Conditions {
		if s.real != nil && c.Type == corev1.PodReady && !c.LastTransitionTime.IsZero() {
			return s.real.Now().Sub(c.LastTransitionTime.Truncate(time.Second))
		}
	}
	return 0
}

// samePodSpec leaves out the node, so that a binding keeps the template.
func samePodSpec(in, old *corev1.Pod) bool {
	moved := in.Spec
	moved.NodeName = old.Spec.NodeName
	return sameOnWire(&moved, &old.Spec)
}

// relabelled is t with the given labels, which its hash leaves out.
func relabelled(t *api.Template, set labels.Set) *api.Template {
	if !labels.Equals(t.Labels, set) {
		t = api.Copy(t)
		t.Labels = set
	}
	return t
}

func preparePod(pod, old *corev1.Pod) {
	admitPod(&pod.Spec)
	if old == nil {
		pod.Status.Phase = corev1.PodPending
	}
	pod.Status.QOSClass = qosClass(&pod.Spec)
}

// admitPod stands for the Priority and DefaultTolerationSeconds admission plugins.
func admitPod(pod *corev1.PodSpec) {
	const patience = 300
	fill(&pod.Priority, new(int32(0)))
	fill(&pod.PreemptionPolicy, new(corev1.PreemptLowerPriority))
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		if !slices.ContainsFunc(pod.Tolerations, func(t corev1.Toleration) bool {
			return (t.Key == taint || t.Key == "") && (t.Effect == corev1.TaintEffectNoExecute || t.Effect == "")
		}) {
			pod.Tolerations = append(pod.Tolerations, corev1.Toleration{
				Key: taint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(patience)),
			})
		}
	}
}

func qosClass(pod *corev1.PodSpec) corev1.PodQOSClass {
	some, all := false, true
	for _, c := range slices.Concat(pod.InitContainers, pod.Containers) {
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			request, limit := c.Resources.Requests[name], c.Resources.Limits[name]
			some = some || !request.IsZero() || !limit.IsZero()
			all = all && !limit.IsZero() && limit.Equal(request)
		}
	}
	switch {
	case !some:
		return corev1.PodQOSBestEffort
	case all:
		return corev1.PodQOSGuaranteed
	}
	return corev1.PodQOSBurstable
}

func validatePodUpdate(pod, old *corev1.Pod) field.ErrorList {
	if old == nil {
		return nil
	}
	if now, was := pod.Spec.ActiveDeadlineSeconds, old.Spec.ActiveDeadlineSeconds; was != nil && (now == nil || *now > *was) {
		return field.ErrorList{field.Invalid(specPath.Child("activeDeadlineSeconds"), now, "may only be lowered")}
	}
	fixed := func(pod *corev1.Pod) *corev1.PodSpec {
		rest := pod.Spec.DeepCopy()
		rest.ActiveDeadlineSeconds, rest.Tolerations, rest.SchedulingGates = nil, nil, nil
		for _, c := range poddefaults.Containers(rest) {
			c.Image = ""
		}
		return rest
	}
	if equality.Semantic.DeepEqual(fixed(pod), fixed(old)) {
		return nil
	}
	return field.ErrorList{field.Forbidden(specPath,
		"pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations`")}
}
