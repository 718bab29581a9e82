package rest

import (
	"fmt"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// The Deployment controller's annotations.
const (
	revisionAnnotation    = "deployment.kubernetes.io/revision"
	desiredAnnotation     = "deployment.kubernetes.io/desired-replicas"
	maxReplicasAnnotation = "deployment.kubernetes.io/max-replicas"
)

// rendering identifies one version of an object in one API version.
type rendering struct {
	object   api.Object
	resource *resource
}

// JSON is a stored version of an object, as a get in the preferred API version
// would give it. It is shared, so it must not be changed. A kind that is not
// served gives its Original.
func (s *Server) JSON(object api.Object) []byte {
	r := s.catalog.version(object.Metadata().Key.Kind, "")
	if r == nil {
		return object.Metadata().Original
	}
	return s.render(r, object)
}

// render overlays what the store knows of an object on its Original, if any.
func (s *Server) render(r *resource, object api.Object) []byte {
	data, ok := s.rendered[rendering{object, r}]
	if !ok {
		data = s.renderAfresh(r, object)
		s.rendered[rendering{object, r}] = data
	}
	return data
}

func (s *Server) renderAfresh(r *resource, object api.Object) []byte {
	m := object.Metadata()
	if api.As[*api.Other](object) != nil {
		doc := parse(m.Original)
		doc.SetGroupVersionKind(r.gvk)
		s.stamp(r, doc, m)
		return encode(doc.Object)
	}
	typed := r.newTyped()
	if m.Original != nil {
		_ = utiljson.Unmarshal(m.Original, typed) // What an old API version spells otherwise is overlaid.
	}
	typed.GetObjectKind().SetGroupVersionKind(r.gvk)
	s.overlay(typed, object)
	s.stamp(r, typed.(metav1.Object), m)
	return encode(typed)
}

// document is a stored object, for the caller to change.
func (s *Server) document(r *resource, object api.Object) *document {
	return parse(s.render(r, object))
}

func parse(data []byte) *document {
	doc := &document{}
	if data != nil {
		mustDecode(data, &doc.Object)
	}
	return doc
}

func (s *Server) overlay(typed runtime.Object, object api.Object) {
	switch out := typed.(type) {
	case *corev1.Pod:
		s.overlayPod(out, api.As[*api.Pod](object))
	case *corev1.ReplicationController:
		s.overlayController(out, api.As[*api.ReplicaSet](object))
	case *appsv1.ReplicaSet:
		s.overlayReplicaSet(out, api.As[*api.ReplicaSet](object))
	case *appsv1.Deployment:
		s.overlayDeployment(out, api.As[*api.Deployment](object))
	case *corev1.Service:
		overlayService(out, api.As[*api.Service](object))
	case *corev1.Node:
		s.overlayNode(out, api.As[*api.Node](object))
	}
}

func (s *Server) overlayController(out *corev1.ReplicationController, rc *api.ReplicaSet) {
	out.Spec.Replicas, out.Spec.MinReadySeconds = new(int32(rc.Replicas)), seconds(rc.MinReady)
	out.Spec.Template = new(s.template(rc.Template))
	if len(out.Spec.Selector) == 0 {
		out.Spec.Selector = selectorOf(rc.Selector).MatchLabels
	}
	status := &out.Status
	if status.Replicas != int32(rc.Status.Replicas) {
		status.FullyLabeledReplicas = int32(rc.Status.Replicas)
	}
	status.Replicas, status.ReadyReplicas, status.AvailableReplicas, status.ObservedGeneration = counts(rc.Status)
}

func (s *Server) overlayReplicaSet(out *appsv1.ReplicaSet, rs *api.ReplicaSet) {
	out.Spec.Replicas, out.Spec.MinReadySeconds = new(int32(rs.Replicas)), seconds(rs.MinReady)
	out.Spec.Template = s.template(rs.Template)
	if out.Spec.Selector == nil {
		out.Spec.Selector = selectorOf(rs.Selector)
	}
	if rs.Revision > 0 {
		annotate(&out.ObjectMeta, revisionAnnotation, rs.Revision)
	}
	if rs.Desired > 0 || rs.MaxReplicas > 0 {
		annotate(&out.ObjectMeta, desiredAnnotation, rs.Desired)
		annotate(&out.ObjectMeta, maxReplicasAnnotation, rs.MaxReplicas)
	}
	status := &out.Status
	if status.Replicas != int32(rs.Status.Replicas) {
		status.FullyLabeledReplicas = int32(rs.Status.Replicas)
	}
	status.Replicas, status.ReadyReplicas, status.AvailableReplicas, status.ObservedGeneration = counts(rs.Status)
}

func (s *Server) overlayDeployment(out *appsv1.Deployment, d *api.Deployment) {
	out.Spec.Replicas, out.Spec.MinReadySeconds = new(int32(d.Spec.Replicas)), seconds(d.Spec.MinReady)
	out.Spec.Template = s.template(d.Spec.Template)
	out.Spec.Paused, out.Spec.RevisionHistoryLimit = d.Spec.Paused, new(int32(d.Spec.HistoryLimit))
	if out.Spec.Selector == nil {
		out.Spec.Selector = selectorOf(d.Spec.Selector)
	}
	out.Spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.DeploymentStrategyType(d.Spec.Strategy)}
	if d.Spec.Strategy != spec.Recreate {
		out.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: new(d.Spec.MaxSurge), MaxUnavailable: new(d.Spec.MaxUnavailable)}
	}
	defaultDeployment(&out.Spec)
	if d.Status.Revision > 0 {
		annotate(&out.ObjectMeta, revisionAnnotation, d.Status.Revision)
	}
	if deploymentStatus(out) != d.Status {
		status := &out.Status
		status.Replicas, status.ReadyReplicas, status.AvailableReplicas, status.ObservedGeneration = counts(d.Status.ReplicaStatus)
		status.UpdatedReplicas = int32(d.Status.Updated)
		status.UnavailableReplicas = int32(max(0, max(d.Spec.Replicas, d.Status.Replicas)-d.Status.Available))
		if d.Status.Collisions > 0 {
			status.CollisionCount = new(int32(d.Status.Collisions))
		}
	}
	for _, c := range s.conditionsOf(d) {
		out.Status.Conditions = upsert(out.Status.Conditions, c, func(have appsv1.DeploymentCondition) bool { return have.Type == c.Type })
	}
}

func overlayService(out *corev1.Service, service *api.Service) {
	if service.Original == nil {
		out.Spec.Ports = []corev1.ServicePort{{}}
	}
	if len(out.Spec.Ports) > 0 {
		out.Spec.Ports[0].Port = service.Port
	}
	if out.Spec.Type != corev1.ServiceTypeExternalName {
		out.Spec.Type = corev1.ServiceType(service.Type)
	}
	defaultService(&out.Spec)
	allocate(&out.Spec, service.Key)
	if balancer := &out.Status.LoadBalancer; !service.Balanced {
		balancer.Ingress = nil
	} else if len(balancer.Ingress) == 0 {
		balancer.Ingress = []corev1.LoadBalancerIngress{{IP: address("198.18", service.Key), IPMode: new(corev1.LoadBalancerIPModeVIP)}}
	}
}

func (s *Server) overlayNode(out *corev1.Node, node *api.Node) {
	declared, _ := spec.FromManifest(node.Original) // It fails only if there is none.
	was, _ := declared.(spec.Node)
	if was.Unschedulable != node.Unschedulable {
		out.Spec.Unschedulable = node.Unschedulable
	}
	if declared != nil && was.Capacity == node.Capacity && was.MaxPods == node.MaxPods {
		return
	}
	room := setResources(out.Status.Allocatable, node.Capacity)
	room[corev1.ResourcePods] = *quantity.NewQuantity(int64(node.MaxPods), quantity.DecimalSI)
	out.Status.Capacity, out.Status.Allocatable = room, room
	if node.Original == nil {
		since := s.timeAt(node.Created)
		out.Status.Conditions = []corev1.NodeCondition{{
			Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", LastHeartbeatTime: since, LastTransitionTime: since,
		}}
	}
}

func counts(s api.ReplicaStatus) (replicas, ready, available int32, observed int64) {
	return int32(s.Replicas), int32(s.Ready), int32(s.Available), s.ObservedGeneration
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

// address is an IP address that no other object of the kind has.
func address(network string, key *api.Key) string {
	n := key.Index + 2
	return fmt.Sprintf("%s.%d.%d", network, n>>8&0xff, n&0xff)
}
