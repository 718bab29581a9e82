package invariant

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// At the end what is wanted runs, nothing else does, and no work is due.
func TestConverges(t *testing.T) {
	judgeAll(t, spec.Converges, []history{
		{"everything runs", 0, func(w *world) {
			w.replicaSet("v1", 2, nil)
			w.static()
			w.service(true)
		}},
		{"a wanted pod does not run", 1, func(w *world) { w.kill(w.running(nil)) }},
		{"a wanted static pod does not run", 1, func(w *world) { w.kill(w.static()) }},
		{"a wanted pod is being stopped", 1, func(w *world) { w.runtime.Stop(w.runtime.Find(w.running(nil).UID), time.Second, cri.Why{}) }},
		{"a deleted pod still runs", 1, func(w *world) { w.remove(user, w.running(nil)) }},
		{"a rejected pod is at its goal", 0, func(w *world) {
			pod := w.pod("n", nil)
			w.create(user, pod)
			w.Rejected("n", pod, cri.Why{Reason: cri.OutOfCPU})
		}},
		{"a pod that has succeeded is at its goal", 0, func(w *world) {
			pod := w.running(nil)
			w.report(pod, api.PodStatus{Phase: api.Succeeded})
			w.kill(pod)
		}},
		{"a pod that fits has no node", 1, func(w *world) { w.create(user, w.pod("", nil)) }},
		{"a ReplicaSet is short", 1, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(3))
		}},
		{"pods outlive their owner", 2, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.remove(user, rs)
		}},
	})
}

// A load balancer needs the very Service that it was made for.
func TestLeak(t *testing.T) {
	judgeAll(t, spec.NoLeak, []history{
		{"its Service is there", 0, func(w *world) { w.service(true) }},
		{"its Service is gone", 1, func(w *world) { w.remove(user, w.service(true)) }},
		{"a namesake has taken its Service's place", 1, func(w *world) {
			w.remove(user, w.service(true))
			w.service(true)
		}},
	})
}

// podCache has the pods of one moment.
type podCache struct {
	topic *api.Topic
	pods  map[*api.Key]api.Object
}

func frozen(w *world) podCache {
	c := podCache{w.Store.Topic(spec.KindPod), map[*api.Key]api.Object{}}
	for _, pod := range c.topic.List().Items {
		c.pods[pod.Metadata().Key] = pod
	}
	return c
}

func (podCache) Feed() string                  { return "scheduler/pods" }
func (c podCache) Topic() *api.Topic           { return c.topic }
func (c podCache) Get(key *api.Key) api.Object { return c.pods[key] }

// At the end a cache has exactly what the store has.
func TestCachesConverge(t *testing.T) {
	judgeAll(t, spec.CachesConverge, []history{
		{"it is current", 0, func(w *world) {
			w.running(nil)
			w.caches = []api.Cache{frozen(w)}
		}},
		{"it lacks a pod", 1, func(w *world) {
			w.caches = []api.Cache{frozen(w)}
			w.running(nil)
		}},
		{"it has an old version", 1, func(w *world) {
			pod := w.running(nil)
			w.caches = []api.Cache{frozen(w)}
			w.set(user, pod, spec.SetImage("v2"))
		}},
		{"it has a deleted pod", 1, func(w *world) {
			pod := w.running(nil)
			w.caches = []api.Cache{frozen(w)}
			w.must(w.Store.Delete(user, pod.Key, api.Force(0)))
		}},
	})
}

// What has no state of rest is not blamed for where the end of the run happens to find it.
func TestWhatNeverRests(t *testing.T) {
	exit := func(times int, since time.Duration) func(*world) {
		return func(w *world) {
			pod := w.bound()
			for range times {
				w.start(pod)
				w.runtime.Crash(w.runtime.Find(pod.UID))
			}
			w.wait(since)
		}
	}
	evict := func(by string) func(*world) {
		return func(w *world) {
			rs, _ := w.replicaSet("v1", 0, nil)
			w.judge.Closing()
			w.wait(time.Second)
			pod := w.pod("n", rs)
			w.create(rsController, pod)
			w.start(pod)
			w.remove(api.Author{Name: by}, pod)
		}
	}
	judgeAll(t, spec.Converges, []history{
		{"a pod in its back-off", 0, exit(3, 5*time.Minute)},
		{"one that the back-off cannot explain", 1, exit(3, 7*time.Minute)},
		{"one that has exited once", 1, exit(1, time.Minute)},
		{"a replacement that is evicted in its turn", 0, evict(spec.TaintEvictionController)},
		{"one that is deleted, and runs on", 1, evict(user.Name)},
	})
}

// A container that is stopped and not started again leaves the rest of its pod at its goal, if its policy allows.
func TestAPodThatIsPartlyDone(t *testing.T) {
	stopOne := func(policy corev1.RestartPolicy) func(*world) {
		return func(w *world) {
			w.InPlace = true
			pod := w.detailed(0, spec.Details{RestartPolicy: policy, Containers: []spec.Container{{Name: "a"}, {Name: "b", Image: "v1"}}})
			sandbox := w.runtime.NewSandbox(spec.SourceAPI, pod.Template.Containers)
			var last *cri.Member
			for _, c := range pod.Template.Containers {
				last = &cri.Member{Pod: pod, Spec: c, Lifetime: sim.Never, Changed: func() {}}
				sandbox.Start(last)
			}
			w.wait(time.Minute)
			last.Stop(cri.Why{Reason: cri.Unhealthy})
			w.wait(time.Hour)
		}
	}
	judgeAll(t, spec.Converges, []history{{"OnFailure", 0, stopOne(corev1.RestartPolicyOnFailure)}, {"Always", 1, stopOne("")}})
}

// Where a kubelet resizes in place, a resize neither outdates a pod nor excuses its kill.
func TestAResizeRestartsNothing(t *testing.T) {
	resize := func(inPlace bool, then func(*world, *api.Pod)) func(*world) {
		return func(w *world) {
			w.InPlace = inPlace
			pod := w.running(nil)
			w.set(user, pod, spec.SetCPU(100))
			w.tell(source.OpUpdate, api.As[*api.Pod](w.Store.Get(pod.Key)))
			then(w, pod)
		}
	}
	kill := func(w *world, pod *api.Pod) { w.killAs(pod, cri.Outdated) }
	judgeAll(t, spec.Converges, []history{{"it runs on", 0, resize(true, func(*world, *api.Pod) {})}})
	judgeAll(t, spec.NoPrematureKill, []history{{"it is killed", 1, resize(true, kill)}, {"an old kubelet kills it", 0, resize(false, kill)}})
}
