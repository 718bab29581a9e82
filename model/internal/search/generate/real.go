package generate

import (
	"slices"

	"example.com/simrun/scenarios/spec"
)

// LeftOut says what a search with these options will lack because it is for the real engine.
func (o Options) LeftOut() (lacks []string) {
	if o.Real && o.Base == nil {
		lacks = append(lacks, "etcd sources, which today's kubelet does not have")
	}
	if o.Real && slices.ContainsFunc(OfVerb(spec.VerbStale), func(f Fault) bool { return slices.Contains(o.Faults, f) }) {
		lacks = append(lacks, "the fault stale on the controller manager, whose first list is a consistent one")
	}
	return lacks
}

// hasSource reports whether the engine's kubelet has a source.
func (g *generator) hasSource(source spec.Source) bool { return !g.real || source != spec.SourceEtcd }

// playable reports whether the engine can play a fault that is aimed at a process.
func (g *generator) playable(verb spec.Verb, f *focus) bool {
	return !g.real || verb != spec.VerbStale || f.node != nil || f.process == spec.Scheduler
}
