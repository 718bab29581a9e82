package rest

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// sourceAnnotation is where a kubelet notes a static pod's source.
const sourceAnnotation = "kubernetes.io/config.source"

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
	if s.real == nil {
		addIdentity(out, pod)
	}
	if pod.Target != "" {
		fill(&out.Spec.Affinity, &corev1.Affinity{})
		fill(&out.Spec.Affinity.NodeAffinity, &corev1.NodeAffinity{})
		out.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = pinnedTo(pod.Target)
	}
	poddefaults.SetPod(&out.Spec)
}

func (s *Server) absorbPod(pod *api.Pod, in *corev1.Pod, was *api.Pod) {
	was = cmp.Or(was, &api.Pod{})
	pod.Node, pod.Template, pod.Target = in.Spec.NodeName, relabelled(pod.Template, in.Labels), targetOf(in.Spec.Affinity)
	pod.Status = s.absorbPodStatus(in, pod.Template.Requests, was.Status)
	pod.Mirrors, pod.MirrorSource = was.Mirrors, was.MirrorSource
	// A modelled kubelet would take a client's mirror pod for one of its own.
	if hash, mirror := in.Annotations[corev1.MirrorPodAnnotationKey]; mirror && s.real != nil {
		fill(&pod.Mirrors, ParseUID(types.UID(hash)))
		fill(&pod.MirrorSource, spec.Source(in.Annotations[sourceAnnotation]))
	}
	// The manifest reader leaves out the tolerations that a DaemonSet or a kubelet adds.
	known := pod.Tolerations()
	added := slices.DeleteFunc(slices.Clone(in.Spec.Tolerations), func(t corev1.Toleration) bool {
		return slices.ContainsFunc(known, func(have corev1.Toleration) bool { return sameToleration(have, t) })
	})
	if len(added) > 0 {
		pod.Template = pod.Template.WithTolerations(added)
	}
}

func sameToleration(a, b corev1.Toleration) bool {
	fill(&a.Operator, corev1.TolerationOpEqual)
	fill(&b.Operator, corev1.TolerationOpEqual)
	return a.MatchToleration(&b) && ptr.Equal(a.TolerationSeconds, b.TolerationSeconds)
}

// pinnedTo is the node affinity that the DaemonSet controller gives a pod.
func pinnedTo(node string) *corev1.NodeSelector {
	return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
		MatchFields: []corev1.NodeSelectorRequirement{{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{node}}},
	}}}
}

// targetOf undoes pinnedTo. It is empty for any other affinity.
func targetOf(affinity *corev1.Affinity) string {
	if affinity == nil || affinity.NodeAffinity == nil {
		return ""
	}
	required := cmp.Or(affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution, &corev1.NodeSelector{})
	for _, term := range required.NodeSelectorTerms {
		for _, match := range term.MatchFields {
			if len(match.Values) == 1 && equality.Semantic.DeepEqual(required, pinnedTo(match.Values[0])) {
				return match.Values[0]
			}
		}
	}
	return ""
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
	fill(&pod.Priority, new(spec.Template{Details: &spec.Details{PriorityClass: pod.PriorityClassName}}.Priority()))
	fill(&pod.PreemptionPolicy, new(corev1.PreemptLowerPriority))
	bare := api.Pod{Template: &api.Template{Template: spec.Template{Details: &spec.Details{Tolerations: pod.Tolerations}}}}
	pod.Tolerations = slices.Clone(bare.Tolerations())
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
