package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

// apiKind is a modelled kind as manifests give it.
type apiKind struct {
	kind spec.Kind
	name string
	// versions has today's API version first.
	versions []string
	// convert decodes an object. It gives nil if that fails.
	convert func(*conversion) spec.Object
}

var apiKinds = []apiKind{
	{spec.KindPod, "Pod", []string{"v1"}, decoding((*conversion).pod)},
	{spec.KindReplicaSet, "ReplicaSet", []string{"apps/v1", "apps/v1beta2", extensionsV1beta1}, decoding((*conversion).replicaSet)},
	{spec.KindReplicationController, "ReplicationController", []string{"v1"}, decoding((*conversion).replicationController)},
	{spec.KindDeployment, "Deployment", []string{"apps/v1", "apps/v1beta2", appsV1beta1, extensionsV1beta1}, decoding((*conversion).deployment)},
	{spec.KindStatefulSet, "StatefulSet", []string{"apps/v1", "apps/v1beta2", appsV1beta1}, decoding((*conversion).statefulSet)},
	{spec.KindDaemonSet, "DaemonSet", []string{"apps/v1", "apps/v1beta2", extensionsV1beta1}, decoding((*conversion).daemonSet)},
	{spec.KindJob, "Job", []string{"batch/v1", extensionsV1beta1}, decoding((*conversion).job)},
	{spec.KindPodDisruptionBudget, "PodDisruptionBudget", []string{"policy/v1", policyV1beta1}, decoding((*conversion).budget)},
	{spec.KindService, "Service", []string{"v1"}, decoding((*conversion).service)},
	{spec.KindNode, "Node", []string{"v1"}, decoding((*conversion).node)},
}

// KindName is what manifests call a kind. It is empty for one that cannot be read.
func KindName(kind spec.Kind) string {
	for _, k := range apiKinds {
		if k.kind == kind {
			return k.name
		}
	}
	return ""
}

// kindNamed is the modelled kind that manifests call name, or nil.
func kindNamed(name string) *apiKind {
	for i := range apiKinds {
		if apiKinds[i].name == name {
			return &apiKinds[i]
		}
	}
	return nil
}

var versionsByName = func() map[string][]string {
	versions := map[string][]string{}
	for _, k := range apiKinds {
		versions[k.name] = k.versions
	}
	return versions
}()

// firstKinds is versionsByName as the format's first release had it.
var firstKinds = func() map[string][]string {
	versions := maps.Clone(versionsByName)
	for _, later := range []spec.Kind{spec.KindStatefulSet, spec.KindDaemonSet, spec.KindJob, spec.KindPodDisruptionBudget} {
		delete(versions, KindName(later))
	}
	return versions
}()

type nodeRoomStatus struct {
	Capacity    corev1.ResourceList `json:"capacity"`
	Allocatable corev1.ResourceList `json:"allocatable"`
}

func (c *conversion) node(o *kubeyaml.Fields[corev1.NodeSpec, nodeRoomStatus]) spec.Object {
	path, room := "status.allocatable", corev1.ResourceList{}
	if len(o.Status.Allocatable) == 0 {
		path = "status.capacity"
	}
	maps.Copy(room, o.Status.Capacity)
	maps.Copy(room, o.Status.Allocatable)
	return spec.Node{
		Name:          o.Metadata.Name,
		Sources:       []spec.Source{spec.SourceAPI},
		Capacity:      spec.Resources(c.Resources(path, room)),
		MaxPods:       cmp.Or(int(c.Amount(path, room, corev1.ResourcePods, 0, spec.MaxClusterPods)), spec.DefaultMaxPods),
		Labels:        c.LabelSet("metadata.labels", o.Metadata.Labels),
		Unschedulable: o.Spec.Unschedulable,
		Taints:        orSkipped(c, "the taints", nil, func() []corev1.Taint { return c.ownTaints(o.Spec.Taints) }),
	}
}

// conditionTaints are the keys of the taints that Kubernetes keeps in step with a node's conditions.
var conditionTaints = []string{
	corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeNetworkUnavailable,
	corev1.TaintNodeMemoryPressure, corev1.TaintNodeDiskPressure, corev1.TaintNodePIDPressure,
}

// ownTaints leaves out those that Kubernetes put there.
func (c *conversion) ownTaints(all []corev1.Taint) (own []corev1.Taint) {
	for i, given := range all {
		taint, err := Taint(given)
		c.check(fmt.Sprint("spec.taints.", i), err)
		switch {
		case slices.Contains(conditionTaints, taint.Key):
			c.record.unwell = true
		case taint.Key == corev1.TaintNodeUnschedulable:
		case slices.ContainsFunc(own, func(earlier corev1.Taint) bool { return taint.MatchTaint(&earlier) }):
			c.Flaw(fmt.Sprint("spec.taints.", i), "an earlier taint has the same key and effect")
		default:
			own = append(own, taint)
		}
	}
	return own
}

type podPhaseStatus struct {
	Phase corev1.PodPhase `json:"phase"`
}

func (c *conversion) pod(o *kubeyaml.Fields[corev1.PodSpec, podPhaseStatus]) spec.Object {
	pod := spec.Pod{Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, Node: o.Spec.NodeName, Source: spec.SourceAPI, Manifest: c.manifest}
	if pod.Node != "" {
		c.CheckName("spec.nodeName", pod.Node)
	}
	c.record.finished = o.Status.Phase == corev1.PodSucceeded || o.Status.Phase == corev1.PodFailed
	kubeyaml.DropAdmitted(&o.Spec)
	pod.Template = c.template("", &o.Metadata, &o.Spec)
	return pod
}

func (c *conversion) service(o *kubeyaml.Fields[corev1.ServiceSpec, kubeyaml.UnreadStatus]) spec.Object {
	const externalName, httpPort = string(corev1.ServiceTypeExternalName), 80
	service := spec.Service{Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, Port: httpPort, Type: spec.ClusterIP, Manifest: c.manifest}
	t := c.Keyword("spec.type", string(o.Spec.Type), string(spec.ClusterIP), string(spec.NodePort), string(spec.LoadBalancer), externalName)
	if t != externalName {
		service.Type = spec.ServiceType(t)
		service.Selector = orSkipped(c, "the selector", nil, func() labels.Set { return c.LabelSet("spec.selector", o.Spec.Selector) })
		service.PublishNotReadyAddresses = o.Spec.PublishNotReadyAddresses
	}
	if len(o.Spec.Ports) > 0 {
		service.Port = o.Spec.Ports[0].Port
		c.CheckPort("spec.ports.0.port", service.Port)
	}
	c.record.label = "other Service"
	if service.Type == spec.LoadBalancer {
		c.record.label = "LoadBalancer Service"
		c.Skip("loadBalancerClass", o.Spec.LoadBalancerClass != nil)
	}
	return service
}
