package rest

import (
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
)

// This file has what the workload kinds share.

var workloadScale = &scalePaths{wanted: "spec.replicas", observed: "status.replicas", selector: "spec.selector"}

func counts(s api.ReplicaStatus) (replicas, ready, available int32, observed int64) {
	return int32(s.Replicas), int32(s.Ready), int32(s.Available), s.ObservedGeneration
}

// terminating is status.terminatingReplicas, which is left out until there has been one.
func terminating(written *int32, s api.ReplicaStatus) *int32 {
	if written == nil && s.Terminating == 0 {
		return nil
	}
	return new(int32(s.Terminating))
}

func seconds(d time.Duration) int32 { return int32(d / time.Second) }

func annotate(m *metav1.ObjectMeta, name string, n int) {
	metav1.SetMetaDataAnnotation(m, name, strconv.Itoa(n))
}

func selectorOf(selector labels.Selector) *metav1.LabelSelector {
	parsed, err := metav1.ParseToLabelSelector(selector.String())
	if err != nil {
		return &metav1.LabelSelector{}
	}
	return parsed
}

func replicaStatus(replicas, ready, available int32, observed int64) api.ReplicaStatus {
	return api.ReplicaStatus{Replicas: int(replicas), Ready: int(ready), Available: int(available), ObservedGeneration: observed}
}

// number is zero for an annotation that is missing or malformed.
func number(annotation string) int {
	n, _ := strconv.Atoi(annotation)
	return n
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
