package invariant

import (
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// namesake deletes a pod by force, and stores another of its name.
func (w *world) namesake(pod *api.Pod) *api.Pod {
	w.must(w.Store.Delete(user, pod.Key, api.Force(0)))
	heir := &api.Pod{Meta: api.Meta{Key: pod.Key, Owners: pod.Owners}, Node: pod.Node, Template: pod.Template}
	w.create(user, heir)
	return heir
}

func TestAtMostOne(t *testing.T) {
	judgeAll(t, spec.AtMostOne, []history{
		{"a namesake starts beside the pod that it replaces", 1, func(w *world) { w.start(w.namesake(w.running(nil))) }},
		{"it starts once that has stopped", 0, func(w *world) {
			pod := w.running(nil)
			heir := w.namesake(pod)
			w.kill(pod)
			w.start(heir)
		}},
		{"two pods of one owner", 0, func(w *world) { w.replicaSet("v1", 2, nil) }},
	})
}

// A workload counts each instance once, though a name passes from pod to pod.
func TestInstancesOfANameAreCountedOnce(t *testing.T) {
	w := newWorld(t)
	rs, pods := w.replicaSet("v1", 2, nil)
	w.start(w.namesake(pods[0]))
	w.remove(user, pods[1])
	if sum := w.Summary(rs.Key); sum.Running != 3 || sum.Images["v1"] != 3 || sum.Terminating != 1 {
		t.Errorf("with a twin and a terminating pod: %+v", sum)
	}
	w.kill(pods[0])
	if sum := w.Summary(rs.Key); sum.Running != 2 || sum.PeakRunning != 3 {
		t.Errorf("after the twin has stopped: %+v", sum)
	}
	if sum := w.Summary(pods[0].Key); sum.Running != 1 || sum.PeakRunning != 2 || sum.Phase != "Pending" || sum.Node != "n" || !sum.Exists || sum.APIReady {
		t.Errorf("the pod: %+v", sum)
	}
}
