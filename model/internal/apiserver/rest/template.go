package rest

import (
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	names "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// These annotations carry the parts of a scenario's template that no manifest accounts for.
const (
	configAnnotation     = "simrun/config"
	readyDelayAnnotation = "simrun/ready-delay"
)

// template spells out a pod's definition, for the caller to change.
func (s *Server) template(t *api.Template) *corev1.PodTemplateSpec {
	written := s.templates[t]
	if written == nil {
		var was spec.Template
		written, was = s.writtenTemplate(t.Original)
		written.Labels = t.Labels
		s.overlayTemplate(written, was, t.Template)
		if s.real != nil && t.Original == nil {
			metav1.SetMetaDataAnnotation(&written.ObjectMeta, configAnnotation, t.Config) // even if empty: see recoverTemplate
		}
		poddefaults.SetTemplate(&written.Spec)
		s.templates[t] = written
	}
	return written.DeepCopy()
}

// writtenTemplate is the template in a pod's or a workload's manifest, and what
// the models made of it. With no manifest, it has one empty container.
func (s *Server) writtenTemplate(manifest spec.Manifest) (*corev1.PodTemplateSpec, spec.Template) {
	if len(manifest) == 0 {
		return &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: spec.MainContainer}}}}, spec.Template{Grace: spec.DefaultGrace}
	}
	declared, err := spec.FromManifest(manifest)
	must(err) // It has been read before.
	r := s.catalog.version(declared.Ref().Kind, "")
	return r.model.writtenTemplate(r.restore(manifest), declared)
}

func (k modelOf[T, M, D]) writtenTemplate(in Object, declared spec.Object) (*corev1.PodTemplateSpec, spec.Template) {
	return k.template.served(in.(T)), k.template.declared(declared.(D))
}

// overlayTemplate applies what a scenario's steps have changed since the manifest
// was written. Like them, it acts on the first container.
func (s *Server) overlayTemplate(out *corev1.PodTemplateSpec, was, now spec.Template) {
	overlayDetails(&out.Spec, was, now)
	first := &out.Spec.Containers[0]
	out.Spec.NodeSelector = now.NodeSelector
	if !labels.Equals(now.Labels, was.Labels) {
		out.Labels = now.Labels
	}
	if now.Image != was.Image {
		first.Image = now.Image
	}
	if now.Requests != was.Requests {
		all := now.AllContainers()
		first.Resources.Requests = setResources(first.Resources.Requests, all[len(out.Spec.InitContainers)].Requests)
		followRequests(first, now.QOS())
	}
	if now.QOS() == corev1.PodQOSGuaranteed && was.QOS() != now.QOS() {
		for _, c := range poddefaults.Containers(&out.Spec) {
			followRequests(c, now.QOS())
		}
	}
	if !slices.Equal(now.Bindings(), was.Bindings()) {
		first.Ports = slices.DeleteFunc(first.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 })
		for _, b := range now.Bindings() {
			first.Ports = append(first.Ports, corev1.ContainerPort{HostIP: b.Address, HostPort: b.Port, ContainerPort: b.Port, Protocol: corev1.Protocol(b.Protocol)})
		}
	}
	if now.Grace != was.Grace {
		out.Spec.TerminationGracePeriodSeconds = new(int64(now.Grace / time.Second))
	}
	if now.Config != was.Config {
		metav1.SetMetaDataAnnotation(&out.ObjectMeta, configAnnotation, now.Config)
	}
	if s.real != nil && (now.ReadyDelay != was.ReadyDelay || !reflect.DeepEqual(now.Detail().Containers, was.Detail().Containers)) {
		metav1.SetMetaDataAnnotation(&out.ObjectMeta, readyDelayAnnotation, now.ReadyDelay.String())
	}
}

// recoverTemplate completes what the manifest reader made of a served template. Real
// controllers copy a template from object to object, and each copy must hash as the
// scenario's own did.
func recoverTemplate(read *api.Template, annotations map[string]string) *api.Template {
	definition := read.Template
	if config, ok := annotations[configAnnotation]; ok {
		definition.Config = config
	}
	if delay, err := time.ParseDuration(annotations[readyDelayAnnotation]); err == nil {
		definition.ReadyDelay = delay
	}
	return api.NewTemplate(definition, read.Original)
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

func validatePodSpec(pod *corev1.PodSpec, path *field.Path) (errs field.ErrorList) {
	if len(pod.Containers) == 0 {
		errs = append(errs, field.Required(path.Child("containers"), ""))
	}
	for i, c := range pod.Containers {
		at := path.Child("containers").Index(i)
		errs = append(errs, each(at.Child("name"), c.Name, names.IsDNS1123Label(c.Name))...)
		if slices.ContainsFunc(pod.Containers[:i], func(earlier corev1.Container) bool { return earlier.Name == c.Name }) {
			errs = append(errs, field.Duplicate(at.Child("name"), c.Name))
		}
		if c.Image == "" {
			errs = append(errs, field.Required(at.Child("image"), ""))
		}
	}
	return errs
}
