package invariant

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var collector = api.Author{Name: spec.GarbageCollector}

func (w *world) patch(by api.Author, object api.Object, patch api.Patch) {
	w.must(w.Store.Serve(by, new(api.PatchOf(w.Store.Get(object.Metadata().Key).Metadata(), patch))))
}

func TestWrongCollection(t *testing.T) {
	// after is a history in which the collector deletes a pod once something has befallen it or its owner.
	after := func(fate func(w *world, rs *api.ReplicaSet, pod *api.Pod)) func(*world) {
		return func(w *world) {
			rs, pods := w.replicaSet("v1", 1, nil)
			fate(w, rs, pods[0])
			w.remove(collector, pods[0])
		}
	}
	cascade := func(w *world, rs *api.ReplicaSet, how spec.Cascade) {
		w.must(w.Store.Delete(user, rs.Key, api.DeleteOptions{Cascade: how}))
	}
	orphan := func(w *world, rs *api.ReplicaSet, _ *api.Pod) {
		cascade(w, rs, spec.Orphan)
		w.patch(collector, rs, api.RemoveFinalizer(api.OrphanFinalizer))
	}
	judgeAll(t, spec.NoWrongCollection, []history{
		{"its owner lives", 1, after(func(*world, *api.ReplicaSet, *api.Pod) {})},
		{"its owner is gone", 0, after(func(w *world, rs *api.ReplicaSet, _ *api.Pod) { cascade(w, rs, spec.Background) })},
		{"its owner waits for it", 0, after(func(w *world, rs *api.ReplicaSet, _ *api.Pod) { cascade(w, rs, spec.Foreground) })},
		{"it was to be orphaned", 1, after(orphan)},
		{"it has been orphaned", 1, after(func(w *world, rs *api.ReplicaSet, pod *api.Pod) { w.patch(user, pod, api.RemoveOwner(rs.UID)) })},
		{"the user thought better of orphaning it", 0, after(func(w *world, rs *api.ReplicaSet, _ *api.Pod) {
			cascade(w, rs, spec.Orphan)
			cascade(w, rs, spec.Foreground)
		})},
		{"it was made after the orphaning", 0, func(w *world) {
			rs, _ := w.replicaSet("v1", 0, nil)
			orphan(w, rs, nil)
			w.wait(time.Second)
			late := w.pod("n", rs)
			w.create(rsController, late)
			w.remove(collector, late)
		}},
	})
}
