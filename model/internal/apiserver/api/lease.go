package api

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/scenarios/spec"
)

// KindLease is the kind of a modelled kubelet's Lease. Real code keeps its own as [Other].
const KindLease spec.Kind = "lease"

// Lease is a node's Lease. It is stored from the first renewal that is played: see [Pulses].
type Lease struct {
	Meta
	Renewed time.Duration
}

// LeaseKey is the key of a node's Lease.
func (s *Store) LeaseKey(node string) *Key {
	return s.Key(spec.Ref{Kind: KindLease, Namespace: corev1.NamespaceNodeLease, Name: node})
}

// Clone implements [Object].
func (l *Lease) Clone() Object { return Copy(l) }

func (l *Lease) replicas() int                { return 0 }
func (l *Lease) sameSpec(Object) bool         { return true }
func (l *Lease) takeSpec(Object)              {}
func (l *Lease) set(spec.Change)              {}
func (l *Lease) describe() string             { return "" }
func (l *Lease) describeUpdate(Object) string { return "" }

// Pulses says which nodes' heartbeats are being played. The others are steady: no fault
// lies between the kubelet and the node lifecycle controller, so every renewal would
// arrive in time, and none is made.
type Pulses struct {
	// Watcher is the latest life of that controller. It is set before any heartbeat is played.
	Watcher PulseWatcher

	played Table[bool]
}

// PulseWatcher is who relies on steady heartbeats.
type PulseWatcher interface {
	// Played hears that a node's heartbeat is steady no longer, and when its last steady
	// renewal was.
	Played(node *Key, renewed time.Duration)
	// Listening reports whether it has heard of every renewal so far.
	Listening() bool
}

// Steady reports whether the node's renewals can be taken for granted.
func (p *Pulses) Steady(node *Key) bool { return !p.played.Get(node) }

// Play ends a steady heartbeat, whose last renewal was at the given time.
func (p *Pulses) Play(node *Key, renewed time.Duration) {
	*p.played.At(node) = true
	p.Watcher.Played(node, renewed)
}

// Rest makes a heartbeat steady again.
func (p *Pulses) Rest(node *Key) { *p.played.At(node) = false }
