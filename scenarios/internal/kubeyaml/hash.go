package kubeyaml

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/simrun/internal/poddefaults"
)

const configHashBytes = 5

// ConfigHash stands for all of a pod's definition that Template has no field for.
// It first clears those fields, and each value that the API server fills in by
// default, so that a manifest and its dump agree. Saved scenarios hold the result,
// so it must not change.
func ConfigHash(annotations map[string]string, pod *corev1.PodSpec) string {
	poddefaults.Omit(pod)
	for _, c := range poddefaults.Containers(pod) {
		normalizeAmounts(c.Resources.Requests)
		normalizeAmounts(c.Resources.Limits)
	}
	first := &pod.Containers[0]
	first.Image, pod.NodeName, pod.NodeSelector, pod.TerminationGracePeriodSeconds = "", "", nil, nil
	delete(first.Resources.Requests, corev1.ResourceCPU)
	delete(first.Resources.Requests, corev1.ResourceMemory)
	for i := range first.Ports {
		first.Ports[i].HostPort = 0
	}
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(struct { // these types always encode
		Annotations map[string]string `json:"annotations,omitempty"`
		Spec        *corev1.PodSpec   `json:"spec"`
	}{annotations, pod})
	return hex.EncodeToString(hash.Sum(nil)[:configHashBytes])
}

// normalizeAmounts gives each amount one spelling, as 1Ki and 1024 are the same.
func normalizeAmounts(list corev1.ResourceList) {
	for name, quantity := range list { //maporder:ok changes each entry alone
		quantity.RoundUp(resource.Milli)
		list[name] = *resource.NewDecimalQuantity(*quantity.AsDec(), resource.DecimalSI)
	}
}

// DropAdmitted undoes what the standard admission plugins add to a Pod.
func DropAdmitted(pod *corev1.PodSpec) {
	const tokenVolume, evictionSeconds = "kube-api-access-", 300
	for _, account := range []*string{&pod.ServiceAccountName, &pod.DeprecatedServiceAccount} {
		if *account == "default" {
			*account = ""
		}
	}
	if policy := pod.PreemptionPolicy; policy != nil && *policy == corev1.PreemptLowerPriority {
		pod.PreemptionPolicy = nil
	}
	pod.Priority = nil
	pod.Tolerations = slices.DeleteFunc(pod.Tolerations, func(t corev1.Toleration) bool {
		return (t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable) &&
			t.TolerationSeconds != nil && *t.TolerationSeconds == evictionSeconds
	})
	pod.Volumes = slices.DeleteFunc(pod.Volumes, func(v corev1.Volume) bool { return strings.HasPrefix(v.Name, tokenVolume) })
	for _, c := range poddefaults.Containers(pod) {
		c.VolumeMounts = slices.DeleteFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return strings.HasPrefix(m.Name, tokenVolume) })
	}
}
