package invariant

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

func TestNeedlessEviction(t *testing.T) {
	var (
		controller = api.Author{Name: spec.TaintEvictionController}
		// The pod tolerates brief for one minute, long for five, endless for ever, and strict not at all.
		brief, long, endless, strict = noExecute("brief"), noExecute("long"), noExecute("endless"), noExecute("strict")
		tolerations                  = []corev1.Toleration{
			{Key: "brief", TolerationSeconds: new(int64(60))}, {Key: "long", TolerationSeconds: new(int64(300))}, {Key: "endless"},
		}
	)
	type phase struct {
		lasts  time.Duration
		taints []corev1.Taint
	}
	with := func(lasts time.Duration, taints ...corev1.Taint) phase { return phase{lasts, taints} }
	evictAfter := func(phases ...phase) func(*world) {
		return func(w *world) {
			pod := w.bound(spec.SetTolerations(tolerations))
			for _, p := range phases {
				w.taint(p.taints...)
				w.wait(p.lasts)
			}
			w.remove(controller, pod)
		}
	}
	judgeAll(t, spec.NoNeedlessEviction, []history{
		{"a taint that it does not tolerate", 0, evictAfter(with(0, strict))},
		{"its time is up", 0, evictAfter(with(time.Minute, brief))},
		{"its time is not up", 1, evictAfter(with(59*time.Second, brief))},
		{"it tolerates the taint for ever", 1, evictAfter(with(time.Hour, endless))},
		{"there never was a taint", 1, evictAfter()},
		{"the taint has gone", 1, evictAfter(with(time.Minute, strict), with(time.Second))},
		{"it went while the delete was on its way", 0, evictAfter(with(time.Minute, brief), with(time.Millisecond))},
		{"one taint gives way to another", 0, evictAfter(with(4*time.Minute, long), with(time.Minute, brief, long))},
		{"the timer outlives its taint", 1, evictAfter(with(30*time.Second, brief, long), with(30*time.Second, long))},
		{"a new taint starts a new time", 1, evictAfter(with(40*time.Second, brief), with(time.Second), with(40*time.Second, brief))},
		{"it was decided before the taint went", 0, func(w *world) {
			pod := w.bound()
			w.taint(strict)
			w.patch(controller, pod, api.MarkDisrupted{})
			w.taint()
			w.wait(time.Minute)
			w.remove(controller, pod)
		}},
	})
}

func noExecute(key string) corev1.Taint {
	return corev1.Taint{Key: key, Effect: corev1.TaintEffectNoExecute}
}
