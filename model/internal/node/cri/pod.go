package cri

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Pod is what the runtime remembers of a pod for a modelled kubelet: its sandbox, and
// containers that have exited as well as those that run.
type Pod struct {
	// Latest is the newest version that the runtime has been shown.
	Latest *api.Pod
	// Runs has the last run of each of the template's containers, or nil.
	Runs []*Run
	// Sandboxes counts those that have been made. Only the last can be ready.
	Sandboxes    int32
	SandboxReady bool

	sandbox Sandbox
	room    [1]*Run // for Runs
}

// Run is a member with what the runtime reports of it.
type Run struct {
	Member
	// Index is its container's in the template, and Sandbox the number of the one that it is in.
	Index             int
	Sandbox, Restarts int32
	// Reported is set once it counts as running, which a start call that was cut off does too.
	Reported bool
	// StartedAt is zero until it is Reported, and FinishedAt until it is Gone.
	StartedAt, FinishedAt time.Duration
	// Before is how the container's previous run ended, or nil if that has left no record.
	Before *Exit
	// unstarted is that run if a kubelet died between creating and starting it.
	unstarted *Run
}

// Exit is how a run ended.
type Exit struct {
	Code int32
	At   time.Duration
}

// KeepRecords has the runtime keep a [Pod] for each pod from now on. changed, which replaces any
// earlier one, hears of each run's start, readiness and exit.
func (r *Runtime) KeepRecords(changed func(*Run)) { r.runChanged = changed }

// Pods lists the records, oldest first. A pod of the start has none until it is asked for, or changes.
func (r *Runtime) Pods() []*Pod { return r.pods }

// Pod returns the record of a pod, or nil.
func (r *Runtime) Pod(uid api.UID) *Pod {
	if i := slices.Index(r.podUIDs, uid); i >= 0 {
		return r.pods[i]
	}
	return r.adopt(r.Find(uid))
}

// NewPod makes a record with no sandbox, for a pod that has none.
func (r *Runtime) NewPod(pod *api.Pod, source spec.Source) *Pod {
	p := &Pod{Latest: pod, sandbox: Sandbox{runtime: r, source: source, specs: pod.Template.Containers}}
	p.Runs = p.room[:]
	if n := len(pod.Template.Containers); n > 1 {
		p.Runs = make([]*Run, n)
	}
	r.pods, r.podUIDs = append(r.pods, p), append(r.podUIDs, pod.UID)
	return p
}

// RemovePod drops the record of a pod that does not run.
func (r *Runtime) RemovePod(p *Pod) {
	i := slices.Index(r.pods, p)
	r.pods, r.podUIDs = slices.Delete(r.pods, i, i+1), slices.Delete(r.podUIDs, i, i+1)
}

// Endless reports whether a pod's main container runs until it is stopped.
func (r *Runtime) Endless(pod *api.Pod) bool {
	return r.images(pod.Template.Image).Exits == nil && !isOfJob(pod)
}

func isOfJob(pod *api.Pod) bool {
	owner := pod.Controller().Key
	return owner != nil && owner.Kind == spec.KindJob
}

// adopt makes the record of a pod that [Runtime.Seed] added, if one is due. A container that is
// to end by itself counts its time from now.
func (r *Runtime) adopt(whole *Container) *Pod {
	if whole == nil || whole.sandbox != nil || r.runChanged == nil {
		return nil
	}
	p := r.NewPod(whole.Pod, whole.Source)
	p.Sandboxes, p.SandboxReady, p.sandbox.whole, whole.sandbox = 1, true, whole, &p.sandbox
	for i := range p.Runs {
		run := p.newRun(i, whole.Pod)
		run.sandbox, run.Started, run.Ready, run.Reported, run.StartedAt = &p.sandbox, true, true, true, api.LongAgo
		if run.Spec.Role == api.Init {
			run.Gone, run.FinishedAt = true, api.LongAgo
			continue
		}
		p.sandbox.members = append(p.sandbox.members, &run.Member)
		run.startLifetime()
	}
	return p
}

// Source is where the pod came from.
func (p *Pod) Source() spec.Source { return p.sandbox.source }

// Running reports whether its sandbox is ready, or any of it runs.
func (p *Pod) Running() bool { return p.SandboxReady || len(p.sandbox.members) > 0 }

// RunSandbox replaces a sandbox that has been stopped.
func (p *Pod) RunSandbox() {
	p.Sandboxes++
	p.SandboxReady, p.sandbox.done, p.sandbox.interrupted = true, nil, false
}

// StopSandbox kills whatever is left of the pod.
func (p *Pod) StopSandbox(why Why) {
	p.SandboxReady = false
	p.sandbox.Stop(why)
}

// RemoveExited drops the record of each container that has exited, and reports whether there was one.
// A run that never started is left, and passes for the last.
func (p *Pod) RemoveExited() (removed bool) {
	for i, run := range p.Runs {
		if run != nil && run.Gone {
			p.Runs[i], removed = run.unstarted, true
		}
	}
	return removed
}

// PurgeInits drops the records of its init containers and sidecars, none of which may be running.
func (p *Pod) PurgeInits() { clear(p.Runs[:p.Latest.Template.Main()]) }

// Create makes a run of container i of a version of the pod.
func (p *Pod) Create(i int, from *api.Pod) *Run {
	last := p.Runs[i]
	run := p.newRun(i, from)
	if last != nil {
		run.Restarts = last.Restarts + 1
	}
	if last != nil && last.Gone {
		run.Before = &Exit{last.ExitCode, last.FinishedAt}
	}
	if last != nil && !last.Launched() {
		run.unstarted = last
	}
	// A probe's initial delay is the kubelet's to wait out.
	if !slices.ContainsFunc(from.Template.Containers, decidesReadiness) {
		run.ReadyDelay = from.Template.ReadyDelay
	}
	return run
}

// Start starts a run that has been created.
func (p *Pod) Start(run *Run) { p.sandbox.Start(&run.Member) }

// Launched reports whether its start has been asked for.
func (run *Run) Launched() bool { return run.sandbox != nil }

func decidesReadiness(c api.Container) bool { return c.Readiness != nil || c.Startup != nil }

func (p *Pod) newRun(i int, from *api.Pod) *Run {
	r, run := p.sandbox.runtime, &Run{Index: i, Sandbox: p.Sandboxes}
	run.Pod, run.Spec, run.Changed = from, from.Template.Containers[i], run.changed
	run.Lifetime, run.Outcome = r.Lifetime(from, &run.Spec)
	if p.Latest.Version > from.Version && run.isOf(p.Latest) {
		run.Pod = p.Latest
	}
	p.Runs[i] = run
	return run
}

// Lifetime draws how long a container is to run before it exits by itself, and gives its code.
func (r *Runtime) Lifetime(pod *api.Pod, c *api.Container) (time.Duration, int32) {
	image := r.images(c.Image)
	switch {
	case image.Exits != nil:
		return r.thread.Draw(*image.Exits), int32(image.ExitCode)
	case c.Role == api.App && isOfJob(pod):
		return timing.JobRun, int32(image.ExitCode)
	}
	return sim.Never, int32(image.ExitCode)
}

// isOf reports whether a version of the pod has the run's container. As for the kubelet, only the image counts.
func (run *Run) isOf(pod *api.Pod) bool {
	return pod.Template.Containers[run.Index].Image == run.Spec.Image
}

// Relabel follows a change to a pod's definition. The containers that it leaves as they are
// become those of the new version, so that only the others count as unwanted.
func (r *Runtime) Relabel(pod *api.Pod) {
	p := r.Pod(pod.UID)
	if p == nil || pod.Version <= p.Latest.Version {
		return
	}
	p.Latest = pod
	for _, run := range p.Runs {
		if run != nil && run.isOf(pod) {
			run.Relabel(pod)
		}
	}
}

// AssumeStarted has a run whose start call has been given up count as running.
func (run *Run) AssumeStarted() {
	if !run.Reported {
		run.Reported, run.StartedAt = true, run.sandbox.runtime.thread.Kernel().Elapsed()
	}
}

// StartTakes is the longest that a start of the run can take.
func (run *Run) StartTakes() time.Duration {
	return run.sandbox.runtime.images(run.Spec.Image).Start.Max
}

// StopCall stands for StopContainer. As with containerd, the call itself sends SIGKILL when
// its time is up, so one whose caller has died sends none.
func (run *Run) StopCall(caller sim.Thread, grace time.Duration, why Why) {
	r := run.sandbox.runtime
	run.StopWithin(grace, why)
	if r.images(run.Spec.Image).Stop.Max <= grace {
		return
	}
	r.thread.At(r.thread.Kernel().Elapsed()+grace, func() {
		if caller.Alive() {
			run.Kill(why)
		}
	})
}

func (run *Run) changed() {
	r := run.sandbox.runtime
	run.AssumeStarted()
	if run.Gone {
		run.FinishedAt = r.thread.Kernel().Elapsed()
	}
	r.runChanged(run)
}
