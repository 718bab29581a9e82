package spec

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

const configHashBytes = 5

// configHash stands for all of a pod's definition that Template has no field for.
// It first clears those fields, and each value that the API server fills in by
// default, so that a manifest and its dump agree.
func configHash(annotations map[string]string, pod *corev1.PodSpec) string {
	dropPodDefaults(pod)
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

// dropDefault clears a field that has its default value.
func dropDefault[T comparable](field *T, value T) {
	if *field == value {
		*field = *new(T)
	}
}

// dropOptional is dropDefault for an optional field.
func dropOptional[T any](field **T, value T) {
	if *field != nil && reflect.DeepEqual(**field, value) {
		*field = nil
	}
}

// dropPodDefaults undoes upstream's SetObjectDefaults_PodTemplate.
func dropPodDefaults(pod *corev1.PodSpec) {
	dropDefault(&pod.DNSPolicy, corev1.DNSClusterFirst)
	dropDefault(&pod.RestartPolicy, corev1.RestartPolicyAlways)
	dropDefault(&pod.SchedulerName, corev1.DefaultSchedulerName)
	dropOptional(&pod.SecurityContext, corev1.PodSecurityContext{})
	dropOptional(&pod.EnableServiceLinks, corev1.DefaultEnableServiceLinks)
	if pod.ServiceAccountName == "" {
		pod.ServiceAccountName = pod.DeprecatedServiceAccount
	}
	pod.DeprecatedServiceAccount = ""
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			dropContainerDefaults(&containers[i])
		}
	}
	for i := range pod.Volumes {
		dropVolumeDefaults(&pod.Volumes[i].VolumeSource)
	}
}

func dropContainerDefaults(c *corev1.Container) {
	dropDefault(&c.ImagePullPolicy, defaultPullPolicy(c.Image))
	dropDefault(&c.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	dropDefault(&c.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	for i := range c.Ports {
		dropDefault(&c.Ports[i].Protocol, corev1.ProtocolTCP)
	}
	for _, list := range []corev1.ResourceList{c.Resources.Requests, c.Resources.Limits} {
		for name, quantity := range list { // 1Ki and 1024 are one amount
			quantity.RoundUp(resource.Milli)
			list[name] = *resource.NewDecimalQuantity(*quantity.AsDec(), resource.DecimalSI)
		}
	}
	for _, variable := range c.Env {
		if from := variable.ValueFrom; from != nil {
			dropFieldRefDefaults(from.FieldRef)
			if from.FileKeyRef != nil {
				dropOptional(&from.FileKeyRef.Optional, false)
			}
		}
	}
	for _, probe := range []*corev1.Probe{c.ReadinessProbe, c.LivenessProbe, c.StartupProbe} {
		dropProbeDefaults(probe)
	}
	if c.Lifecycle != nil {
		for _, hook := range []*corev1.LifecycleHandler{c.Lifecycle.PostStart, c.Lifecycle.PreStop} {
			if hook != nil {
				dropHTTPDefaults(hook.HTTPGet)
			}
		}
	}
}

func defaultPullPolicy(image string) corev1.PullPolicy {
	name, _, pinned := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], "@")
	if _, tag, tagged := strings.Cut(name, ":"); tag == "latest" || !tagged && !pinned {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

func dropProbeDefaults(probe *corev1.Probe) {
	if probe == nil {
		return
	}
	dropDefault(&probe.TimeoutSeconds, 1)
	dropDefault(&probe.PeriodSeconds, 10)
	dropDefault(&probe.SuccessThreshold, 1)
	dropDefault(&probe.FailureThreshold, 3)
	dropHTTPDefaults(probe.HTTPGet)
	if probe.GRPC != nil {
		dropOptional(&probe.GRPC.Service, "")
	}
}

func dropHTTPDefaults(get *corev1.HTTPGetAction) {
	if get != nil {
		dropDefault(&get.Path, "/")
		dropDefault(&get.Scheme, corev1.URISchemeHTTP)
	}
}

func dropFieldRefDefaults(ref *corev1.ObjectFieldSelector) {
	if ref != nil {
		dropDefault(&ref.APIVersion, "v1")
	}
}

func dropVolumeDefaults(v *corev1.VolumeSource) {
	const mode, tokenSeconds = int32(0o644), int64(3600)
	dropOptional(&v.EmptyDir, corev1.EmptyDirVolumeSource{})
	var files []corev1.DownwardAPIVolumeFile
	switch {
	case v.Secret != nil:
		dropOptional(&v.Secret.DefaultMode, mode)
	case v.ConfigMap != nil:
		dropOptional(&v.ConfigMap.DefaultMode, mode)
	case v.HostPath != nil:
		dropOptional(&v.HostPath.Type, corev1.HostPathUnset)
	case v.Ephemeral != nil && v.Ephemeral.VolumeClaimTemplate != nil:
		dropOptional(&v.Ephemeral.VolumeClaimTemplate.Spec.VolumeMode, corev1.PersistentVolumeFilesystem)
	case v.Image != nil:
		dropDefault(&v.Image.PullPolicy, defaultPullPolicy(v.Image.Reference))
	case v.DownwardAPI != nil:
		dropOptional(&v.DownwardAPI.DefaultMode, mode)
		files = v.DownwardAPI.Items
	case v.Projected != nil:
		dropOptional(&v.Projected.DefaultMode, mode)
		for _, source := range v.Projected.Sources {
			if source.DownwardAPI != nil {
				files = append(files, source.DownwardAPI.Items...)
			}
			if source.ServiceAccountToken != nil {
				dropOptional(&source.ServiceAccountToken.ExpirationSeconds, tokenSeconds)
			}
		}
	}
	for _, file := range files {
		dropFieldRefDefaults(file.FieldRef)
	}
}

// dropAdmitted undoes what the standard admission plugins add to a Pod.
func dropAdmitted(pod *corev1.PodSpec) {
	const tokenVolume, evictionSeconds = "kube-api-access-", 300
	dropDefault(&pod.ServiceAccountName, "default")
	dropDefault(&pod.DeprecatedServiceAccount, "default")
	dropOptional(&pod.PreemptionPolicy, corev1.PreemptLowerPriority)
	pod.Priority = nil
	pod.Tolerations = slices.DeleteFunc(pod.Tolerations, func(t corev1.Toleration) bool {
		return (t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable) &&
			t.TolerationSeconds != nil && *t.TolerationSeconds == evictionSeconds
	})
	pod.Volumes = slices.DeleteFunc(pod.Volumes, func(v corev1.Volume) bool { return strings.HasPrefix(v.Name, tokenVolume) })
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			containers[i].VolumeMounts = slices.DeleteFunc(containers[i].VolumeMounts, func(m corev1.VolumeMount) bool {
				return strings.HasPrefix(m.Name, tokenVolume)
			})
		}
	}
}
