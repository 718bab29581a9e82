package spec

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReplicaSet is a ReplicaSet or a ReplicationController.
type ReplicaSet struct {
	Workload
	Kind Kind // KindReplicaSet or KindReplicationController
}

// Ref implements [Object].
func (r ReplicaSet) Ref() Ref { return Ref{r.Kind, r.Namespace, r.Name} }

var replicaSetKind = describe(kindForm{
	kind: KindReplicaSet, resource: ReplicaSets, spellings: []string{"replicaset.apps", "replicasets.apps", "rs.apps"},
	phrase: "an rs", list: "replicaSets", workload: true,
	fields: workloadFields, wants: workloadWants, build: buildReplicaSet,
	apiKind: "ReplicaSet", apiVersions: []string{"apps/v1", "apps/v1beta2", extensionsV1beta1},
	convert: decoding((*conversion).replicaSet),
})

var replicationControllerKind = describe(kindForm{
	kind: KindReplicationController, resource: ReplicationControllers,
	phrase: "an rc", list: "replicationControllers", workload: true,
	fields: workloadFields, wants: workloadWants, build: buildReplicaSet,
	apiKind: "ReplicationController", apiVersions: []string{"v1"},
	convert: decoding((*conversion).replicationController),
})

func buildReplicaSet(r *reader, f objectForm, m record) []Object {
	return []Object{ReplicaSet{buildWorkload(r, f, m), f.kind.kind}}
}

func (r ReplicaSet) flatten(f *objectForm) { f.setWorkload(r.Workload) }

func (c *conversion) replicaSet(o *kubeObject[appsv1.ReplicaSetSpec, unreadStatus]) Object {
	return ReplicaSet{c.workload(&o.Metadata, &o.Spec), KindReplicaSet}
}

func (c *conversion) replicationController(o *kubeObject[corev1.ReplicationControllerSpec, unreadStatus]) Object {
	spec := appsv1.ReplicaSetSpec{Replicas: o.Spec.Replicas, MinReadySeconds: o.Spec.MinReadySeconds}
	if o.Spec.Template != nil {
		spec.Template = *o.Spec.Template
	}
	if len(o.Spec.Selector) > 0 {
		spec.Selector = &metav1.LabelSelector{MatchLabels: o.Spec.Selector}
	}
	return ReplicaSet{c.workload(&o.Metadata, &spec), KindReplicationController}
}
