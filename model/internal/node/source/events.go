package source

import (
	"fmt"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// EmitRead reports that the source has read its pods. skipped counts bad manifests.
func (o *Origin) EmitRead(t sim.Thread, pods Pods, skipped int) sim.EventID {
	return sim.Emit(t, sim.Kind(spec.SourceRead), o.Feed.Name, noteOf(o.Kind, pods, skipped))
}

// EmitSeen reports that the merge has begun the source's first list.
func (o *Origin) EmitSeen(t sim.Thread, unseen Set) sim.EventID {
	return sim.Emit(t, sim.Kind(spec.SourceSeen), o.Feed.Name, seenNote{o.Kind, unseen})
}

// EmitSent reports that the merge has sent one of the source's updates to the sync loop.
func (o *Origin) EmitSent(t sim.Thread, u Update) sim.EventID {
	return sim.Emit(t, sim.Kind(spec.ConfigSent), o.Feed.Name, sentNote{u})
}

// EmitDropped reports that the news of an edit has been lost.
func (e Edit) EmitDropped(t sim.Thread) {
	sim.Emit(t, sim.Kind(spec.WatchDropped), e.Key.Path, sim.Text("never hears of a change to a manifest"))
}

type readNote struct {
	source         spec.Source
	first          [namesShown]*api.Pod
	count, skipped int
}

func noteOf(source spec.Source, pods Pods, skipped int) readNote {
	n := readNote{source: source, count: len(pods), skipped: skipped}
	copy(n.first[:], pods)
	return n
}

func (n readNote) String() string {
	text := fmt.Sprintf("reads %s from its %s source", names(n.count, func(i int) *api.Pod { return n.first[i] }), n.source)
	if n.skipped > 0 {
		text += fmt.Sprintf(", skipping %d that it cannot parse", n.skipped)
	}
	return text
}

type seenNote struct {
	source spec.Source
	unseen Set
}

func (n seenNote) String() string {
	if n.unseen == 0 {
		return fmt.Sprintf("marks its %s source as seen, the last to report", n.source)
	}
	return fmt.Sprintf("marks its %s source as seen; nothing yet from %s", n.source, n.unseen)
}

type sentNote struct{ update Update }

func (n sentNote) String() string { return "queues " + n.update.String() }
