package source

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Op is the operation of an Update.
type Op string

// The operations. Delete means that graceful deletion has begun, and Remove that
// the pod is gone.
const (
	OpSet       Op = "SET"
	OpAdd       Op = "ADD"
	OpUpdate    Op = "UPDATE"
	OpRemove    Op = "REMOVE"
	OpDelete    Op = "DELETE"
	OpReconcile Op = "RECONCILE"
)

// Pod is a pod with the source that it came from.
type Pod struct {
	*api.Pod
	Source spec.Source
}

// Update is a message to the sync loop: upstream's PodUpdate.
type Update struct {
	Op Op
	// Source is empty for the periodic SET of the oldest loop.
	Source spec.Source
	// Pods holds, for a SET, the pods of every source.
	Pods []Pod
	// Covers is the sources that had reported when a SET was made.
	Covers Set
}

func (u Update) String() string {
	text := string(u.Op) + " of " + names(len(u.Pods), func(i int) *api.Pod { return u.Pods[i].Pod })
	if u.Op == OpSet {
		return text + ", merged from " + u.Covers.String()
	}
	return text + " from " + string(u.Source)
}

const namesShown = 3

// names lists the first few of n pods.
func names(n int, pod func(int) *api.Pod) string {
	if n == 0 {
		return "no pods"
	}
	var list []string
	for i := range min(n, namesShown) {
		list = append(list, pod(i).Key.Name)
	}
	if n > namesShown {
		list = append(list, fmt.Sprintf("%d more", n-namesShown))
	}
	return "[" + strings.Join(list, ", ") + "]"
}

// difference is a source's new list, classified against its last.
type difference struct {
	adds, updates, deletes, removes, reconciles []Pod
}

// classify stands for podStorage.merge and checkAndUpdatePod.
func classify(source spec.Source, old, fresh Pods) (d difference) {
	d.adds = slices.Grow(d.adds, max(len(fresh)-len(old), 0))
	for len(old) > 0 || len(fresh) > 0 {
		switch {
		case len(old) > 0 && len(fresh) > 0 && old[0] == fresh[0]:
			old, fresh = old[1:], fresh[1:]
		case len(old) == 0 || (len(fresh) > 0 && fresh[0].Key.Index < old[0].Key.Index):
			d.adds, fresh = append(d.adds, Pod{fresh[0], source}), fresh[1:]
		case len(fresh) == 0 || old[0].UID != fresh[0].UID:
			d.removes, old = append(d.removes, Pod{old[0], source}), old[1:]
		default:
			d.changed(old[0], Pod{fresh[0], source})
			old, fresh = old[1:], fresh[1:]
		}
	}
	return d
}

func (d *difference) changed(old *api.Pod, pod Pod) {
	switch opFor(old, pod.Pod) {
	case OpDelete:
		d.deletes = append(d.deletes, pod)
	case OpUpdate:
		d.updates = append(d.updates, pod)
	case OpReconcile:
		d.reconciles = append(d.reconciles, pod)
	}
}

// opFor is the operation for a new version of a pod, or "" if it calls for none.
func opFor(old, pod *api.Pod) Op {
	same := old.Deletion == pod.Deletion && (old.Template == pod.Template || old.Template.SameRevision(pod.Template))
	switch {
	case !same && pod.Deleting():
		return OpDelete
	case !same:
		return OpUpdate
	case !old.Status.Equal(&pod.Status):
		return OpReconcile
	}
	return ""
}

// splitByPhase moves the added pods that are past Pending among the updates, as
// 1.2.0 did to spare running pods a second admission.
func (d *difference) splitByPhase() {
	var pending []Pod
	for _, pod := range d.adds {
		if pod.Status.Phase == api.Pending {
			pending = append(pending, pod)
		} else {
			d.updates = append(d.updates, pod)
		}
	}
	d.adds = pending
}
