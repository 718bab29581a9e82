package rest

import (
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// compact turns a valid document into the object to store. current and old, its
// document, are nil for a new object.
func (s *Server) compact(r *resource, key *api.Key, doc *document, current api.Object, old *document) (api.Object, error) {
	original := encode(doc.Object)
	var object api.Object = &api.Other{}
	if _, ok := modelled[r.gvk.GroupKind()]; ok {
		declared, err := spec.FromManifest(original)
		if err != nil {
			return nil, invalid(r.gvk.GroupKind(), key.Name, field.ErrorList{field.Invalid(field.NewPath("spec"), field.OmitValueType{}, err.Error())})
		}
		object = s.store.Build(declared)
		s.absorbStatus(object, original, current)
		if current != nil {
			keepUnchanged(object, current, doc, old)
		}
	}
	m := object.Metadata()
	if current != nil {
		*m = *current.Metadata()
	}
	m.Key, m.Original, m.Generation = key, original, max(m.Generation, doc.GetGeneration())
	s.absorb(m, doc)
	return object, nil
}

// keepUnchanged shares with the current version the parts that the models
// compare by pointer or by hash, unless the client changed them.
func keepUnchanged(object, current api.Object, doc, old *document) {
	switch o := object.(type) {
	case *api.Pod:
		was := api.As[*api.Pod](current)
		o.Node, o.Mirrors = was.Node, was.Mirrors
		if same(doc, old, "spec") {
			o.Template = relabelled(was.Template, o.Template.Labels)
		}
	case *api.ReplicaSet:
		if same(doc, old, "spec.template") {
			o.Template = api.As[*api.ReplicaSet](current).Template
		}
	case *api.Deployment:
		if was := api.As[*api.Deployment](current); same(doc, old, "spec") {
			o.Spec = was.Spec
		} else if same(doc, old, "spec.template") {
			o.Spec.Template = was.Spec.Template
		}
	}
}

// relabelled is t with the given labels, which its hash leaves out.
func relabelled(t *api.Template, set labels.Set) *api.Template {
	if !labels.Equals(t.Labels, set) {
		t = api.Copy(t)
		t.Labels = set
	}
	return t
}

// absorbStatus fills in what controllers and kubelets write, which a client may
// write too.
func (s *Server) absorbStatus(object api.Object, data []byte, current api.Object) {
	switch o := object.(type) {
	case *api.Pod:
		var pod corev1.Pod
		mustDecode(data, &pod)
		o.Status = podStatus(&pod)
		if was := api.As[*api.Pod](current); was != nil && was.Status.Ready() == o.Status.Ready() {
			o.Status.ReadySince = was.Status.ReadySince
		} else if o.Status.Ready() {
			o.Status.ReadySince = s.kernel.Elapsed()
		}
	case *api.ReplicaSet:
		// A ReplicationController spells these parts in the same way.
		var rs struct {
			Metadata metav1.ObjectMeta       `json:"metadata"`
			Status   appsv1.ReplicaSetStatus `json:"status"`
		}
		mustDecode(data, &rs)
		notes := rs.Metadata.Annotations
		o.Revision, o.Desired, o.MaxReplicas = number(notes[revisionAnnotation]), number(notes[desiredAnnotation]), number(notes[maxReplicasAnnotation])
		o.Status = replicaStatus(rs.Status.Replicas, rs.Status.ReadyReplicas, rs.Status.AvailableReplicas, rs.Status.ObservedGeneration)
	case *api.Deployment:
		var d appsv1.Deployment
		mustDecode(data, &d)
		o.Status = deploymentStatus(&d)
	case *api.Service:
		var service corev1.Service
		mustDecode(data, &service)
		o.Balanced = len(service.Status.LoadBalancer.Ingress) > 0
	}
}

func replicaStatus(replicas, ready, available int32, observed int64) api.ReplicaStatus {
	return api.ReplicaStatus{Replicas: int(replicas), Ready: int(ready), Available: int(available), ObservedGeneration: observed}
}

func deploymentStatus(d *appsv1.Deployment) api.DeploymentStatus {
	status := api.DeploymentStatus{
		ReplicaStatus: replicaStatus(d.Status.Replicas, d.Status.ReadyReplicas, d.Status.AvailableReplicas, d.Status.ObservedGeneration),
		Updated:       int(d.Status.UpdatedReplicas), Revision: number(d.Annotations[revisionAnnotation]),
	}
	if d.Status.CollisionCount != nil {
		status.Collisions = int(*d.Status.CollisionCount)
	}
	return status
}

// number is zero for an annotation that is missing or malformed.
func number(annotation string) int {
	n, _ := strconv.Atoi(annotation)
	return n
}
