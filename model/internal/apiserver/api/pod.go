package api

import (
	"time"

	"example.com/simrun/scenarios/spec"
)

// Pod is a pod, from the API server or from a static source.
type Pod struct {
	Meta
	Template *Template
	Node     string
	// Mirrors is the UID of the static pod that this one stands for, or zero.
	Mirrors UID
	// MirrorSource is that static pod's source.
	MirrorSource spec.Source
	// Target is the one node to which a DaemonSet has pinned it by node affinity, or empty.
	Target string
	Status PodStatus
}

func buildPod(m Meta, declared spec.Object) Object {
	pod := declared.(spec.Pod)
	m.Labels, m.Original = pod.Template.Labels, pod.Manifest
	return &Pod{Meta: m, Template: NewTemplate(pod.Template, pod.Manifest), Node: pod.Node}
}

// Active reports whether a controller counts the pod as a replica.
func (p *Pod) Active() bool { return !p.Status.Phase.Terminal() && p.Deletion == nil }

// Available reports whether the pod has been ready for longer than minReady.
func (p *Pod) Available(minReady, now time.Duration) bool {
	return p.Status.Ready() && (minReady == 0 || now-p.Status.ReadySince > minReady)
}

// Clone implements [Object].
func (p *Pod) Clone() Object { return Copy(p) }

func (p *Pod) replicas() int { return 0 }

func (p *Pod) sameSpec(old Object) bool { return p.Template.Hash == As[*Pod](old).Template.Hash }

func (p *Pod) takeSpec(built Object) { p.Template = As[*Pod](built).Template }

func (p *Pod) set(change spec.Change) {
	p.Template = p.Template.with(change)
	if _, relabels := change.(spec.SetLabels); relabels {
		p.Labels = p.Template.Labels
	}
}

func (p *Pod) describe() string {
	if p.Status.Phase.Terminal() {
		return p.Status.String()
	}
	return "wanted, image " + p.Template.Image
}

func (p *Pod) describeUpdate(old Object) string {
	switch was := As[*Pod](old); {
	case was.Node != p.Node:
		return "binds " + p.Key.Path + " to " + p.Node
	case p.Status.Conditions&^was.Status.Conditions == DisruptionTarget && p.Status.Phase == was.Status.Phase:
		return "marks " + p.Key.Path + " as about to be disrupted"
	case !was.Status.Equal(&p.Status):
		return "reports " + p.Key.Path + " as " + p.Status.String()
	}
	return ""
}
