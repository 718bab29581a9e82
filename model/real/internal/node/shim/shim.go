// Package shim serves the Container Runtime Interface from a node's one runtime.
package shim

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/real/internal/node/version"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Shim is what a node's runtime remembers beyond what runs: sandboxes, and containers
// that have yet to start or have exited. It outlives the kubelet.
type Shim struct {
	machine  *kubelet.Machine
	versions *version.Index
	// nextIP hands out pods' addresses.
	nextIP func() netip.Addr
	// reads and writes are the parts of the kubelet on which its calls draw their latency.
	reads, writes *sim.Process
	// daemon runs what a pause of the kubelet does not hold up.
	daemon sim.Thread

	sandboxes  []*sandbox
	containers []*container
	made       int // counts both
	// client is that of the latest life.
	client *Client
	// changed is when, on the goroutines' clock, it last did or was asked to do anything.
	changed time.Time
}

type sandbox struct {
	id      string
	config  *runtimeapi.PodSandboxConfig
	created time.Time
	ip      string // empty on the host's network
	stopped bool
	// group is nil until its first container is created.
	group *cri.Sandbox
}

func (s *sandbox) uid() types.UID { return types.UID(s.config.Metadata.Uid) }

type container struct {
	cri.Member
	id      string
	sandbox *sandbox
	config  *runtimeapi.ContainerConfig
	// from is the kubelet's pod that it was created from.
	from       *v1.Pod
	definition *v1.Container

	// started is zero until it is reported as running, and finished until it is Gone.
	created, started, finished time.Time
	// launched is set once its start has been asked for.
	launched bool
	// waiters are the calls that end at its next change.
	waiters []func()
}

// New returns a shim with nothing in it.
func New(k *sim.Kernel, m *kubelet.Machine, versions *version.Index, nextIP func() netip.Addr) *Shim {
	s := &Shim{
		machine: m, versions: versions, nextIP: nextIP, daemon: k.Process("shim/" + m.Name()).Thread(),
		reads: m.Process.Part("runtime reads"), writes: m.Process.Part("runtime writes"),
	}
	m.Runtime.HealthChanged = s.healthChanged
	return s
}

// PowerOff leaves what containerd finds after a boot: no sandbox is ready.
func (s *Shim) PowerOff() {
	for _, b := range s.sandboxes {
		b.stopped = true
	}
	s.machine.Runtime.PowerOff()
}

func (s *Shim) healthChanged(uid api.UID) {
	for _, c := range s.containers {
		if !c.live() || c.Pod.UID != uid {
			continue
		}
		s.changed = time.Now()
		if c.definition.ReadinessProbe == nil {
			s.client.kubelet.HealthChanged(c.sandbox.uid())
		}
	}
}

func (s *Shim) newID(prefix string) string {
	s.made++
	return fmt.Sprintf("%s-%s-%d", s.machine.Name(), prefix, s.made)
}

func (s *Shim) sandbox(id string) *sandbox {
	if i := slices.IndexFunc(s.sandboxes, func(b *sandbox) bool { return b.id == id }); i >= 0 {
		return s.sandboxes[i]
	}
	return nil
}

func (s *Shim) container(id string) *container {
	if i := slices.IndexFunc(s.containers, func(c *container) bool { return c.id == id }); i >= 0 {
		return s.containers[i]
	}
	return nil
}

func (c *container) live() bool { return c.launched && !c.Gone }

// Relabel follows a write to a pod. The containers that the write leaves as they are
// become those of the new version, so that only the others count as unwanted.
func (s *Shim) Relabel(uid api.UID) {
	for _, c := range s.containers {
		if c.Pod.UID == uid {
			c.Relabel(s.versions.Having(c.from, c.Spec))
		}
	}
}

// Serving reports whether a container would pass a readiness probe.
func (s *Shim) Serving(id string) bool {
	c := s.container(id)
	return c != nil && c.Passes(spec.ReadinessProbe)
}

// Running is a container that has been started and has not exited.
type Running struct {
	ID  string
	UID types.UID
	*cri.Member
}

// Running yields such containers, oldest first.
func (s *Shim) Running(yield func(Running) bool) {
	for _, c := range s.containers {
		if c.live() && !yield(Running{c.id, c.sandbox.uid(), &c.Member}) {
			return
		}
	}
}

// Changed is when, on the goroutines' clock, a container or a sandbox last changed.
func (s *Shim) Changed() time.Time { return s.changed }

// longRunning is the age from which a restarted kubelet trusts a probed container's
// last status: kubeletRestartGracePeriod, and the second to which times are rounded.
const longRunning = 11 * time.Second

// Expectant reports whether a container is yet to end by itself for good, or to be restarted.
func (s *Shim) Expectant() bool {
	return slices.ContainsFunc(s.containers, func(c *container) bool {
		switch {
		case c.live() && s.machine.Config.WarmingUp:
			return probed(c.definition) && time.Since(c.started) < longRunning
		case c.live():
			return c.Lifetime != sim.Never && c.Spec.Restart != api.RestartAlways
		}
		return c.Gone && !c.sandbox.stopped && c.Spec.Restart.After(c.ExitCode) && !s.replaced(c)
	})
}

func (s *Shim) replaced(c *container) bool {
	later := s.containers[slices.Index(s.containers, c)+1:]
	return slices.ContainsFunc(later, func(other *container) bool { return other.sandbox == c.sandbox && other.Spec.Name == c.Spec.Name })
}

// memberChanged hears of a container's start, readiness and exit.
func (s *Shim) memberChanged(c *container) {
	s.changed = time.Now()
	if c.started.IsZero() {
		c.started = s.changed
	}
	if c.Gone {
		c.finished = s.changed
	}
	for _, end := range c.waiters {
		end()
	}
	c.waiters = nil
	switch {
	case c.Gone && !c.Stopping:
		s.client.kubelet.Lost(c.sandbox.uid())
	case c.Ready && !c.Gone && c.definition.ReadinessProbe == nil: // a probe must find it out by itself
		s.client.kubelet.HealthChanged(c.sandbox.uid())
	}
}
