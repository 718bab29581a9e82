package cri

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// The codes with which a member exits, besides 0.
const (
	ExitCrashed int32 = 1
	ExitKilled  int32 = 137
	// ExitUnknown is what containerd reports of a container that a reboot ended.
	ExitUnknown int32 = 255
)

// Sandbox runs the containers of one pod, its members. The runtime lists them as one
// [Container], so that observers and events are about the pod. That is listed while any
// member is, and between an init container and what follows it.
type Sandbox struct {
	runtime *Runtime
	source  spec.Source
	// specs is all of the pod's containers.
	specs []api.Container

	whole   *Container // nil while it is not listed
	members []*Member  // none is Gone
	// done names the containers that have ended by themselves, and are not to run again.
	done []string
	// interrupted is set from the exit of an app that had started until an app next starts.
	interrupted bool
}

// Member is one run of one of a sandbox's containers.
type Member struct {
	// Pod is the latest version of its pod that has such a container.
	Pod  *api.Pod
	Spec api.Container
	// Lifetime is how long it runs before it exits by itself: sim.Never for a server. An init
	// container with no end of its own runs for as long as its image takes to become ready.
	Lifetime time.Duration
	// Outcome is the code with which it exits by itself.
	Outcome int32
	// ReadyDelay is the least time from its start to its readiness.
	ReadyDelay time.Duration
	// Changed follows its start, its readiness and its exit.
	Changed func()

	// Started and Ready, once set, stay so. ExitCode is zero unless it is Gone.
	Started, Ready, Stopping, Gone bool
	ExitCode                       int32

	sandbox     *Sandbox // nil until it is started
	next, end   sim.Timer
	probeFailed bool
}

// NewSandbox returns an empty sandbox for a pod that has these containers.
func (r *Runtime) NewSandbox(source spec.Source, specs []api.Container) *Sandbox {
	return &Sandbox{runtime: r, source: source, specs: specs}
}

// Start starts a new member.
func (s *Sandbox) Start(m *Member) {
	r := s.runtime
	m.sandbox, s.members = s, append(s.members, m)
	s.done = slices.DeleteFunc(s.done, func(name string) bool { return name == m.Spec.Name })
	anew := s.whole == nil || s.whole.Stopping || s.interrupted
	if s.whole == nil {
		s.whole, s.interrupted = &Container{Pod: m.Pod, Source: s.source, sandbox: s}, false
		r.containers, r.uids = append(r.containers, s.whole), append(r.uids, m.Pod.UID)
	}
	s.whole.Stopping = false
	s.sumUp()
	if anew {
		s.emit(m, spec.PodStarting, startingPhrase)
	}
	m.next = r.thread.After(r.images(m.Spec.Image).Start, m.started)
}

func (m *Member) started() {
	s, r := m.sandbox, m.sandbox.runtime
	m.Started = true
	if m.Spec.Role == api.App && (!s.whole.Started || s.interrupted) {
		if s.whole.Started {
			s.whole.Restarts++
		}
		s.whole.Started, s.interrupted = true, false
		s.emit(m, spec.PodStarted, startedPhrase)
	}
	m.next = r.thread.After(r.readiness(m.Spec.Image, m.ReadyDelay), m.ready)
	m.startLifetime()
	m.Changed()
}

func (m *Member) startLifetime() {
	if t := m.sandbox.runtime.thread; m.Lifetime != sim.Never {
		m.end = t.At(t.Kernel().Elapsed()+m.Lifetime, func() { m.exit(m.Outcome) })
	}
}

func (m *Member) ready() {
	if m.Spec.Role == api.Init && m.Lifetime != sim.Never {
		return
	}
	if m.Spec.Role == api.Init {
		m.exit(m.Outcome)
		return
	}
	s := m.sandbox
	m.Ready = true
	s.sumUp()
	if s.whole.Ready {
		s.becameReady(m)
	}
	m.Changed()
}

func (s *Sandbox) becameReady(last *Member) {
	s.whole.ReadySince = s.runtime.thread.Kernel().Elapsed()
	s.emit(last, spec.PodReady, readyPhrase)
}

// Relabel says that a member is as much a container of a later version of its pod.
func (m *Member) Relabel(pod *api.Pod) {
	m.Pod = pod
	if m.sandbox != nil && !m.Gone {
		m.sandbox.sumUp()
	}
}

// Stop is SIGTERM, after which the member exits with 0 in its image's own time.
func (m *Member) Stop(why Why) { m.StopWithin(0, why) }

// StopWithin is Stop for a call that has a timeout. The kill at its end is the caller's to make.
func (m *Member) StopWithin(grace time.Duration, why Why) {
	if m.Stopping || m.Gone {
		return
	}
	r := m.sandbox.runtime
	m.Stopping = true
	m.next.Stop()
	m.sandbox.doom(grace, why)
	m.next = r.thread.After(r.images(m.Spec.Image).Stop, func() { m.exit(0) })
}

// Kill is SIGKILL.
func (m *Member) Kill(why Why) {
	m.Stop(why)
	m.exit(ExitKilled)
}

// Stop kills whatever is left of the pod.
func (s *Sandbox) Stop(why Why) {
	for len(s.members) > 0 {
		s.members[0].Kill(why)
	}
	if s.whole != nil {
		s.doom(0, why)
		s.unlist(spec.PodStopped, stoppedPhrase)
	}
}

// Listed reports whether any of the pod is there to be stopped.
func (s *Sandbox) Listed() bool { return s.whole != nil }

// doom reports the first kill since the sandbox last started a member.
func (s *Sandbox) doom(grace time.Duration, why Why) {
	if !s.whole.Stopping {
		s.whole.Grace = grace
		s.runtime.killed(s.whole, why)
	}
}

func (s *Sandbox) crash() {
	for len(s.members) > 0 {
		s.members[0].exit(ExitCrashed)
	}
}

func (s *Sandbox) powerOff() {
	for len(s.members) > 0 {
		s.members[0].exit(ExitUnknown)
	}
	if s.whole != nil {
		s.unlist(spec.PodExited, exitedPhrase)
	}
}

func (m *Member) exit(code int32) {
	if m.Gone {
		return
	}
	s := m.sandbox
	m.Gone, m.ExitCode = true, code
	m.next.Stop()
	m.end.Stop()
	s.members = slices.DeleteFunc(s.members, func(other *Member) bool { return other == m })
	s.interrupted = s.interrupted || (m.Started && m.Spec.Role == api.App)
	if !m.Stopping && !m.Spec.Restart.After(code) {
		s.done = append(s.done, m.Spec.Name)
		s.whole.Finished = s.appsDone() || (m.Spec.Role == api.Init && code != 0)
	}
	s.sumUp()
	initialized := m.Spec.Role == api.Init && code == 0 && !m.Stopping
	switch {
	case len(s.members) > 0 || initialized:
		s.runtime.notify(s.whole)
	case (code == 0 || code == ExitKilled) && s.whole.Stopping:
		s.unlist(spec.PodStopped, stoppedPhrase)
	case code == 0:
		s.unlist(spec.PodExited, finishedPhrase)
	default:
		s.unlist(spec.PodExited, exitedPhrase)
	}
	m.Changed()
}

func (s *Sandbox) appsDone() bool {
	return !slices.ContainsFunc(s.specs, func(c api.Container) bool { return c.Role == api.App && !slices.Contains(s.done, c.Name) })
}

// sumUp brings the whole into line with the members. Its version is that of the most
// outdated, so that it is wanted only if all of them are.
func (s *Sandbox) sumUp() {
	for i, m := range s.members {
		if i == 0 || m.Pod.Version < s.whole.Pod.Version {
			s.whole.Pod, s.whole.Spec = m.Pod, &m.Spec
		}
	}
	s.whole.ProbeFailed = slices.ContainsFunc(s.members, func(m *Member) bool { return m.probeFailed })
	sick := s.runtime.Unhealthy(s.whole.Pod.UID, spec.ReadinessProbe)
	s.whole.Ready = !s.whole.Stopping && !sick && !slices.ContainsFunc(s.specs, func(c api.Container) bool {
		return c.Role != api.Init && !slices.ContainsFunc(s.members, func(m *Member) bool { return m.Ready && m.Spec.Name == c.Name })
	})
}

func (s *Sandbox) emit(m *Member, kind spec.Event, phrase string) {
	s.whole.Spec = &m.Spec
	s.runtime.changed(s.whole, kind, phrase)
}

func (s *Sandbox) unlist(kind spec.Event, phrase string) {
	whole := s.whole
	s.whole = nil
	s.runtime.remove(whole, kind, phrase)
}

// busy reports whether a member is on its way up or down. A nil sandbox has none.
func (s *Sandbox) busy() bool {
	return s != nil && slices.ContainsFunc(s.members, func(m *Member) bool { return m.next.Pending() })
}
