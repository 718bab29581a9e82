package kubelet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// watcher keeps the store of a run, and has a pod succeed at 10s if it is named "job".
type watcher struct{ store *api.Store }

func (w *watcher) pod(name string) *api.Pod {
	return api.As[*api.Pod](w.store.Get(w.store.Key(spec.Ref{Kind: spec.KindPod, Namespace: spec.DefaultNamespace, Name: name})))
}

func (w *watcher) Attach(s *cluster.Stage) {
	w.store = s.Store
	p := s.Kernel.Process("watcher")
	p.Thread().At(10*time.Second, func() {
		if job := w.pod("job"); job != nil {
			_, _ = s.Store.Serve(api.Author{}, new(api.PatchOf(&job.Meta, &api.SetPodStatus{Status: api.PodStatus{Phase: api.Succeeded}}))) // The test reads the phase.
		}
	})
}

const slowAPI = `pods: [{name: web, node: n}, {name: agent, node: n, source: file}]
steps: [{at: 1s, restart: kubelet/n}, {at: 1s, delay: kubelet/n/api, for: 20s}]
`

// slowLoop has the merge see the source while the sync loop is paused.
const slowLoop = `pods: [{name: web, node: n}]
steps: [{at: 1s, restart: kubelet/n}, {at: 1s, pause: kubelet/n/loop, for: 10s}]
settings: {housekeeping: 1m, sourcesReady: %s}`

// slowFile has a pod deleted while the kubelet is down, and its other source slow.
const slowFile = `nodes: [{name: n, sources: [api, file]}]
pods: [{name: web, node: n}]
steps: [{at: 1s, restart: kubelet/n}, {at: 1s, delay: kubelet/n/file, for: 20s}, {at: 1s, delete: pod/web, force: true}]
`

// Each case has the events of the gate and of containers, in order, and how pods
// stand in the store at the end. They hold for every seed.
func TestKubelet(t *testing.T) {
	for _, c := range []struct{ shows, scenario, events, pods string }{
		{"with no gate, a slow source's pods are killed", slowAPI + "settings: {sourcesReady: unchecked}", "killed web, stopped web, started web", "web ready"},
		{"config-seen waits for a slow source", slowAPI + "settings: {sourcesReady: config-seen}", "held, opened", "web ready"},
		{"kubelet-seen waits for a slow source", slowAPI, "held, opened", "web ready"},
		{"config-seen opens before the loop has heard", fmt.Sprintf(slowLoop, "config-seen"), "opened, resumed", "web ready"},
		{"kubelet-seen opens only after it has", fmt.Sprintf(slowLoop, "kubelet-seen"), "resumed, opened", "web ready"},
		{"per-source spares a slow source's pods", slowAPI + "settings: {sourcesReady: per-source}", "opened", "web ready"},
		{"kubelet-seen puts off a rightful kill", slowFile, "held, opened, killed web, stopped web", "web gone"},
		{"per-source does not put it off", slowFile + "settings: {sourcesReady: per-source}", "killed web, stopped web, opened", "web gone"},
		{
			"a pod that fits exactly is admitted, and the next fails",
			"nodes: [{name: n, cpu: 2}]\npods: [{name: a, node: n, cpu: 1}]\nsteps: [{at: 1s, create: pod/b, node: n, cpu: 1}, {at: 9s, create: pod/c, node: n, cpu: 1m}]",
			"started b, rejected c", "a ready, b ready, c failed",
		},
		{
			"a host port is free again once its pod has gone",
			"pods: [{name: a, node: n, hostPort: 80}]\nsteps: [{at: 1s, create: pod/b, node: n, hostPort: 80}, {at: 5s, delete: pod/a}, {at: 15s, create: pod/c, node: n, hostPort: 80}]",
			"rejected b, killed a, stopped a, started c", "a gone, b failed, c ready",
		},
		{"a static pod gets a mirror", "steps: [{at: 1s, create: pod/s, node: n, source: file}]", "started s", "s-n ready, s gone"},
		{"the mirror goes with the manifest", "pods: [{name: s, node: n, source: file}]\nsteps: [{at: 1s, delete: pod/s}]", "killed s, stopped s", "s-n gone"},
		{
			"an edited static pod waits for its old self",
			"pods: [{name: s, node: n, source: file}]\nimages: {v1: {stop: 10s}}\nsteps: [{at: 1s, set: pod/s, image: v2}]",
			"killed s, stopped s, started s", "s-n ready",
		},
		{
			"a deleted pod stays in the store until it has stopped",
			"pods: [{name: a, node: n}]\nimages: {v1: {stop: 20s}}\nsteps: [{at: 1s, delete: pod/a}, {at: 15s, create: pod/a, node: n}]",
			"killed a, stopped a", "a gone",
		},
		{"a crash is followed by a restart", "pods: [{name: a, node: n}]\nsteps: [{at: 1s, crash: pod/a}]", "exited a, started a", "a ready"},
		{"a status is written again after a failure", "steps: [{at: 1s, fail: kubelet/n, verb: patch, count: 2}, {at: 1s, create: pod/a, node: n}]", "started a", "a ready"},
		{"a pod that is never ready says so", "images: {v1: {ready: never}}\nsteps: [{at: 1s, create: pod/a, node: n}]", "started a", "a not ready"},
		{
			"a pod that has succeeded is not run by a new kubelet, and takes no room",
			"nodes: [{name: n, maxPods: 1}]\npods: [{name: job, node: n}]\nsteps: [{at: 10s, restart: kubelet/n}, {at: 30s, create: pod/b, node: n}]",
			"opened, killed job, stopped job, started b", "job succeeded, b ready",
		},
	} {
		t.Run(c.shows, func(t *testing.T) {
			s, err := spec.Parse("test", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+c.scenario))
			if err != nil {
				t.Fatal(err)
			}
			for seed := range sim.Seed(10) {
				events, w := play(t, s, seed)
				if events != c.events {
					t.Fatalf("seed %d: got %q, want %q", seed, events, c.events)
				}
				for want := range strings.SplitSeq(c.pods, ", ") {
					name, _, _ := strings.Cut(want, " ")
					got := name + " gone"
					if pod := w.pod(name); pod != nil {
						got = name + " " + pod.Status.String()
					}
					if got != want {
						t.Fatalf("seed %d: got %q, want %q", seed, got, want)
					}
				}
			}
		})
	}
}

func play(t *testing.T, s *spec.Scenario, seed sim.Seed) (string, *watcher) {
	var events []string
	w := &watcher{}
	observe := func(e sim.Event) {
		group, what, _ := strings.Cut(string(e.Kind), ".")
		switch {
		case group == "gate":
			events = append(events, what)
		case what == "ended" && e.Object == "kubelet/n/loop":
			events = append(events, "resumed")
		case group == "pod" && !slices.Contains([]string{"starting", "ready", "backoff"}, what):
			events = append(events, what+" "+strings.TrimPrefix(e.Object, "pod/"))
		}
	}
	outcome := cluster.Play(t.Context(), s, cluster.Options{Settings: s.Base.Settings(), Chooser: seed, Observe: observe, Extension: w})
	if outcome.Err != nil {
		t.Fatal(outcome.Err)
	}
	return strings.Join(events, ", "), w
}
