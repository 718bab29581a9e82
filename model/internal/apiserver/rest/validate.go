package rest

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	names "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var (
	metadataPath = field.NewPath("metadata")
	specPath     = field.NewPath("spec")
)

// complete adds what the server decides to an object that is about to be written,
// and validates it. old is nil for a new object. Of a built-in kind's rules, it
// knows the ones that operators commonly break.
func (r *resource) complete(key *api.Key, doc, old *document) error {
	errs := r.validateMetadata(doc, old)
	if r.goType == nil {
		if r.scale != nil {
			replicas, _ := lookUp(doc, r.scale.wanted).(int64)
			errs = append(errs, validation.ValidateNonnegativeField(replicas, field.NewPath(r.scale.wanted))...)
		}
		return invalid(r.gvk.GroupKind(), key.Name, append(errs, r.schema.validate(doc, old)...))
	}
	typed, before := r.typed(doc), r.typed(old)
	prepare(key, typed, before)
	*doc = *documentOf(typed)
	if service, ok := typed.(*corev1.Service); ok && service.Spec.Type != corev1.ServiceTypeLoadBalancer && len(service.Status.LoadBalancer.Ingress) > 0 {
		errs = append(errs, field.Forbidden(field.NewPath("status", "loadBalancer", "ingress"), "may only be used when `spec.type` is 'LoadBalancer'"))
	}
	if old == nil || !sameBut(doc, old, "metadata", "status") {
		errs = append(errs, validateSpec(typed, before)...)
		errs = append(errs, r.validateImmutable(doc, old)...)
	}
	return invalid(r.gvk.GroupKind(), key.Name, errs)
}

// prepare stands for admission and the registry strategies' PrepareFor methods.
func prepare(key *api.Key, object, old runtime.Object) {
	switch o := object.(type) {
	case *corev1.Pod:
		admitPod(&o.Spec)
		if old == nil {
			o.Status.Phase = corev1.PodPending
		}
		o.Status.QOSClass = qosClass(&o.Spec)
	case *corev1.Service:
		if old != nil {
			inherit(o, old.(*corev1.Service))
		}
		allocate(&o.Spec, key)
	case *appsv1.DaemonSet:
		generation := 1
		if was, ok := old.(*appsv1.DaemonSet); ok {
			if generation = number(was.Annotations[appsv1.DeprecatedTemplateGeneration]); !equality.Semantic.DeepEqual(o.Spec.Template, was.Spec.Template) {
				generation++
			}
		}
		annotate(&o.ObjectMeta, appsv1.DeprecatedTemplateGeneration, generation)
	case *corev1.Namespace:
		fill(&o.Status.Phase, corev1.NamespaceActive)
		setDefaults(o)
	case *corev1.PersistentVolumeClaim:
		setDefaults(o)
	}
}

func (r *resource) validateMetadata(doc, old *document) (errs field.ErrorList) {
	name := validation.NameIsDNSSubdomain
	switch {
	case old != nil:
		errs = validation.ValidateObjectMetaAccessorUpdate(doc, old, metadataPath)
		fallthrough
	case r.gvk.Group == rbacv1.GroupName:
		name = func(name string, _ bool) []string { return content.IsPathSegmentName(name) }
	case r.kind() == spec.KindService:
		name = validation.NameIsDNS1035Label
	case r.kind() == "namespace":
		name = validation.NameIsDNSLabel
	}
	errs = append(errs, validation.ValidateObjectMetaAccessor(doc, !r.clusterWide, name, metadataPath)...)
	for i, f := range doc.GetFinalizers() {
		standard := []string{metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents, string(corev1.FinalizerKubernetes)}
		if r.goType != nil && !strings.Contains(f, "/") && !slices.Contains(standard, f) {
			errs = append(errs, field.Invalid(metadataPath.Child("finalizers").Index(i), f, "name is neither a standard finalizer name nor is it fully qualified"))
		}
	}
	return errs
}

func (r *resource) validateImmutable(doc, old *document) (errs field.ErrorList) {
	if old == nil {
		return nil
	}
	frozen := r.immutable
	if lookUp(old, "immutable") == true {
		frozen = append(slices.Clip(frozen), "immutable", "data", "binaryData")
	}
	for _, path := range frozen {
		if !same(doc, old, path) {
			errs = append(errs, field.Invalid(field.NewPath(path), field.OmitValueType{}, validation.FieldImmutableErrorMsg))
		}
	}
	return errs
}

func validateSpec(object, old runtime.Object) field.ErrorList {
	switch o := object.(type) {
	case *corev1.Pod:
		was, _ := old.(*corev1.Pod)
		return append(validatePodSpec(&o.Spec, specPath), validatePodUpdate(o, was)...)
	case *corev1.ReplicationController:
		if o.Spec.Template == nil {
			return field.ErrorList{field.Required(specPath.Child("template"), "")}
		}
		return validateWorkload(o.Spec.Replicas, &metav1.LabelSelector{MatchLabels: o.Spec.Selector}, o.Spec.Template)
	case *appsv1.ReplicaSet:
		return validateWorkload(o.Spec.Replicas, o.Spec.Selector, &o.Spec.Template)
	case *appsv1.Deployment:
		return append(validateWorkload(o.Spec.Replicas, o.Spec.Selector, &o.Spec.Template), validateStrategy(o.Spec.Strategy)...)
	case *appsv1.StatefulSet:
		return validateWorkload(o.Spec.Replicas, o.Spec.Selector, &o.Spec.Template)
	case *appsv1.DaemonSet:
		return validateWorkload(new(int32), o.Spec.Selector, &o.Spec.Template)
	case *corev1.Service:
		was, _ := old.(*corev1.Service)
		return validateService(&o.Spec, was)
	case *corev1.ConfigMap:
		return validateKeys(o.Data)
	case *corev1.Secret:
		return validateKeys(o.Data)
	}
	return nil
}

func each(path *field.Path, value string, problems []string) (errs field.ErrorList) {
	for _, problem := range problems {
		errs = append(errs, field.Invalid(path, value, problem))
	}
	return errs
}

func validateKeys[V any](data map[string]V) (errs field.ErrorList) {
	for _, key := range slices.Sorted(maps.Keys(data)) {
		errs = append(errs, each(field.NewPath("data").Key(key), key, names.IsConfigMapKey(key))...)
	}
	return errs
}

func validateWorkload(replicas *int32, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) field.ErrorList {
	path := specPath.Child("template")
	errs := slices.Concat(
		validation.ValidateNonnegativeField(int64(*replicas), specPath.Child("replicas")),
		metavalidation.ValidateLabels(template.Labels, path.Child("labels")),
		validatePodSpec(&template.Spec, path.Child("spec")),
	)
	switch parsed, err := metav1.LabelSelectorAsSelector(selector); {
	case selector == nil:
		errs = append(errs, field.Required(specPath.Child("selector"), ""))
	case err != nil || parsed.Empty():
		errs = append(errs, field.Invalid(specPath.Child("selector"), selector, "empty or malformed selector"))
	case !parsed.Matches(labels.Set(template.Labels)):
		errs = append(errs, field.Invalid(path.Child("metadata", "labels"), template.Labels, "`selector` does not match template `labels`"))
	}
	if policy := template.Spec.RestartPolicy; policy != corev1.RestartPolicyAlways {
		errs = append(errs, field.NotSupported(path.Child("spec", "restartPolicy"), policy, []corev1.RestartPolicy{corev1.RestartPolicyAlways}))
	}
	return errs
}

func validateStrategy(strategy appsv1.DeploymentStrategy) (errs field.ErrorList) {
	path, rolling := specPath.Child("strategy", "rollingUpdate"), strategy.RollingUpdate
	switch strategy.Type {
	case appsv1.RecreateDeploymentStrategyType:
		if rolling != nil {
			errs = append(errs, field.Forbidden(path, "may not be specified when strategy `type` is 'Recreate'"))
		}
	case appsv1.RollingUpdateDeploymentStrategyType:
		surge, err1 := intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, 100, true)
		unavailable, err2 := intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, 100, true)
		if err1 != nil || err2 != nil || surge < 0 || unavailable < 0 || surge+unavailable == 0 {
			errs = append(errs, field.Invalid(path, rolling, "maxSurge and maxUnavailable must be counts or percentages, and not both 0"))
		}
	default:
		errs = append(errs, field.Invalid(specPath.Child("strategy", "type"), strategy.Type, "must be Recreate or RollingUpdate"))
	}
	return errs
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
		for _, c := range containersOf(rest) {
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

func validateService(s *corev1.ServiceSpec, old *corev1.Service) (errs field.ErrorList) {
	if len(s.Ports) == 0 && s.ClusterIP != corev1.ClusterIPNone && s.Type != corev1.ServiceTypeExternalName {
		errs = append(errs, field.Required(specPath.Child("ports"), ""))
	}
	for i, port := range s.Ports {
		at := specPath.Child("ports").Index(i)
		for _, problem := range names.IsValidPortNum(int(port.Port)) {
			errs = append(errs, field.Invalid(at.Child("port"), port.Port, problem))
		}
		if port.Name == "" && len(s.Ports) > 1 {
			errs = append(errs, field.Required(at.Child("name"), ""))
		} else if slices.ContainsFunc(s.Ports[:i], func(earlier corev1.ServicePort) bool {
			return earlier.Name == port.Name || (earlier.Port == port.Port && earlier.Protocol == port.Protocol)
		}) {
			errs = append(errs, field.Duplicate(at, port))
		}
		if port.NodePort != 0 && !hasNodePorts(s) {
			errs = append(errs, field.Forbidden(at.Child("nodePort"), "may not be used when `type` is 'ClusterIP'"))
		}
	}
	if s.ClusterIP == corev1.ClusterIPNone && hasNodePorts(s) {
		errs = append(errs, field.Invalid(specPath.Child("clusterIPs").Index(0), s.ClusterIP, "may not be set to 'None' for "+string(s.Type)+" services"))
	}
	if old != nil && old.Spec.ClusterIP != "" && s.ClusterIP != "" && s.ClusterIP != old.Spec.ClusterIP {
		errs = append(errs, field.Invalid(specPath.Child("clusterIPs").Index(0), s.ClusterIPs, "may not change once set"))
	}
	return errs
}
