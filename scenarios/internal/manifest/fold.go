package manifest

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

const templateHashLabel = appsv1.DefaultDeploymentUniqueLabelKey

// folding gathers what each workload of a dump owns.
type folding struct {
	byRef map[spec.Ref]*manifestRecord
	tally *kubeyaml.Notes
	real  bool
	owned map[*manifestRecord][]*manifestRecord
}

// fold returns the records that stand on their own, with their dependents folded in.
func (b *manifestBatch) fold() []*manifestRecord {
	f := folding{b.byRef, &b.reader.tally, b.reader.Real, map[*manifestRecord][]*manifestRecord{}}
	var roots []*manifestRecord
	for _, r := range b.records {
		if r.terminating || r.finished {
			f.tally.SkipGone()
		} else if owner := f.ownerOf(r); owner != nil {
			f.owned[owner] = append(f.owned[owner], r)
			f.tally.Fold(r.label, identity(r.object))
		} else {
			roots = append(roots, r)
		}
	}
	for _, r := range roots {
		if _, isPod := r.object.(spec.Pod); !isPod && len(f.owned[r]) == 0 {
			continue // it keeps any foldedAnnotation's
		}
		switch o := r.object.(type) {
		case spec.ReplicaSet:
			o.Placement = placementOf(f.owned[r], o.Replicas)
			r.object = o
		case spec.StatefulSet:
			o.Placement = placementByOrdinal(o, f.owned[r])
			r.object = o
		case spec.Deployment:
			r.object = f.deployment(o, f.owned[r])
		case spec.Pod:
			if r.owner != nil && !r.mirror {
				f.tally.Assume(assumedBare)
			}
		}
	}
	f.unmirror(roots)
	return roots
}

// ownerOf is the workload in the batch that r belongs to, or nil.
func (f folding) ownerOf(r *manifestRecord) *manifestRecord {
	if owner := f.remaker(r); f.real && owner != nil {
		return owner
	}
	switch o := r.object.(type) {
	case spec.ReplicaSet:
		if o.Kind == spec.KindReplicaSet && r.owner == nil {
			return f.deploymentBehind(o.Namespace, o.Name, o.Template)
		} else if o.Kind == spec.KindReplicaSet {
			return f.controllerOf(r, spec.KindDeployment)
		}
	case spec.Pod:
		return f.ownerOfPod(r, o)
	case spec.Other:
		if r.owner != nil {
			return f.controllerOf(r, spec.KindStatefulSet, spec.KindDaemonSet, spec.KindJob, spec.KindService)
		}
	}
	return nil
}

// podOwners are the kinds whose controllers make pods.
var podOwners = []spec.Kind{spec.KindReplicaSet, spec.KindReplicationController, spec.KindStatefulSet, spec.KindDaemonSet, spec.KindJob}

func (f folding) ownerOfPod(r *manifestRecord, pod spec.Pod) *manifestRecord {
	if r.owner != nil {
		owner := f.controllerOf(r, podOwners...)
		if owner != nil || r.owner.Kind != "ReplicaSet" {
			return owner
		}
		return f.deploymentBehind(pod.Namespace, r.owner.Name, pod.Template)
	}
	// Before Kubernetes 1.6, and in tidied dumps, only a pod's name tells its owner.
	name := strings.TrimSuffix(r.generateName, "-")
	for _, kind := range podOwners {
		owner := f.selecting(spec.Ref{Kind: kind, Namespace: pod.Namespace, Name: name}, pod.Template)
		if owner != nil {
			return owner
		}
	}
	set, _, _ := CutOrdinal(pod.Name)
	return cmp.Or(f.deploymentBehind(pod.Namespace, name, pod.Template),
		f.selecting(spec.Ref{Kind: spec.KindStatefulSet, Namespace: pod.Namespace, Name: set}, pod.Template))
}

// controllerOf follows r's owner reference, if it is to one of the kinds.
func (f folding) controllerOf(r *manifestRecord, kinds ...spec.Kind) *manifestRecord {
	t := kindNamed(r.owner.Kind)
	if t == nil || !slices.Contains(kinds, t.kind) || !slices.Contains(t.versions, r.owner.APIVersion) {
		return nil
	}
	owner := f.byRef[spec.Ref{Kind: t.kind, Namespace: cmp.Or(r.object.Ref().Namespace, spec.DefaultNamespace), Name: r.owner.Name}]
	if owner == nil || owner.terminating || owner.uid != "" && r.owner.UID != "" && owner.uid != r.owner.UID {
		return nil
	}
	return owner
}

// deploymentBehind is the Deployment that would give a ReplicaSet this name.
func (f folding) deploymentBehind(namespace, replicaSet string, t spec.Template) *manifestRecord {
	if name, ok := strings.CutSuffix(replicaSet, "-"+t.Labels[templateHashLabel]); ok {
		return f.selecting(spec.Ref{Kind: spec.KindDeployment, Namespace: namespace, Name: name}, t)
	}
	return nil
}

// selecting is the named workload, if its selector matches the template.
func (f folding) selecting(ref spec.Ref, t spec.Template) *manifestRecord {
	if r := f.byRef[ref]; r != nil && !r.terminating {
		if w, ok := spec.WorkloadOf(r.object); ok && w.Selector.Matches(t.Labels) {
			return r
		}
	}
	return nil
}

// deployment folds in ReplicaSets, and pods whose ReplicaSet is not in the dump.
func (f folding) deployment(d spec.Deployment, owned []*manifestRecord) spec.Deployment {
	slices.SortStableFunc(owned, func(a, b *manifestRecord) int { return cmp.Compare(a.revision, b.revision) })
	var current, outgoing []*manifestRecord
	d.History = nil
	for _, r := range owned {
		rs, ok := r.object.(spec.ReplicaSet)
		if !ok {
			current = append(current, r)
			continue
		}
		t := rs.Template
		t.Labels = maps.Clone(t.Labels)
		delete(t.Labels, templateHashLabel)
		if reflect.DeepEqual(t, d.Template) {
			current = append(current, f.owned[r]...)
			continue
		}
		d.History = append(d.History, t)
		if rs.Replicas > 0 {
			f.tally.Assume(assumedSettled)
		}
		if fitsAlike(t, d.Template) {
			outgoing = append(outgoing, f.owned[r]...)
		}
	}
	d.Placement = placementOf(append(current, outgoing...), d.Replicas)
	return d
}

// fitsAlike reports whether a pod of one template fits wherever one of the other does.
func fitsAlike(a, b spec.Template) bool {
	rules := func(t spec.Template) spec.Details {
		d := t.Detail()
		return spec.Details{NodeName: d.NodeName, Tolerations: d.Tolerations, Affinity: d.Affinity, Spread: d.Spread}
	}
	return maps.Equal(a.NodeSelector, b.NodeSelector) && a.Requests == b.Requests && slices.Equal(a.Bindings(), b.Bindings()) && reflect.DeepEqual(rules(a), rules(b))
}

func placementOf(pods []*manifestRecord, replicas int) (nodes []string) {
	for _, r := range pods {
		if pod, ok := r.object.(spec.Pod); ok && pod.Node != "" && len(nodes) < replicas {
			nodes = append(nodes, pod.Node)
		}
	}
	return nodes
}

// unmirror turns mirror pods into the static pods that they stand for. Each loses its
// node's suffix, unless another pod would then have the same name.
func (f folding) unmirror(records []*manifestRecord) {
	mirrors, claims := []*manifestRecord{}, map[spec.Ref]int{}
	short := func(pod spec.Pod) spec.Ref {
		return spec.Ref{Kind: spec.KindPod, Namespace: pod.Namespace, Name: strings.TrimSuffix(pod.Name, "-"+pod.Node)}
	}
	for _, r := range records {
		if pod, ok := r.object.(spec.Pod); ok && r.mirror && pod.Node != "" {
			mirrors = append(mirrors, r)
			claims[short(pod)]++
		}
	}
	for _, r := range mirrors {
		pod := r.object.(spec.Pod)
		if ref := short(pod); claims[ref] == 1 && f.byRef[ref] == nil {
			pod.Name = ref.Name
		}
		pod.Source = spec.SourceFile
		r.object, r.label = pod, "static Pod"
	}
}
