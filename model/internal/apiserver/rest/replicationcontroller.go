package rest

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/internal/poddefaults"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var replicationControllerKind = traits{
	generations: true, scale: &scalePaths{wanted: "spec.replicas", observed: "status.replicas", selector: "spec.selector", plainSelector: true}, orphans: true,
	rules: rulesOf[*corev1.ReplicationController]{defaults: defaultController, checksSpec: validateController},
	model: modelOf[*corev1.ReplicationController, *api.ReplicaSet, spec.ReplicaSet]{
		kind: spec.KindReplicationController, manifest: func(rc spec.ReplicaSet) spec.Manifest { return rc.Manifest },
		overlay: overlayController, report: reportController, absorb: absorbController, refusesEdits: true,
		sameSpec: func(in, old *corev1.ReplicationController) bool { return sameOnWire(&in.Spec, &old.Spec) },
		template: replicaSetTemplate(func(rc *corev1.ReplicationController) *corev1.PodTemplateSpec { return rc.Spec.Template }),
	},
}

func overlayController(_ *Server, out *corev1.ReplicationController, rc *api.ReplicaSet, template *corev1.PodTemplateSpec) {
	out.Spec.Replicas, out.Spec.MinReadySeconds, out.Spec.Template = new(int32(rc.Replicas)), seconds(rc.MinReady), template
	if len(out.Spec.Selector) == 0 {
		out.Spec.Selector = selectorOf(rc.Selector).MatchLabels
	}
}

func reportController(_ *Server, out *corev1.ReplicationController, rc *api.ReplicaSet) {
	status := &out.Status
	status.FullyLabeledReplicas = fullyLabelled(status.FullyLabeledReplicas, status.Replicas, rc)
	status.Replicas, status.ReadyReplicas, status.AvailableReplicas, status.ObservedGeneration = counts(rc.Status)
}

func absorbController(_ *Server, rc *api.ReplicaSet, in *corev1.ReplicationController, _ *api.ReplicaSet) {
	rc.Status = replicaStatus(in.Status.Replicas, in.Status.ReadyReplicas, in.Status.AvailableReplicas, in.Status.ObservedGeneration)
}

func defaultController(rc *corev1.ReplicationController) {
	fill(&rc.Spec.Replicas, new(int32(1)))
	if template := rc.Spec.Template; template != nil {
		poddefaults.SetTemplate(&template.Spec)
		if len(rc.Spec.Selector) == 0 {
			rc.Spec.Selector = template.Labels
		}
		if len(rc.Labels) == 0 {
			rc.Labels = template.Labels
		}
	}
}

func validateController(rc, _ *corev1.ReplicationController) field.ErrorList {
	if rc.Spec.Template == nil {
		return field.ErrorList{field.Required(specPath.Child("template"), "")}
	}
	return validateWorkload(rc.Spec.Replicas, &metav1.LabelSelector{MatchLabels: rc.Spec.Selector}, rc.Spec.Template)
}
