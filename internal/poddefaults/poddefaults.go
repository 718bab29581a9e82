// Package poddefaults is the one list of what an API server fills into a pod's
// definition. It stands for SetObjectDefaults_PodTemplate and SetDefaults_Pod in
// k8s.io/kubernetes, which cannot be imported.
package poddefaults

import (
	"cmp"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// SetTemplate fills in the defaults of a workload's template.
func SetTemplate(pod *corev1.PodSpec) { templateDefaults(fill, pod) }

// SetPod fills in the defaults of a pod, which has more than a template.
func SetPod(pod *corev1.PodSpec) {
	podDefaults(fill, pod)
	for _, c := range Containers(pod) {
		for name, limit := range c.Resources.Limits { //maporder:ok fills a map
			if c.Resources.Requests == nil {
				c.Resources.Requests = corev1.ResourceList{}
			}
			if _, given := c.Resources.Requests[name]; !given {
				c.Resources.Requests[name] = limit
			}
		}
	}
}

// Omit clears each field that has its default value, so that a definition is the
// same before and after an API server has stored it. Requests stay as they are.
//
// Saved scenarios hold hashes of the result. So a default that is added to the list
// must be of a field that earlier releases could not read.
func Omit(pod *corev1.PodSpec) { podDefaults(omit, pod) }

// Containers lists the init containers, then the others.
func Containers(pod *corev1.PodSpec) (all []*corev1.Container) {
	for _, list := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// action is what a walk of the list does with each default.
type action int

const (
	fill action = iota
	omit
)

// value declares the default of a field that is unset when zero.
func value[T comparable](do action, field *T, byDefault T) {
	var unset T
	switch {
	case do == fill && *field == unset:
		*field = byDefault
	case do == omit && *field == byDefault:
		*field = unset
	}
}

// optional declares the default of a field that is unset when nil.
func optional[T any](do action, field **T, byDefault T) {
	switch {
	case do == fill && *field == nil:
		*field = new(byDefault)
	case do == omit && *field != nil && reflect.DeepEqual(**field, byDefault):
		*field = nil
	}
}

func podDefaults(do action, pod *corev1.PodSpec) {
	templateDefaults(do, pod)
	optional(do, &pod.EnableServiceLinks, corev1.DefaultEnableServiceLinks)
}

func templateDefaults(do action, pod *corev1.PodSpec) {
	value(do, &pod.DNSPolicy, corev1.DNSClusterFirst)
	value(do, &pod.RestartPolicy, corev1.RestartPolicyAlways)
	value(do, &pod.SchedulerName, corev1.DefaultSchedulerName)
	optional(do, &pod.SecurityContext, corev1.PodSecurityContext{})
	optional(do, &pod.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	// The two fields are one, and the newer wins.
	pod.ServiceAccountName, pod.DeprecatedServiceAccount = cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount), ""
	value(do, &pod.DeprecatedServiceAccount, pod.ServiceAccountName)
	for _, c := range Containers(pod) {
		containerDefaults(do, c)
	}
	for i := range pod.Volumes {
		volumeDefaults(do, &pod.Volumes[i].VolumeSource)
	}
}

func containerDefaults(do action, c *corev1.Container) {
	value(do, &c.ImagePullPolicy, pullPolicy(c.Image))
	value(do, &c.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	value(do, &c.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	for i := range c.Ports {
		value(do, &c.Ports[i].Protocol, corev1.ProtocolTCP)
	}
	for _, variable := range c.Env {
		if from := variable.ValueFrom; from != nil {
			fieldRefDefaults(do, from.FieldRef)
			if from.FileKeyRef != nil {
				optional(do, &from.FileKeyRef.Optional, false)
			}
		}
	}
	for _, probe := range []*corev1.Probe{c.ReadinessProbe, c.LivenessProbe, c.StartupProbe} {
		probeDefaults(do, probe)
	}
	if c.Lifecycle != nil {
		for _, hook := range []*corev1.LifecycleHandler{c.Lifecycle.PostStart, c.Lifecycle.PreStop} {
			if hook != nil {
				httpDefaults(do, hook.HTTPGet)
			}
		}
	}
}

func pullPolicy(image string) corev1.PullPolicy {
	name, _, pinned := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], "@")
	if _, tag, tagged := strings.Cut(name, ":"); tag == "latest" || name != "" && !tagged && !pinned {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

func probeDefaults(do action, probe *corev1.Probe) {
	if probe == nil {
		return
	}
	value(do, &probe.TimeoutSeconds, 1)
	value(do, &probe.PeriodSeconds, 10)
	value(do, &probe.SuccessThreshold, 1)
	value(do, &probe.FailureThreshold, 3)
	httpDefaults(do, probe.HTTPGet)
	if probe.GRPC != nil {
		optional(do, &probe.GRPC.Service, "")
	}
}

func httpDefaults(do action, get *corev1.HTTPGetAction) {
	if get != nil {
		value(do, &get.Path, "/")
		value(do, &get.Scheme, corev1.URISchemeHTTP)
	}
}

func fieldRefDefaults(do action, ref *corev1.ObjectFieldSelector) {
	if ref != nil {
		value(do, &ref.APIVersion, "v1")
	}
}

func volumeDefaults(do action, v *corev1.VolumeSource) {
	const mode, tokenSeconds = corev1.SecretVolumeSourceDefaultMode, int64(3600)
	var files []corev1.DownwardAPIVolumeFile
	if v.EmptyDir != nil || *v == (corev1.VolumeSource{}) {
		optional(do, &v.EmptyDir, corev1.EmptyDirVolumeSource{})
	}
	switch {
	case v.Secret != nil:
		optional(do, &v.Secret.DefaultMode, mode)
	case v.ConfigMap != nil:
		optional(do, &v.ConfigMap.DefaultMode, mode)
	case v.HostPath != nil:
		optional(do, &v.HostPath.Type, corev1.HostPathUnset)
	case v.Ephemeral != nil && v.Ephemeral.VolumeClaimTemplate != nil:
		optional(do, &v.Ephemeral.VolumeClaimTemplate.Spec.VolumeMode, corev1.PersistentVolumeFilesystem)
	case v.Image != nil:
		value(do, &v.Image.PullPolicy, pullPolicy(v.Image.Reference))
	case v.DownwardAPI != nil:
		optional(do, &v.DownwardAPI.DefaultMode, mode)
		files = v.DownwardAPI.Items
	case v.Projected != nil:
		optional(do, &v.Projected.DefaultMode, mode)
		for _, source := range v.Projected.Sources {
			if source.DownwardAPI != nil {
				files = append(files, source.DownwardAPI.Items...)
			}
			if source.ServiceAccountToken != nil {
				optional(do, &source.ServiceAccountToken.ExpirationSeconds, tokenSeconds)
			}
		}
	}
	for _, file := range files {
		fieldRefDefaults(do, file.FieldRef)
	}
}
