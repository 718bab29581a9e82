// Package podhistory records what a user would see of each pod in a run, in terms that
// hold on both engines.
package podhistory

import (
	"strings"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// History is the record of one run.
type History struct {
	// Entries is in order of time.
	Entries []Entry
	// Start is where the API's pods stood at 0s, oldest first. Binds is where the
	// scheduler then put others.
	Start, Binds []Placement
	// Workloads has the topmost owner of each pod, or else the pod.
	Workloads map[string]string
	// Serving counts each workload's pods that run, are ready in the API and are not
	// terminating. Endpoints counts each Service's ready ones. Each list begins at 0s.
	Serving, Endpoints map[string][]Level
	Gaps               []Gap
	// Unmodelled has the times at which a kubelet wrote a pod, and changed nothing that the models hold.
	Unmodelled []time.Duration
	// Throttled is how long, in all, the real control plane's processes had a request waiting for a rate limiter.
	Throttled time.Duration
	Waits

	ranks  map[api.UID]int
	kernel *sim.Kernel
}

// Rank is [Placement.Rank]. Ask only while the run is being followed.
func (h *History) Rank(pod *api.Pod) int { return h.ranks[pod.UID] }

// Aspect is a side of a pod's life.
type Aspect string

// The aspects.
const (
	// Runs is what its node's runtime did.
	Runs Aspect = "starts and stops"
	// Phases is what the API showed.
	Phases Aspect = "phases"
)

// Entry is one thing that happened to a pod.
type Entry struct {
	// Object is the pod or, if its name was made up, the workload that it is of.
	Object string
	Aspect Aspect
	// What is a few words, such as "starts v2".
	What string
	At   time.Duration
	// Grace is zero unless a stop began.
	Grace time.Duration
}

// Placement is a pod's node.
type Placement struct {
	// Object is as in [Entry]. Workload is the pod's topmost owner, or else the pod.
	Object, Workload, Node string
	// Rank counts from 1 the pods of its Object that were made in the run. It is 0 for one of the start.
	Rank int
}

// recorder is the state of [History.Follow].
type recorder struct {
	*History
	truth *truth.State
	// objects keeps each pod's Object, which must outlast its owner.
	objects map[*api.Key]string
	seen    map[*cri.Container]progress
	// made counts the pods of each Object that were created in the run.
	made map[string]int
}

// progress is how much of an instance's life has been recorded.
type progress struct {
	starts   int
	stopping bool
}

// Follow records a run from the present, which is its start.
func (h *History) Follow(t *truth.State) {
	r := &recorder{History: h, truth: t, objects: map[*api.Key]string{}, seen: map[*cri.Container]progress{}, made: map[string]int{}}
	h.ranks, h.kernel = map[api.UID]int{}, t.Kernel
	for _, key := range t.Store.Topic(spec.KindPod).Keys() {
		if pod := api.As[*api.Pod](t.Store.Get(key)); pod != nil && pod.Mirrors == 0 {
			h.Start = append(h.Start, r.placement(pod))
		}
		for _, i := range t.Pod(key).Instances {
			r.seen[i.Container] = progressOf(i)
		}
	}
	h.Workloads = map[string]string{}
	r.followService()
	t.OnWrite(r.written)
	t.OnInstance(r.changed)
}

// ObjectOf is the Object of a pod's entries.
func ObjectOf(t *truth.State, pod *api.Pod) string {
	if owner := t.Owner(pod); owner != nil && owner.Key.Kind == spec.KindStatefulSet {
		return pod.Key.Path
	}
	// An orphaned ReplicaSet has a made-up name too.
	workload := workloadOf(t, pod)
	name, made := strings.CutSuffix(workload, "-"+pod.Labels[api.HashLabel])
	if name, ofSet := strings.CutPrefix(name, string(spec.KindReplicaSet)+"/"); made && ofSet {
		return string(spec.KindDeployment) + "/" + name
	}
	return workload
}

func workloadOf(t *truth.State, pod *api.Pod) string {
	owner := t.Owner(pod)
	if owner == nil {
		return pod.Key.Path
	}
	for owner.Parent != nil {
		owner = owner.Parent
	}
	return owner.Key.Path
}

func (r *recorder) object(pod *api.Pod) string {
	if r.objects[pod.Key] == "" {
		r.objects[pod.Key] = ObjectOf(r.truth, pod)
	}
	return r.objects[pod.Key]
}

func (r *recorder) placement(pod *api.Pod) Placement {
	return Placement{Object: r.object(pod), Workload: workloadOf(r.truth, pod), Node: pod.Node, Rank: r.Rank(pod)}
}

func (r *recorder) add(pod *api.Pod, aspect Aspect, what string) *Entry {
	r.Entries = append(r.Entries, Entry{Object: r.object(pod), Aspect: aspect, What: what, At: r.truth.Kernel.Elapsed()})
	return &r.Entries[len(r.Entries)-1]
}

// Created is what a pod's first entry of [Phases] says.
const Created = "is created"

var phases = [...]string{api.Pending: "is Pending", api.Running: "is Running", api.Succeeded: "is Succeeded", api.Failed: "is Failed"}

func (r *recorder) written(w *truth.Write) {
	was, is := w.Before.Pod, w.After.Pod
	switch {
	case was == nil && is == nil:
	case was == nil:
		r.add(is, Phases, Created)
		r.made[r.object(is)]++
		r.ranks[is.UID] = r.made[r.object(is)]
	case is == nil:
		r.add(was, Phases, "is removed")
	case was.Node != is.Node:
		r.Binds = append(r.Binds, r.placement(is))
	case was.Status.Phase != is.Status.Phase:
		r.add(is, Phases, phases[is.Status.Phase])
	case w.By.Name == truth.Kubelet(is.Node) && was.Deleting() == is.Deleting() && was.Status.Equal(&is.Status):
		r.Unmodelled = append(r.Unmodelled, w.At)
	}
}

func progressOf(i *truth.Instance) progress {
	p := progress{starts: i.Restarts, stopping: i.Stopping}
	if i.Started {
		p.starts++
	}
	return p
}

func (r *recorder) changed(i *truth.Instance) {
	was, is := r.seen[i.Container], progressOf(i)
	r.seen[i.Container] = is
	if is.starts > was.starts {
		r.add(i.Pod, Runs, "starts "+i.Pod.Template.Image)
	}
	if is.stopping && !was.stopping {
		r.add(i.Pod, Runs, "is told to stop").Grace = i.Grace
	}
	if i.Gone {
		r.add(i.Pod, Runs, "ends")
		delete(r.seen, i.Container)
	}
}
