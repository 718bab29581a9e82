package invariant

import (
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Each replica added and each pod lost entitles the controller to one creation.
func TestSurplusPods(t *testing.T) {
	judgeAll(t, spec.NoSurplusPods, []history{
		{"a creation at the goal", 1, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"someone else's creation", 0, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.create(user, w.pod("", rs))
		}},
		{"one creation for a replica added", 0, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(3))
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"two creations for a replica added", 1, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(3))
			w.create(w.reading(rs), w.pod("", rs))
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"a deleted pod is replaced", 0, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.remove(user, pods[0])
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"a pod that has succeeded is replaced", 0, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.report(pods[0], api.PodStatus{Phase: api.Succeeded})
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"a pod that is only unready is replaced", 1, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.report(pods[0], api.PodStatus{Phase: api.Running})
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"a mistaken deletion is put right", 0, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.remove(w.reading(rs), pods[0])
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"a late answer to a change that was undone", 0, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(3))
			late := w.reading(rs)
			w.set(user, rs, spec.SetReplicas(2))
			w.create(late, w.pod("", rs))
		}},
		{"a change that was undone before any sync read it", 1, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(3))
			w.set(user, rs, spec.SetReplicas(2))
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"a mistake that the true spec has made harmless", 0, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			late := w.reading(rs)
			w.set(user, rs, spec.SetReplicas(3))
			w.create(late, w.pod("", rs))
		}},
		{"a return to a spec that it had left behind", 1, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			stale := w.reading(rs)
			w.set(user, rs, spec.SetReplicas(1))
			w.remove(w.reading(rs), pods[0])
			w.create(stale, w.pod("", rs))
		}},
		{"a loss that was made good before this life", 1, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.remove(user, pods[0])
			w.create(user, w.pod("", rs))
			w.FreshStart(spec.ReplicaSetController)
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"one that was made good during it", 0, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.FreshStart(spec.ReplicaSetController)
			w.remove(user, pods[0])
			w.create(user, w.pod("", rs))
			w.create(w.reading(rs), w.pod("", rs))
		}},
		{"entitlements lapse at rest", 1, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(3))
			late := w.reading(rs)
			w.set(user, rs, spec.SetReplicas(2))
			w.judge.Rest()
			w.create(late, w.pod("", rs))
		}},
		{"they do not lapse short of the goal", 0, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(3))
			w.judge.Rest()
			w.create(w.reading(rs), w.pod("", rs))
		}},
	})
}

// Each replica scaled away and each surplus pod entitles the controller to one deletion.
func TestExcessDelete(t *testing.T) {
	judgeAll(t, spec.NoExcessDelete, []history{
		{"a deletion at the goal", 1, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.remove(w.reading(rs), pods[0])
		}},
		{"someone else's deletion", 0, func(w *world) {
			_, pods := w.replicaSet("v1", 2, nil)
			w.remove(user, pods[0])
		}},
		{"one deletion for a replica scaled away", 0, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(1))
			w.remove(w.reading(rs), pods[0])
		}},
		{"two deletions for a replica scaled away", 1, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(1))
			w.remove(w.reading(rs), pods[0])
			w.remove(w.reading(rs), pods[1])
		}},
		{"a deletion for a loss and a scale-down that cancel, from before this life", 1, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.remove(user, pods[0])
			w.set(user, rs, spec.SetReplicas(1))
			w.FreshStart(spec.ReplicaSetController)
			w.remove(w.reading(rs), pods[1])
		}},
		{"the same pod is deleted twice", 0, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(1))
			w.remove(w.reading(rs), pods[0])
			w.must(w.Store.Delete(w.reading(rs), pods[0].Key, api.Force(0)))
		}},
		{"a mistaken creation is put right", 0, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.create(w.reading(rs), w.pod("", rs))
			w.remove(w.reading(rs), pods[0])
		}},
		{"a failed pod is deleted", 0, func(w *world) {
			rs, pods := w.replicaSet("v1", 2, nil)
			w.report(pods[0], api.PodStatus{Phase: api.Failed})
			w.remove(w.reading(rs), pods[0])
		}},
	})
}
