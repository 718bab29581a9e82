package manifest

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

// servedGroups is the API groups of the real engine's server.
var servedGroups = []string{
	"", "admissionregistration.k8s.io", "apps", "autoscaling", "batch", "certificates.k8s.io", "coordination.k8s.io",
	"discovery.k8s.io", "events.k8s.io", "flowcontrol.apiserver.k8s.io", "networking.k8s.io", "node.k8s.io", "policy",
	"rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io",
}

func isServed(kind spec.Kind) bool {
	_, group, _ := strings.Cut(string(kind), ".")
	return slices.Contains(servedGroups, group)
}

// edited is a manifest after an edit of its decoded form.
func edited(manifest spec.Manifest, edit func(object map[string]any)) spec.Manifest {
	var object map[string]any
	err := kjson.Unmarshal(manifest, &object)
	if err != nil {
		return nil // the object had a problem, which has been reported
	}
	edit(object)
	manifest, _ = json.Marshal(object) // it has just been decoded
	return manifest
}

// asAuthored takes from an object what a cluster added to it, and what may be secret.
func (m *Reader) asAuthored(object map[string]any) {
	delete(object, "status")
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"} {
		unstructured.RemoveNestedField(object, "metadata", field)
	}
	manual, _, _ := unstructured.NestedBool(object, "spec", "manualSelector")
	if object["kind"] == "Job" && !manual {
		unstructured.RemoveNestedField(object, "spec", "selector")
		for _, label := range []string{batchv1.ControllerUidLabel, "controller-uid"} {
			unstructured.RemoveNestedField(object, "metadata", "labels", label)
			unstructured.RemoveNestedField(object, "spec", "template", "metadata", "labels", label)
		}
	}
	m.redactor.redact(object)
}

// controllersOwn are the kinds with no model that the models' controllers make.
var controllersOwn = []spec.Kind{spec.KindControllerRevision, "endpointslice.discovery.k8s.io"}

// survey notes what folding and made-up nodes need to know of an object with no model.
// Whether it is valid is for the real engine's server to say.
func (r *manifestRecord) survey(manifest []byte) {
	type template struct {
		Spec struct{ NodeSelector map[string]string }
	}
	var o struct {
		Metadata metav1.ObjectMeta
		Spec     struct {
			JobTemplate struct{ Spec struct{ Template template } }
		}
	}
	_ = json.Unmarshal(manifest, &o) // it passes over fields of another shape
	r.setMetadata(&o.Metadata)
	r.nodeSelector = o.Spec.JobTemplate.Spec.Template.Spec.NodeSelector
}

// remaker is the object with no model whose real controller will make r again, or nil.
func (f folding) remaker(r *manifestRecord) *manifestRecord {
	if r.owner == nil || kindNamed(r.owner.Kind) != nil {
		return nil
	}
	kind := spec.Kind(kubeyaml.Type{APIVersion: r.owner.APIVersion, Kind: r.owner.Kind}.GroupKind())
	ref := spec.Ref{Kind: kind, Namespace: r.object.Ref().Namespace, Name: r.owner.Name}
	if f.byRef[ref] == nil && ref.Namespace == spec.DefaultNamespace {
		ref.Namespace = "" // as a manifest with no model may leave it
	}
	if f.byRef[ref] == r {
		return nil
	}
	return f.byRef[ref]
}

// foldedAnnotation holds what a dump's pods and ReplicaSets said of their workload, in a
// manifest that stands for them all. Saved scenarios have it, so it is a format.
const foldedAnnotation = "simrun/folded"

type folded struct {
	Placement []string        `json:"placement,omitempty"`
	History   []spec.Template `json:"history,omitempty"`
}

// readFolded reads an object's foldedAnnotation, if it has one.
func (c *conversion) readFolded(meta *metav1.ObjectMeta) (f folded) {
	text, present := meta.Annotations[foldedAnnotation]
	if !present {
		return f
	}
	err := json.Unmarshal([]byte(text), &f)
	if err != nil || slices.ContainsFunc(f.History, damaged) {
		c.Flaw("metadata.annotations", "the annotation %s is damaged; remove it", foldedAnnotation)
	}
	for _, node := range f.Placement {
		c.CheckName("metadata.annotations", node)
	}
	return f
}

// damaged reports whether a template has containers that no kubelet could run.
func damaged(t spec.Template) bool {
	containers := t.Detail().Containers
	restless := func(p *spec.Probe) bool { return p != nil && p.Period < time.Second }
	return containers != nil && spec.MainOf(containers) < 0 ||
		slices.ContainsFunc(containers, func(c spec.Container) bool {
			return restless(c.Startup) || restless(c.Readiness) || restless(c.Liveness)
		})
}

// standalone is a folded object whose Manifest, read alone, gives it again.
func standalone(object spec.Object) spec.Object {
	if pod, ok := object.(spec.Pod); ok && pod.Source != spec.SourceAPI {
		return spec.WithManifest(pod, nil) // a mirror pod's manifest has another name
	}
	w, _ := spec.WorkloadOf(object)
	d, _ := object.(spec.Deployment)
	if len(w.Placement)+len(d.History) == 0 {
		return object
	}
	text, _ := json.Marshal(folded{w.Placement, d.History}) // every field is plain
	return spec.WithManifest(object, edited(w.Manifest, func(manifest map[string]any) {
		u := unstructured.Unstructured{Object: manifest}
		u.SetAnnotations(labels.Merge(u.GetAnnotations(), labels.Set{foldedAnnotation: string(text)}))
	}))
}
