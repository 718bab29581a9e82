// Package cri models a node's container runtime, which outlives the kubelet.
package cri

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Container is one run of one of a pod's containers. It is listed from its start call until it
// has stopped. All the members of a [Sandbox] appear as one.
type Container struct {
	// Pod is the version that the container was started from.
	Pod    *api.Pod
	Spec   *api.Container
	Source spec.Source

	Started, Ready, Stopping, Gone bool
	ReadySince                     time.Duration
	// ProbeFailed is set from a failed liveness or startup probe of a member until that member is replaced.
	ProbeFailed bool
	// Grace is the timeout of the first stop call of the present stop. It is zero for a plain kill.
	Grace time.Duration
	// Restarts counts the times that its pod has started again while a part of it ran on.
	Restarts int
	// Finished is set once its pod has ended by itself, and is not to run again.
	Finished bool

	sandbox *Sandbox // nil unless it stands for the members of one
	next    sim.Timer
	step    func() // calls advance
	// deadline is the time by which a stop that is under way will be over.
	deadline time.Duration
}

// Exits is the record that a pod's crashed containers leave.
type Exits struct {
	Count int32
	Last  time.Time
}

// Observer is told what happens to containers, as it happens.
type Observer interface {
	// Changed follows every change to a container, its start call included.
	Changed(node string, c *Container)
	// Killed is told of each request to stop a container, before Changed.
	Killed(node string, c *Container, why Why)
}

// Images gives the timings of each image.
type Images func(image string) *timing.Container

// Runtime runs the containers of one node. Its calls take effect at once; the
// caller waits out their latency.
type Runtime struct {
	node     string
	actor    string
	thread   sim.Thread
	images   Images
	observer Observer
	// Listener, unless nil, is the kubelet's ear for changes.
	Listener func(*Container)
	// HealthChanged, unless nil, hears that a fault in one of a pod's probes has begun or ended.
	HealthChanged func(api.UID)

	containers []*Container
	uids       []api.UID // of the containers' pods, side by side so that a search stays in the cache
	// runChanged is nil unless it keeps records of pods.
	runChanged func(*Run)
	pods       []*Pod
	podUIDs    []api.UID // of pods
	exits      map[api.UID]Exits
	// failing has the probes that a fault makes fail, once for each such fault.
	failing []failingProbe
	// room keeps the first few of each list beside the runtime in memory.
	room struct {
		containers    [4]*Container
		pods          [4]*Pod
		uids, podUIDs [4]api.UID
	}
}

// New returns an empty runtime, whose events carry the name of the node's kubelet.
func New(k *sim.Kernel, node, kubelet string, images Images, observer Observer) *Runtime {
	r := &Runtime{node: node, actor: kubelet, thread: k.Process("runtime/" + node).Thread(), images: images, observer: observer}
	r.containers, r.uids, r.pods, r.podUIDs = r.room.containers[:0], r.room.uids[:0], r.room.pods[:0], r.room.podUIDs[:0]
	return r
}

// Containers yields each container with the UID of its pod.
func (r *Runtime) Containers(yield func(api.UID, *Container) bool) {
	for i, uid := range r.uids {
		if !yield(uid, r.containers[i]) {
			return
		}
	}
}

// Find returns the first container of a pod, or nil.
func (r *Runtime) Find(uid api.UID) *Container {
	if i := slices.Index(r.uids, uid); i >= 0 {
		return r.containers[i]
	}
	return nil
}

// Exits is the record of a pod's crashes.
func (r *Runtime) Exits(uid api.UID) Exits { return r.exits[uid] }

// Busy reports whether a container is on its way up or down.
func (r *Runtime) Busy() bool {
	return slices.ContainsFunc(r.containers, func(c *Container) bool { return c.next.Pending() || c.sandbox.busy() })
}

// Seed adds a pod that has been running since before the start.
func (r *Runtime) Seed(pod *api.Pod, source spec.Source) {
	c := &Container{Pod: pod, Spec: &pod.Template.Containers[pod.Template.Main()], Source: source, Started: true, Ready: true, ReadySince: api.LongAgo}
	r.containers, r.uids = append(r.containers, c), append(r.uids, pod.UID)
	r.observer.Changed(r.node, c)
}

// Start starts one of a pod's containers.
func (r *Runtime) Start(pod *api.Pod, container *api.Container, source spec.Source) *Container {
	c := &Container{Pod: pod, Spec: container, Source: source}
	c.step = func() { r.advance(c) }
	r.containers, r.uids = append(r.containers, c), append(r.uids, pod.UID)
	r.changed(c, spec.PodStarting, startingPhrase)
	c.next = r.thread.After(r.images(c.Spec.Image).Start, c.step)
	return c
}

// advance takes a container on its way up to its next state.
func (r *Runtime) advance(c *Container) {
	if c.Started {
		c.Ready, c.ReadySince = true, r.thread.Kernel().Elapsed()
		r.changed(c, spec.PodReady, readyPhrase)
		return
	}
	c.Started = true
	r.changed(c, spec.PodStarted, startedPhrase)
	c.next = r.thread.After(r.readiness(c.Spec.Image, c.Pod.Template.ReadyDelay), c.step)
}

// readiness is how long a started container takes to become ready.
func (r *Runtime) readiness(image string, least time.Duration) sim.Latency {
	ready := r.images(image).Ready
	ready.Min, ready.Max = max(ready.Min, least), max(ready.Max, least)
	return ready
}

// Stop stops a container, by force once grace is over. For one that is already
// stopping, it can only bring that time forward.
func (r *Runtime) Stop(c *Container, grace time.Duration, why Why) {
	now := r.thread.Kernel().Elapsed()
	if c.Stopping || c.Gone {
		if !c.Gone && now+grace < c.deadline {
			c.deadline = now + grace
			r.thread.At(c.deadline, func() { r.stopped(c) })
		}
		return
	}
	c.next.Stop()
	c.Grace = grace
	r.killed(c, why)
	stop := r.images(c.Spec.Image).Stop
	stop.Min, stop.Max = min(stop.Min, grace), min(stop.Max, grace)
	c.deadline, c.next = now+stop.Max, r.thread.After(stop, func() { r.stopped(c) })
}

func (r *Runtime) killed(c *Container, why Why) {
	cause := sim.EmitAs(r.thread.Kernel(), r.actor, sim.Kind(spec.PodKilled), c.Pod.Key.Path, killNote{c.Pod.Key, why})
	r.observer.Killed(r.node, c, why)
	r.thread.Kernel().Because(cause)
	c.Stopping, c.Ready = true, false
	r.notify(c)
}

func (r *Runtime) stopped(c *Container) {
	if !c.Gone {
		c.next.Stop()
		r.remove(c, spec.PodStopped, stoppedPhrase)
	}
}

// Crash makes a container exit.
func (r *Runtime) Crash(c *Container) {
	r.adopt(c)
	if c.sandbox != nil {
		c.sandbox.crash()
		return
	}
	if r.exits == nil {
		r.exits = map[api.UID]Exits{}
	}
	c.next.Stop()
	r.exits[c.Pod.UID] = Exits{Count: r.exits[c.Pod.UID].Count + 1, Last: r.thread.Kernel().Now()}
	r.remove(c, spec.PodExited, exitedPhrase)
}

// PowerOff ends every container at once, as a loss of power does. No kubelet has killed them.
func (r *Runtime) PowerOff() {
	for _, c := range r.containers {
		r.adopt(c)
	}
	for _, p := range r.pods {
		p.SandboxReady = false
	}
	for _, c := range slices.Clone(r.containers) {
		if c.sandbox != nil {
			c.sandbox.powerOff()
		} else {
			r.Crash(c)
		}
	}
}

func (r *Runtime) remove(c *Container, kind spec.Event, phrase string) {
	i := slices.Index(r.containers, c)
	r.containers, r.uids = slices.Delete(r.containers, i, i+1), slices.Delete(r.uids, i, i+1)
	c.Gone, c.Ready = true, false
	r.changed(c, kind, phrase)
}

func (r *Runtime) changed(c *Container, kind spec.Event, phrase string) {
	sim.EmitAs(r.thread.Kernel(), r.actor, sim.Kind(kind), c.Pod.Key.Path, containerNote{phrase, c.Pod.Key, c.Spec})
	r.notify(c)
}

func (r *Runtime) notify(c *Container) {
	r.observer.Changed(r.node, c)
	if r.Listener != nil {
		r.Listener(c)
	}
}

// What the kubelet does to a pod in each of its container's events.
const (
	startingPhrase = "asks the runtime to start "
	startedPhrase  = "has started "
	readyPhrase    = "sees readiness from "
	unreadyPhrase  = "loses readiness from "
	stoppedPhrase  = "has stopped "
	exitedPhrase   = "loses the container of "
	finishedPhrase = "sees the end of "
)

type containerNote struct {
	phrase string
	pod    *api.Key
	spec   *api.Container
}

func (n containerNote) String() string {
	return n.phrase + n.pod.Path + " (image " + n.spec.Image + ")"
}
