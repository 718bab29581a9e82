package rest

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
)

// addIdentity spells out what the real StatefulSet and Job controllers add to a pod, and
// the modelled ones have no use for. The fields that it reads of the workload never change.
func addIdentity(out *corev1.Pod, pod *api.Pod) {
	index, indexed := pod.Labels[api.CompletionIndexLabel]
	if !indexed && !pod.Labels.Has(appsv1.StatefulSetPodNameLabel) {
		return
	}
	var workload struct {
		metav1.PartialObjectMetadata `json:",inline"`
		Spec                         struct {
			ServiceName string                         `json:"serviceName"`
			Claims      []metav1.PartialObjectMetadata `json:"volumeClaimTemplates"`
		} `json:"spec"`
	}
	_ = decodeJSON(pod.Template.Original, &workload) // A workload in a short list has no manifest.
	switch {
	case workload.Kind == "StatefulSet":
		out.Spec.Hostname, out.Spec.Subdomain = pod.Key.Name, workload.Spec.ServiceName
		for _, claim := range slices.Backward(workload.Spec.Claims) {
			source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + pod.Key.Name}}
			others := slices.DeleteFunc(out.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == claim.Name })
			out.Spec.Volumes = slices.Insert(others, 0, corev1.Volume{Name: claim.Name, VolumeSource: source})
		}
	case workload.Kind == "Job" && indexed:
		out.Spec.Hostname = workload.Name + "-" + index
		out.GenerateName = out.Spec.Hostname + "-"
		metav1.SetMetaDataAnnotation(&out.ObjectMeta, batchv1.JobCompletionIndexAnnotation, index)
		addIndexVariable(&out.Spec)
	}
}

func addIndexVariable(pod *corev1.PodSpec) {
	const name = "JOB_COMPLETION_INDEX"
	for _, c := range poddefaults.Containers(pod) {
		if !slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == name }) {
			from := &corev1.ObjectFieldSelector{FieldPath: fmt.Sprintf("metadata.labels['%s']", api.CompletionIndexLabel)}
			c.Env = append(c.Env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: from}})
		}
	}
}
