package invariant

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

func TestChurn(t *testing.T) {
	fail := func(w *world, pod *api.Pod) { w.report(pod, api.PodStatus{Phase: api.Failed}) }
	replace := func(times int, gap time.Duration, end func(*world, *api.Pod)) func(*world) {
		return func(w *world) {
			rs, pods := w.replicaSet("v1", 1, nil)
			pod := pods[0]
			for range times {
				end(w, pod)
				pod = w.pod("n", rs)
				w.create(rsController, pod)
				w.wait(gap)
			}
		}
	}
	judgeAll(t, spec.NoChurn, []history{
		{"20 in a minute", 0, replace(20, time.Second, fail)},
		{"21 in a minute", 1, replace(21, time.Second, fail)},
		{"an owner is reported once", 1, replace(100, time.Second, fail)},
		{"many, but slowly", 0, replace(100, 4*time.Second, fail)},
		{"pods that fail as they are deleted", 0, replace(30, time.Second, func(w *world, pod *api.Pod) {
			w.remove(user, pod)
			fail(w, pod)
		})},
	})
}
