package spec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

// manifestRecord is an object, with what folding and the notes need to know of it.
// It holds none of the text that the object was read from.
type manifestRecord struct {
	object Object
	label  string // its kind, as the notes call it
	place  manifestPlace
	// skipped names the fields that would matter on a cluster but have no model.
	skipped []string

	uid types.UID
	// owner is its controller, if it names one.
	owner                 *metav1.OwnerReference
	generateName          string
	revision              int
	terminating, finished bool
	mirror, tainted       bool
}

// manifestFlaw is a fault in a decoded object, at a path such as "spec.ports.0.port".
type manifestFlaw struct {
	path, message string
	entry         string // the key at fault, if path leads to labels
}

type manifestFlaws []manifestFlaw

func (flaws manifestFlaws) errors() []error {
	var list []error
	for _, flaw := range flaws {
		list = append(list, errors.New(strings.TrimPrefix(flaw.path+": ", ": ")+flaw.message))
	}
	return list
}

// conversion turns one Kubernetes object into a record, applying the defaults and
// those of the API server's checks that the models rely on.
type conversion struct {
	manifestType
	manifestRecord
	manifest Manifest
	flaws    manifestFlaws
}

// kubeObject is a Kubernetes object with only the status that is read.
type kubeObject[Spec, Status any] struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            Spec              `json:"spec"`
	Status          Status            `json:"status"`
}

type unreadStatus struct{}

type podPhaseStatus struct {
	Phase corev1.PodPhase `json:"phase"`
}

type nodeRoomStatus struct {
	Capacity    corev1.ResourceList `json:"capacity"`
	Allocatable corev1.ResourceList `json:"allocatable"`
}

// convert sets the record's object. decode fills a kubeObject, and reports success.
func (c *conversion) convert(kind Kind, decode func(into any) bool) {
	switch kind {
	case KindNode:
		convertWith(c, decode, c.node)
	case KindPod:
		convertWith(c, decode, c.pod)
	case KindService:
		convertWith(c, decode, c.service)
	case KindReplicationController:
		convertWith(c, decode, c.replicationController)
	case KindReplicaSet:
		convertWith(c, decode, c.replicaSet)
	case KindDeployment:
		convertWith(c, decode, c.deployment)
	}
}

func convertWith[Spec, Status any](c *conversion, decode func(any) bool, build func(*kubeObject[Spec, Status]) Object) {
	if o := new(kubeObject[Spec, Status]); decode(o) {
		c.metadata(&o.Metadata)
		c.object = build(o)
	}
}

func (c *conversion) flaw(path, format string, args ...any) {
	c.flaws = append(c.flaws, manifestFlaw{path: path, message: fmt.Sprintf(format, args...)})
}

// skip notes a field with no model, if it is set.
func (c *conversion) skip(field string, set bool) {
	if set && !slices.Contains(c.skipped, field) {
		c.skipped = append(c.skipped, field)
	}
}

func (c *conversion) metadata(meta *metav1.ObjectMeta) {
	meta.Name = cmp.Or(meta.Name, strings.TrimRight(meta.GenerateName, "-."))
	meta.Namespace = cmp.Or(meta.Namespace, DefaultNamespace)
	if meta.Name == "" {
		c.flaw("metadata.name", "this %s has no metadata.name", c.kind)
	} else {
		c.checkName("metadata.name", meta.Name)
	}
	c.checkName("metadata.namespace", meta.Namespace)
	c.uid, c.generateName, c.terminating = meta.UID, meta.GenerateName, meta.DeletionTimestamp != nil
	c.owner = metav1.GetControllerOf(meta)
	c.revision, _ = strconv.Atoi(meta.Annotations["deployment.kubernetes.io/revision"])
	_, c.mirror = meta.Annotations[corev1.MirrorPodAnnotationKey]
}

func (c *conversion) checkName(path, name string) {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		c.flaw(path, "%s", unlessTemplate(name, quoteWord(name)+" is not a valid name: use lower-case letters, digits, dots and -"))
	}
}

// labelSet checks labels. It is nil if there are none.
func (c *conversion) labelSet(path string, set map[string]string) labels.Set {
	if len(set) == 0 {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		// Annotations that lose their indentation land here, so neither part is repeated.
		if len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(set[key])) > 0 {
			message := unlessTemplate(key+set[key], "this label is not valid: use at most 63 letters, digits, dots, - and _")
			c.flaws = append(c.flaws, manifestFlaw{path, message, key})
		}
	}
	return set
}

// bounded is an optional number that must lie between zero and a limit.
func bounded[N int32 | int64](c *conversion, path string, number *N, fallback, limit int) int {
	if number == nil {
		return fallback
	}
	if *number < 0 || int64(*number) > int64(limit) {
		c.flaw(path, "%s must be from 0 to %d, not %d", path[strings.LastIndexByte(path, '.')+1:], limit, *number)
	}
	return int(*number)
}

// keyword matches a value in any letter case. The first choice is the default.
func (c *conversion) keyword(path, value string, choices ...string) string {
	for _, choice := range choices {
		if value == "" || strings.EqualFold(value, choice) {
			return choice
		}
	}
	c.flaw(path, "%s", unlessTemplate(value, "unknown type "+quoteWord(value)+"; use "+strings.Join(choices, ", ")))
	return choices[0]
}

func (c *conversion) node(o *kubeObject[corev1.NodeSpec, nodeRoomStatus]) Object {
	path, room := "status.allocatable", corev1.ResourceList{}
	if len(o.Status.Allocatable) == 0 {
		path = "status.capacity"
	}
	maps.Copy(room, o.Status.Capacity)
	maps.Copy(room, o.Status.Allocatable)
	c.tainted = slices.ContainsFunc(o.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && taint.Key != corev1.TaintNodeUnschedulable
	})
	return Node{
		Name:          o.Metadata.Name,
		Sources:       []Source{SourceAPI},
		Capacity:      c.resources(path, room),
		MaxPods:       cmp.Or(int(c.amount(path, room, corev1.ResourcePods, 0, maxClusterPods)), DefaultMaxPods),
		Labels:        c.labelSet("metadata.labels", o.Metadata.Labels),
		Unschedulable: o.Spec.Unschedulable || c.tainted,
	}
}

func (c *conversion) pod(o *kubeObject[corev1.PodSpec, podPhaseStatus]) Object {
	pod := Pod{Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, Node: o.Spec.NodeName, Source: SourceAPI, Manifest: c.manifest}
	if pod.Node != "" {
		c.checkName("spec.nodeName", pod.Node)
	}
	c.finished = o.Status.Phase == corev1.PodSucceeded || o.Status.Phase == corev1.PodFailed
	dropAdmitted(&o.Spec)
	pod.Template = c.template("", &o.Metadata, &o.Spec)
	return pod
}

func (c *conversion) service(o *kubeObject[corev1.ServiceSpec, unreadStatus]) Object {
	const externalName, httpPort = string(corev1.ServiceTypeExternalName), 80
	service := Service{Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, Port: httpPort, Type: ClusterIP, Manifest: c.manifest}
	if t := c.keyword("spec.type", string(o.Spec.Type), string(ClusterIP), string(NodePort), string(LoadBalancer), externalName); t != externalName {
		service.Type = ServiceType(t)
	}
	if len(o.Spec.Ports) > 0 {
		service.Port = o.Spec.Ports[0].Port
		c.checkPort("spec.ports.0.port", service.Port)
	}
	c.label = "other Service"
	if service.Type == LoadBalancer {
		c.label = "LoadBalancer Service"
		c.skip("loadBalancerClass", o.Spec.LoadBalancerClass != nil)
	}
	return service
}

func (c *conversion) checkPort(path string, port int32) {
	if len(validation.IsValidPortNum(int(port))) > 0 {
		c.flaw(path, "a port must be from 1 to 65535, not %d", port)
	}
}
