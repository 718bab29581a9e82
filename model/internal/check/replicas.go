package check

import (
	"fmt"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// This file is no-excess-delete and no-surplus-pods. Every change to the spec or
// to the active pods that the controller did not make entitles it to one change
// in answer. So does each of its own mistakes, which is reported only once.

func (j *Judge) replicasChanged(w *Workload, old, rs *api.ReplicaSet) {
	if rs == nil {
		return
	}
	diff := rs.Replicas
	if old != nil {
		diff -= old.Replicas
	}
	if diff != 0 {
		w.mayCreate, w.mayDelete = w.mayCreate+max(diff, 0), w.mayDelete+max(-diff, 0)
		j.unsettle(w)
	}
}

func (j *Judge) podCounted(p *podChange) {
	from, to := p.from, p.to
	scaledAway := p.byController && beganDeletion(p.old, p.pod)
	if from != nil && p.wasActive == 1 && (p.isActive == 0 || to != from) {
		j.podLeft(from, p.old, scaledAway)
	}
	if to != nil && p.isActive == 1 && (p.wasActive == 0 || to != from) {
		j.podJoined(to, p.pod, p.byController && p.old == nil)
	}
	if from != nil && from.Parent != nil && p.wasReady == 1 && (p.isReady == 0 || to != from) && !scaledAway {
		from.Parent.mishaps++
		j.unsettle(from.Parent)
	}
	j.stalls.suspectFamily(from, p.byController)
	if to != from {
		j.stalls.suspectFamily(to, p.byController)
	}
}

func (j *Judge) podLeft(w *Workload, pod *api.Pod, byController bool) {
	j.unsettle(w)
	if byController && w.mayDelete > 0 {
		w.mayDelete--
		return
	}
	w.mayCreate++
	if rs := api.As[*api.ReplicaSet](w.Object); byController && rs != nil {
		j.report(Finding{
			Invariant: spec.NoExcessDelete, Actor: spec.ReplicaSetController, Object: pod.Key.Path, Related: append(ownerOf(rs), w.Key.Path),
			Class:   "deleted a needed pod",
			Message: fmt.Sprintf("%s deleted %s, which %s still needed", spec.ReplicaSetController, pod.Key.Path, w.Key.Path),
			Truth:   fmt.Sprintf("%s had %s and wanted %d", w.Key.Path, annotate.Count(w.active+1, "active pod"), rs.Replicas),
		})
	}
}

func (j *Judge) podJoined(w *Workload, pod *api.Pod, byController bool) {
	j.unsettle(w)
	if byController && w.mayCreate > 0 {
		w.mayCreate--
		return
	}
	w.mayDelete++
	if rs := api.As[*api.ReplicaSet](w.Object); byController && rs != nil {
		j.report(Finding{
			Invariant: spec.NoSurplusPods, Actor: spec.ReplicaSetController, Object: pod.Key.Path, Related: append(ownerOf(rs), w.Key.Path),
			Class:   "created a surplus pod",
			Message: fmt.Sprintf("%s created %s, which %s did not need", spec.ReplicaSetController, pod.Key.Path, w.Key.Path),
			Truth:   fmt.Sprintf("%s had %s and wanted %d", w.Key.Path, annotate.Count(w.active-1, "active pod"), rs.Replicas),
		})
	}
}
