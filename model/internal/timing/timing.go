// Package timing turns the timing settings into the kernel's latencies, and
// names the sites at which the models make choices.
package timing

import (
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// The sites of choices. Each is an independent stream within a process.
const (
	siteHandoff sim.Site = iota
	siteNetwork
	siteFile
	siteRuntime
	siteStart
	siteReady
	siteStop
	sitePoll
	siteTick
	siteResync
	siteExpiry
	// Jitter is for back-off and other deliberate randomness.
	Jitter
	// MapOrder is for what Go's map iteration or an unstable sort would decide.
	MapOrder
	siteProxy
)

// Config is the settings of a run, with their timings ready to draw from.
type Config struct {
	spec.Settings
	Latencies
	// WarmingUp is set while real components run up to 0s. Nothing may take time then.
	WarmingUp bool

	// second is some time at which the wall clock began a second. It is nil until that matters.
	second *time.Duration
	// nameOrder is zero until that matters.
	nameOrder int
}

// NameOrder is 1 if a run's hashed names sort as they are spelt, and -1 if the other way. The first thread to ask picks.
func (c *Config) NameOrder(asker sim.Thread) int {
	if c.nameOrder == 0 {
		c.nameOrder = 1 - 2*asker.Pick(MapOrder, 2)
	}
	return c.nameOrder
}

// WholeSecond is a time as the API holds it. All of a cluster's clocks agree, and the first
// thread to ask draws where their seconds begin.
func (c *Config) WholeSecond(asker sim.Thread, t time.Duration) time.Duration {
	if c.second == nil {
		c.second = new(asker.Draw(sim.Latency{Site: Jitter, Max: time.Second - 1}))
	}
	return t - ((t-*c.second)%time.Second+time.Second)%time.Second
}

// Latencies are the timing settings.
type Latencies struct {
	Step, Message, Disk, Runtime           sim.Latency
	FilePoll, HTTPPoll, HousekeepingPeriod sim.Latency
	KubeletPeriod, ObjectPeriod, PodPeriod sim.Latency
	Expiry, NodeGrace, Proxy               sim.Latency
}

// RoundTrip is the time of a request and its reply.
func (l *Latencies) RoundTrip() sim.Latency {
	both := l.Message
	if both.Max != sim.Never {
		both.Min, both.Max = 2*both.Min, 2*both.Max
	}
	return both
}

// New prepares s for the models.
func New(s spec.Settings) *Config {
	return &Config{Settings: s, Latencies: Latencies{
		Step: latency(siteHandoff, s.Handoff), Message: latency(siteNetwork, s.Network),
		Disk: latency(siteFile, s.FileRead), Runtime: latency(siteRuntime, s.RuntimeCall),
		FilePoll: latency(sitePoll, s.FileCheck), HTTPPoll: latency(sitePoll, s.HTTPCheck),
		HousekeepingPeriod: latency(siteTick, s.Housekeeping), KubeletPeriod: latency(siteResync, s.KubeletResync),
		ObjectPeriod: latency(siteResync, s.ControllerResync), PodPeriod: latency(siteResync, s.PodResync),
		Expiry: latency(siteExpiry, s.ExpectationsTimeout), NodeGrace: latency(siteExpiry, s.NodeMonitorGrace),
		Proxy: latency(siteProxy, s.ProxyLag),
	}}
}

// Container is how the containers of one image behave.
type Container struct {
	Start, Ready, Stop sim.Latency
	// Exits is how long one runs before it exits by itself, with ExitCode. It is nil if
	// the scenario does not say.
	Exits    *sim.Latency
	ExitCode int
}

// ContainerOf reads the container timings of s.
func ContainerOf(s spec.Settings) Container {
	return Container{Start: latency(siteStart, s.PodStart), Ready: latency(siteReady, s.PodReady), Stop: latency(siteStop, s.PodStop)}
}

// ImageOf is ContainerOf for an image that a scenario describes.
func ImageOf(image spec.Image, base spec.Settings) Container {
	c := ContainerOf(image.Settings(base))
	c.ExitCode = image.ExitCode
	if image.Exits != nil {
		c.Exits = new(latency(siteStop, *image.Exits))
	}
	return c
}

// JobRun is how long a Job's container runs, unless its image says otherwise.
const JobRun = 10 * time.Second

func latency(site sim.Site, t spec.Timing) sim.Latency {
	return sim.Latency{Site: site, Min: t.Min, Max: t.Max}
}

// Fixed is a latency that leaves nothing to chance.
func Fixed(d time.Duration) sim.Latency { return sim.Latency{Site: siteTick, Min: d, Max: d} }

// Phase is the wait for the next tick of a timer that began at an unknown time.
func Phase(period sim.Latency) sim.Latency {
	period.Min = 0
	return period
}

// Shift moves both ends of l by d.
func Shift(l sim.Latency, d time.Duration) sim.Latency {
	if l.Max != sim.Never {
		l.Min, l.Max = l.Min+d, l.Max+d
	}
	return l
}

// Stretch adds up to half of l to it, as wait.Jitter(l, 0.5) does.
func Stretch(l sim.Latency) sim.Latency {
	if l.Max != sim.Never {
		l.Max += l.Max / 2
	}
	return l
}

// Shuffle puts items in an order of the chooser's choosing.
func Shuffle[T any](t sim.Thread, items []T) {
	for i := range items {
		j := i + t.Pick(MapOrder, len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
}

// RuntimeCalls is the latency of n calls in a row to the container runtime.
func (c *Config) RuntimeCalls(n int) sim.Latency {
	calls := c.Runtime
	if calls.Max != sim.Never {
		calls.Min, calls.Max = time.Duration(n)*calls.Min, time.Duration(n)*calls.Max
	}
	return calls
}
