package invariant

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

func TestStatusConverges(t *testing.T) {
	unready := api.PodStatus{Phase: api.Running}
	lose := func(lost time.Duration, then func(*world, *api.Pod)) func(*world) {
		return func(w *world) {
			pod, node := w.running(nil), api.Copy(w.node())
			node.Status.Ready, w.faulty = api.NodeUnknown, true
			w.must(w.Store.Update(user, node))
			w.wait(lost)
			then(w, pod)
			w.judge.Closing()
			w.report(pod, api.ReadyStatus(pod.Template, 0))
		}
	}
	judgeAll(t, spec.StatusConverges, []history{
		{"all is true", 0, serving(func(served) {})},
		{"a ready pod is said not to be", 1, func(w *world) { w.report(w.running(nil), unready) }},
		{"a dead pod is said to be ready", 1, func(w *world) { w.runtime.Crash(w.runtime.Find(w.running(nil).UID)) }},
		{"it has only just died, as the wait runs out", 0, func(w *world) {
			pod := w.running(nil)
			w.judge.Closing()
			w.wait(time.Hour)
			w.runtime.Crash(w.runtime.Find(pod.UID))
		}},
		{"a gate keeps it unready", 0, func(w *world) { w.start(w.detailed(0, spec.Details{ReadinessGates: []string{"a"}})) }},
		{"a ready pod is not listed", 1, serving(func(s served) { s.list(s.pods[0]) })},
		{"an unready pod is listed", 1, serving(func(s served) {
			s.crash(s.pods[0])
			s.report(s.pods[0], unready)
		})},
		{"a pod on a lost node is ready", 1, lose(2*time.Minute, func(*world, *api.Pod) {})},
		{"it has been marked", 0, lose(2*time.Minute, func(w *world, pod *api.Pod) { w.report(pod, unready) })},
		{"the node has only just been lost", 0, lose(time.Second, func(*world, *api.Pod) {})},
		{"the controller has only just come back", 0, lose(2*time.Minute, func(w *world, _ *api.Pod) { w.hindered = w.Kernel.Elapsed() })},
	})
}

// Only a run that was asked for true statuses waits for them.
func TestAnObservedStatusIsNotAwaited(t *testing.T) {
	w := newWorld(t)
	w.report(w.running(nil), api.PodStatus{Phase: api.Running})
	if w.judge.Converged() {
		t.Error("the run does not wait for a status that was asked for")
	}
	var observed []Finding
	judge := NewJudge(Case{State: w.State, Components: w, Config: w.judge.subject.Config, Observed: true}, func(f Finding) { observed = append(observed, f) })
	for _, overdue := range []int{0, 1} {
		if !judge.Converged() {
			t.Error("the run waits for a status that was not asked for")
		}
		judge.Conclude()
		if len(observed) != overdue {
			t.Errorf("after %s, observed %+v", w.Kernel.Elapsed(), observed)
		}
		w.wait(statusLag)
	}
}
