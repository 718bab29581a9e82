package rest

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// configAnnotation carries a template's Config, when no manifest accounts for it.
const configAnnotation = "simrun/config"

var phases = [...]corev1.PodPhase{
	api.Pending: corev1.PodPending, api.Running: corev1.PodRunning, api.Succeeded: corev1.PodSucceeded, api.Failed: corev1.PodFailed,
}

var podConditions = map[corev1.PodConditionType]api.Conditions{
	corev1.PodInitialized: api.Initialized, corev1.ContainersReady: api.ContainersReady, corev1.PodReady: api.Ready,
}

// template spells out a pod's definition, for the caller to change.
func (s *Server) template(t *api.Template) (out corev1.PodTemplateSpec) {
	data, ok := s.templates[t]
	if !ok {
		written, was := writtenTemplate(t.Original)
		overlayTemplate(&written, was, t.Template)
		defaultPodSpec(&written.Spec)
		data = encode(written)
		s.templates[t] = data
	}
	mustDecode(data, &out)
	return out
}

// writtenTemplate is the template in a pod's or a workload's manifest, and what
// the models made of it. With no manifest, it has one empty container.
func writtenTemplate(manifest spec.Manifest) (written corev1.PodTemplateSpec, was spec.Template) {
	var workload struct {
		Spec struct {
			Template *corev1.PodTemplateSpec `json:"template"`
		} `json:"spec"`
	}
	workload.Spec.Template = &written
	// The manifest has been read before, so only its absence can fail.
	declared, _ := spec.FromManifest(manifest)
	switch o := declared.(type) {
	case spec.Pod:
		was, _ = o.Template, decodeJSON(manifest, &written)
	case spec.ReplicaSet:
		was, _ = o.Template, decodeJSON(manifest, &workload)
	case spec.Deployment:
		was, _ = o.Template, decodeJSON(manifest, &workload)
	default:
		was.Grace = spec.DefaultGrace
	}
	if len(written.Spec.Containers) == 0 {
		written.Spec.Containers = []corev1.Container{{Name: "main"}}
	}
	return written, was
}

// overlayTemplate applies what a scenario's steps have changed since the manifest
// was written. Like them, it acts on the first container.
func overlayTemplate(out *corev1.PodTemplateSpec, was, now spec.Template) {
	first := &out.Spec.Containers[0]
	out.Labels, out.Spec.NodeSelector = now.Labels, now.NodeSelector
	if now.Image != was.Image {
		first.Image = now.Image
	}
	if now.Requests != was.Requests {
		first.Resources.Requests = setResources(first.Resources.Requests, now.Requests)
	}
	if !slices.Equal(now.HostPorts, was.HostPorts) {
		first.Ports = slices.DeleteFunc(first.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 })
		for _, port := range now.HostPorts {
			first.Ports = append(first.Ports, corev1.ContainerPort{HostPort: port, ContainerPort: port})
		}
	}
	if now.Grace != was.Grace {
		out.Spec.TerminationGracePeriodSeconds = new(int64(now.Grace / time.Second))
	}
	if now.Config != was.Config {
		metav1.SetMetaDataAnnotation(&out.ObjectMeta, configAnnotation, now.Config)
	}
}

// setResources replaces the CPU and memory in a list. Zero means none.
func setResources(list corev1.ResourceList, r spec.Resources) corev1.ResourceList {
	if list == nil {
		list = corev1.ResourceList{}
	}
	delete(list, corev1.ResourceCPU)
	delete(list, corev1.ResourceMemory)
	if r.MilliCPU > 0 {
		list[corev1.ResourceCPU] = *quantity.NewMilliQuantity(r.MilliCPU, quantity.DecimalSI)
	}
	if r.Memory > 0 {
		list[corev1.ResourceMemory] = *quantity.NewQuantity(r.Memory, quantity.BinarySI)
	}
	return list
}

func (s *Server) overlayPod(out *corev1.Pod, pod *api.Pod) {
	template := s.template(pod.Template)
	if pod.Original == nil {
		out.Annotations = template.Annotations
		if owner := pod.Controller().Key; owner != nil && pod.Mirrors == 0 {
			out.GenerateName = owner.Name + "-"
		}
	}
	if pod.Mirrors != 0 {
		metav1.SetMetaDataAnnotation(&out.ObjectMeta, corev1.MirrorPodAnnotationKey, string(UID(pod.Mirrors)))
	}
	out.Spec = template.Spec
	out.Spec.NodeName = pod.Node
	defaultPod(&out.Spec)
	admitPod(&out.Spec)
	written := podStatus(out)
	written.ReadySince = pod.Status.ReadySince
	if neverWritten := out.Status.QOSClass == ""; neverWritten || !written.Equal(&pod.Status) {
		s.reportPod(out, pod)
	}
	out.Status.QOSClass = qosClass(&out.Spec)
}

// reportPod writes the status that a kubelet would.
func (s *Server) reportPod(out *corev1.Pod, pod *api.Pod) {
	status, created := &out.Status, s.timeAt(pod.Created)
	status.Phase = phases[pod.Status.Phase]
	if pod.Status.Phase == api.Pending {
		status.Conditions, status.ContainerStatuses = nil, nil
		return
	}
	since, running := s.timeAt(max(pod.Created, pod.Status.ReadySince)), pod.Status.Phase == api.Running
	for _, c := range []corev1.PodCondition{
		{Type: corev1.PodInitialized, Status: corev1.ConditionTrue, LastTransitionTime: created},
		{Type: corev1.PodReady, Status: conditionStatus(pod.Status.Ready()), LastTransitionTime: since},
		{Type: corev1.ContainersReady, Status: conditionStatus(pod.Status.Ready()), LastTransitionTime: since},
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: created},
	} {
		status.Conditions = upsert(status.Conditions, c, func(have corev1.PodCondition) bool { return have.Type == c.Type })
	}
	status.StartTime, status.ContainerStatuses = &created, nil
	if !running {
		return
	}
	status.PodIP = address("10.244", pod.Key)
	status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	for _, c := range out.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: c.Name, Image: c.Image, Ready: pod.Status.Ready(), Started: new(true), RestartCount: pod.Status.Container(0).Restarts,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: created}},
		})
	}
}

// podStatus is what the models know of a status, but for ReadySince.
func podStatus(pod *corev1.Pod) (status api.PodStatus) {
	status.Phase = api.Phase(max(slices.Index(phases[:], pod.Status.Phase), 0))
	for _, c := range pod.Status.Conditions {
		status.Conditions = status.Conditions.With(podConditions[c.Type], c.Status == corev1.ConditionTrue)
	}
	for _, c := range pod.Status.ContainerStatuses {
		status.Containers = append(status.Containers, api.ContainerStatus{Ready: c.Ready, Restarts: c.RestartCount})
	}
	return status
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
