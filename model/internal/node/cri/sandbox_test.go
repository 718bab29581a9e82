package cri_test

import (
	"slices"
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// rig is one pod's sandbox, on a runtime whose every step takes a second.
type rig struct {
	*cri.Sandbox
	kernel *sim.Kernel
	truth  *truth.State
	pod    *api.Pod
	specs  []api.Container
	// kills has, for each kill that is to be judged, whether the pod was wanted.
	kills []bool
}

func newRig(specs ...api.Container) *rig {
	r := &rig{kernel: sim.New(sim.Seed(1), nil), specs: specs}
	store := api.NewStore(r.kernel, true)
	r.truth = truth.New(r.kernel, store, nil)
	r.truth.AddNode("a", true)
	r.truth.OnKill(func(kill truth.Kill) { r.kills = append(r.kills, r.truth.Wanted(kill.Instance)) })
	r.pod = api.As[*api.Pod](store.Build(spec.Pod{Namespace: "default", Name: "web", Node: "a"}))
	r.truth.Seed(r.pod)
	second := timing.Fixed(time.Second)
	images := func(string) *timing.Container { return &timing.Container{Start: second, Ready: second, Stop: second} }
	r.Sandbox = cri.New(r.kernel, "a", "kubelet/a", images, r.truth).NewSandbox(spec.SourceAPI, specs)
	return r
}

func (r *rig) start(i int, lifetime time.Duration) *cri.Member {
	m := &cri.Member{Pod: r.pod, Spec: r.specs[i], Lifetime: lifetime, Changed: func() {}}
	r.Start(m)
	return m
}

// want lets five seconds pass, and checks the pod's summary and its kills.
func (r *rig) want(t *testing.T, running, ready, starts int, kills ...bool) {
	t.Helper()
	r.kernel.Run(r.kernel.Elapsed()+5*time.Second, 100)
	sum := r.truth.Summary(r.pod.Key)
	if sum.Running != running || sum.Ready != ready || sum.Starts != starts || !slices.Equal(r.kills, kills) {
		t.Fatalf("running %d, ready %d, starts %d, kills %v; want %d, %d, %d, %v", sum.Running, sum.Ready, sum.Starts, r.kills, running, ready, starts, kills)
	}
}

var removed = cri.Why{Reason: cri.Removed}

func TestEachKillOfAPodIsJudgedOnce(t *testing.T) {
	r := newRig(api.Container{Name: "a"}, api.Container{Name: "b"})
	a := r.start(0, sim.Never)
	r.want(t, 1, 0, 1)
	b := r.start(1, sim.Never)
	r.want(t, 1, 1, 1)
	b.Stop(removed)
	r.want(t, 1, 0, 1, true)
	b = r.start(1, sim.Never)
	r.want(t, 1, 1, 2, true)
	a.Stop(removed)
	b.Kill(removed)
	r.want(t, 0, 0, 2, true, true)
	if a.ExitCode != 0 || b.ExitCode != cri.ExitKilled {
		t.Errorf("they exited with %d and %d", a.ExitCode, b.ExitCode)
	}
}

func TestAPodIsThereToBeKilledBetweenInitAndApp(t *testing.T) {
	r := newRig(api.Container{Name: "init", Role: api.Init, Restart: api.RestartOnFailure}, api.Container{Name: "app"})
	first := r.start(0, sim.Never)
	r.want(t, 0, 0, 0)
	if !first.Gone || !r.Listed() {
		t.Fatalf("the init container has ended: %t; the pod is listed: %t", first.Gone, r.Listed())
	}
	r.Stop(removed)
	r.want(t, 0, 0, 0, true)
}

func TestAFinishedPodIsNotWanted(t *testing.T) {
	r := newRig(api.Container{Name: "log", Role: api.Sidecar}, api.Container{Name: "app", Restart: api.RestartNever})
	sidecar := r.start(0, sim.Never)
	r.start(1, 2*time.Second)
	r.want(t, 1, 0, 1)
	sidecar.Stop(removed)
	r.want(t, 0, 0, 1, false)
}

func TestAMemberCanBeRelabelledBeforeItStarts(t *testing.T) {
	pod, m := &api.Pod{}, &cri.Member{}
	m.Relabel(pod)
	if m.Pod != pod {
		t.Error("it has kept its old version")
	}
}
