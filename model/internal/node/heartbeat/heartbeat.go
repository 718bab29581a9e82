// Package heartbeat models how a kubelet shows that it is alive: it registers its Node,
// renews its Lease and reports its status. None of that is played while it is steady:
// see [api.Pulses].
package heartbeat

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// Upstream's defaults. Both loops have the same period, which is also a request's timeout.
const (
	period      = 10 * time.Second
	tries       = 5
	firstWait   = 100 * time.Millisecond
	longestWait = 7 * time.Second
)

// reportEcho is how much later than a status report the node lifecycle controller may count a heartbeat.
const reportEcho = 5 * time.Second

// BootCalls is the runtime calls that a kubelet makes before it registers.
const BootCalls = 5

var jittered = sim.Latency{Site: timing.Jitter, Min: period, Max: period + period*4/100}

// Kubelet is what a heartbeat reads of the rest of its kubelet.
type Kubelet interface {
	// DeclaredNode is the Node as the kubelet's own flags describe it.
	DeclaredNode() *api.Node
	// CachedNode is its informer's copy, or nil.
	CachedNode() *api.Node
}

// Heart is a node's heartbeat. It outlives the kubelet's restarts.
type Heart struct {
	Kubelet Kubelet
	// Process is a part of the kubelet's.
	Process *sim.Process
	Client  *api.Client
	Pulses  *api.Pulses

	// until is the end of the last fault that can reach it.
	until time.Duration
	// renewed is the time of the last renewal that was played.
	renewed time.Duration
	// life is nil while the heartbeat is steady.
	life *life
}

// life is the two loops, from a kubelet's start or a steady heartbeat's end.
type life struct {
	*Heart
	thread sim.Thread
	node   *api.Key

	// leased is set once the kubelet has its Lease, and renewing while its last renewal succeeded.
	leased, renewing bool
	registered       bool
	// reportDue is when the status is next written even if it has not changed.
	reportDue time.Duration
	// frozen is the length of a pause since the status was last looked at.
	frozen time.Duration
}

func (h *Heart) newLife() *life {
	h.life = &life{Heart: h, thread: h.Process.Thread(), node: h.Kubelet.DeclaredNode().Key}
	return h.life
}

// Steady reports whether nothing is being played.
func (h *Heart) Steady() bool { return h.life == nil }

// Disturb has the heartbeat played from now until, at the least, the given time. Call it
// before a fault that can reach it takes hold.
func (h *Heart) Disturb(until time.Duration) {
	h.until = max(h.until, until)
	if !h.Steady() {
		return
	}
	l := h.newLife()
	l.leased, l.registered = true, true
	now, wait := l.now(), l.thread.Draw(timing.Phase(timing.Fixed(period)))
	l.reportDue = max(now, reportPeriod/2) + l.thread.Draw(timing.Phase(timing.Fixed(reportPeriod)))
	l.after(timing.Fixed(wait), l.syncLease)
	l.after(timing.Phase(jittered), l.syncStatus)
	if !h.Pulses.Steady(l.node) { // There has been no renewal since its Node went.
		return
	}
	renewed := now + wait - period
	if h.renewed != 0 {
		renewed = max(renewed, h.renewed)
	}
	if now > reportPeriod/2-period {
		renewed = max(renewed, now+reportEcho-l.thread.Draw(timing.Phase(timing.Fixed(reportPeriod))))
	}
	h.Pulses.Play(l.node, renewed)
}

// Freeze follows Disturb if the fault is a pause of the whole kubelet.
func (h *Heart) Freeze(span time.Duration) { h.life.frozen = span }

// Start is for a kubelet that has just started, and takes so long to find its runtime up. A steady heartbeat stays so.
func (h *Heart) Start(boot sim.Latency) {
	if !h.Steady() {
		l := h.newLife()
		l.syncLease()
		l.after(boot, l.startStatus)
	}
}

// mayRest reports whether all is as it would be had the heartbeat never been disturbed.
func (l *life) mayRest() bool {
	node := api.As[*api.Node](l.Client.Store().Get(l.node))
	return l.now() > l.until && l.renewing && l.registered && (node == nil || node.ReportedReady()) && l.Pulses.Watcher.Listening()
}

func (l *life) rest() {
	l.life = nil
	if l.hasNode() {
		l.Pulses.Rest(l.node)
	}
}

// hasNode reports whether there is an owner for its Lease. Without one, that is collected and not made again.
func (l *life) hasNode() bool { return l.Client.Store().Get(l.node) != nil }

func (l *life) now() time.Duration { return l.thread.Kernel().Elapsed() }

func (l *life) after(wait sim.Latency, fn func()) {
	l.thread.After(wait, func() {
		if l.life == l {
			fn()
		}
	})
}

// call makes a request of the heartbeat client.
func (l *life) call(r api.Request, done func(api.Object, error)) {
	r.Timeout = period
	l.Client.Call(l.thread, r, done)
}
