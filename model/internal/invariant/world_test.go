package invariant

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cloud"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const stallLimit = 10 * time.Second

var (
	user         = api.Author{Name: "scenario"}
	rsController = api.Author{Name: spec.ReplicaSetController}
)

// world is a store and one node, with a judge but no components: a test acts for them.
type world struct {
	*truth.State
	*testing.T
	judge    *Judge
	runtime  *cri.Runtime
	findings []Finding

	caches           []api.Cache
	faulty, retrying bool
	kubeletIdle      bool
	hindered         time.Duration
}

func (w *world) LastHindered(string) time.Duration { return w.hindered }

func (w *world) Caches() []api.Cache     { return w.caches }
func (w *world) Calm(string) bool        { return !w.faulty }
func (w *world) KubeletIdle(string) bool { return w.kubeletIdle }
func (w *world) Retrying(*api.Key) bool  { return w.retrying }

// history is what happens in a world, and how often that breaks an invariant.
type history struct {
	shows  string
	breaks int
	play   func(*world)
}

func judgeAll(t *testing.T, invariant spec.Invariant, histories []history) {
	for _, h := range histories {
		t.Run(h.shows, func(t *testing.T) {
			w := newWorld(t)
			h.play(w)
			w.judge.Conclude()
			found := slices.DeleteFunc(w.findings, func(f Finding) bool { return f.Invariant != invariant })
			if len(found) != h.breaks {
				t.Errorf("want %d findings, got %+v", h.breaks, found)
			}
		})
	}
}

func newWorld(t *testing.T) *world {
	k, timings := sim.New(sim.Seed(1), nil), timing.ContainerOf(spec.Modern.Settings())
	w := &world{T: t, State: truth.New(k, api.NewStore(k, true), &cloud.Cloud{Kernel: k})}
	w.judge = NewJudge(Case{State: w.State, Components: w, StallLimit: stallLimit, Config: timing.New(spec.Modern.Settings()), Asked: spec.KnownInvariants()}, func(f Finding) { w.findings = append(w.findings, f) })
	w.runtime = cri.New(k, "n", truth.Kubelet("n"), func(string) *timing.Container { return &timings }, w.State)
	w.AddNode("n", true)
	w.Seed(w.Store.Build(spec.Node{Name: "n", MaxPods: 110, Capacity: spec.Resources{MilliCPU: 1000}}))
	return w
}

func (w *world) wait(d time.Duration) { w.Kernel.Run(w.Kernel.Elapsed()+d, 1<<20) }

func (w *world) must(_ api.Object, err error) {
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) create(by api.Author, object api.Object) { w.must(w.Store.Create(by, object)) }

func (w *world) remove(by api.Author, object api.Object) {
	w.must(w.Store.Delete(by, object.Metadata().Key, api.DeleteOptions{}))
}

func (w *world) set(by api.Author, object api.Object, changes ...spec.Change) {
	clone := w.Store.Get(object.Metadata().Key).Clone()
	api.Set(clone, changes)
	w.must(w.Store.Update(by, clone))
}

func (w *world) report(pod *api.Pod, status api.PodStatus) {
	w.must(w.Store.Serve(user, new(api.PatchOf(&pod.Meta, &api.SetPodStatus{Status: status}))))
}

// pod makes a pod, without storing it. owner may be nil.
func (w *world) pod(node string, owner api.Object) *api.Pod {
	pod := &api.Pod{Node: node, Template: api.NewTemplate(spec.Template{Image: "v1", Grace: spec.DefaultGrace}, nil)}
	pod.Key = w.Store.GenerateKey(spec.Ref{Kind: spec.KindPod, Namespace: spec.DefaultNamespace, Name: "web-"})
	if owner != nil {
		pod.Owners = owner.Metadata().AsController()
	}
	return pod
}

// running adds a pod that is ready at the start.
func (w *world) running(owner api.Object) *api.Pod {
	pod := w.pod("n", owner)
	pod.Status = api.ReadyStatus(pod.Template, api.LongAgo)
	w.Seed(pod)
	w.runtime.Seed(pod, spec.SourceAPI)
	return pod
}

// static adds a static pod that runs at the start.
func (w *world) static() *api.Pod {
	pod := w.pod("n", nil)
	pod.UID = 2
	w.WriteManifest(pod.Key, spec.SourceFile, pod)
	w.runtime.Seed(pod, spec.SourceFile)
	return pod
}

func (w *world) sourceOf(pod *api.Pod) spec.Source {
	return cmp.Or(w.Pod(pod.Key).Source, spec.SourceAPI)
}

// tell delivers a message about one pod to the kubelet.
func (w *world) tell(op source.Op, pod *api.Pod) {
	from := w.sourceOf(pod)
	w.Delivered("n", source.Update{Op: op, Source: from, Pods: []source.Pod{{Pod: pod, Source: from}}}, false)
}

// edit changes the image of a pod in the store, and returns the new version.
func (w *world) edit(pod *api.Pod, image string) *api.Pod {
	w.set(user, pod, spec.SetImage(image))
	return api.As[*api.Pod](w.Store.Get(pod.Key))
}

// flicker removes a manifest and puts it back.
func (w *world) flicker(pod *api.Pod) {
	w.WriteManifest(pod.Key, spec.SourceFile, nil)
	w.WriteManifest(pod.Key, spec.SourceFile, pod)
}

// reading is the ReplicaSet controller in a sync that has read the present version.
func (w *world) reading(rs *api.ReplicaSet) api.Author {
	return api.Author{Name: spec.ReplicaSetController, Basis: w.Store.Get(rs.Key)}
}

func (w *world) start(pod *api.Pod) {
	w.runtime.Start(pod, &pod.Template.Containers[0], w.sourceOf(pod))
	w.wait(5 * time.Second)
}

func (w *world) kill(pod *api.Pod) { w.killAs(pod, cri.Unknown) }

func (w *world) killAs(pod *api.Pod, reason cri.Reason) {
	w.runtime.Stop(w.runtime.Find(pod.UID), time.Second, cri.Why{Reason: reason})
	w.wait(2 * time.Second)
}

func workload(name, image string, replicas int) spec.Workload {
	return spec.Workload{Namespace: spec.DefaultNamespace, Name: name, Replicas: replicas, Template: spec.Template{Image: image}}
}

// replicaSet adds one that is at its goal at the start. owner may be nil.
func (w *world) replicaSet(image string, replicas int, owner api.Object) (rs *api.ReplicaSet, pods []*api.Pod) {
	rs = api.As[*api.ReplicaSet](w.Store.Build(spec.ReplicaSet{Kind: spec.KindReplicaSet, Workload: workload(image, image, replicas)}))
	rs.Status = api.ReplicaStatus{Replicas: replicas, Ready: replicas, Available: replicas}
	if owner != nil {
		rs.Owners, rs.Desired = owner.Metadata().AsController(), api.Replicas(owner)
	}
	w.Seed(rs)
	for range replicas {
		pods = append(pods, w.running(rs))
	}
	return rs, pods
}

// rollout is a Deployment of 4 that may have 3 to 5 pods, and has all 4 still to replace.
type rollout struct {
	*api.Deployment
	old, fresh *api.ReplicaSet
	pods       []*api.Pod
}

func (w *world) rollout(changes ...spec.Change) (r rollout) {
	r.Deployment = api.As[*api.Deployment](w.Store.Build(spec.Deployment{
		Workload: workload("web", "v2", 4), Strategy: spec.RollingUpdate, MaxSurge: intstr.FromInt32(1), MaxUnavailable: intstr.FromInt32(1),
	}))
	api.Set(r.Deployment, changes)
	w.Seed(r.Deployment)
	r.old, r.pods = w.replicaSet("v1", 4, r.Deployment)
	r.fresh, _ = w.replicaSet("v2", 0, r.Deployment)
	return r
}

// scale is a write by a sync that read the Deployment's current version.
func (w *world) scale(r rollout, rs *api.ReplicaSet, replicas int) {
	w.set(api.Author{Name: spec.DeploymentController, Basis: w.Store.Get(r.Key)}, rs, spec.SetReplicas(replicas))
}

func (w *world) service(balanced bool) *api.Service {
	s := api.As[*api.Service](w.Store.Build(spec.Service{Name: "web", Port: 80, Type: spec.LoadBalancer}))
	w.create(user, s)
	if balanced {
		w.Cloud.Seed(s)
	}
	return s
}
