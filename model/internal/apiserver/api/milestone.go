package api

import (
	"cmp"
	"slices"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// announceMilestones emits the events that name what a write has brought about. They come
// from here so that both engines have them. Either version may be nil.
func (s *Store) announceMilestones(by Author, key *Key, old, updated Object) {
	emit := func(event spec.Event, about *Key, verb, ending string) {
		sim.EmitAs(s.kernel, by.Name, sim.Kind(event), about.Path, milestoneNote{verb, about, ending})
	}
	switch key.Kind {
	case spec.KindNode:
		nodeMilestones(As[*Node](old), As[*Node](updated), emit)
	case spec.KindJob:
		was, job := As[*Job](old), As[*Job](updated)
		if was != nil && job != nil && job.Finished() && !was.Finished() {
			emit(spec.JobFinished, key, "declares", " "+job.describe())
		}
	case KindEndpointSlice:
		was, slice := As[*EndpointSlice](old), As[*EndpointSlice](updated)
		either := cmp.Or(slice, was)
		if either != nil && either.Service != nil && !slices.Equal(readyOf(was), readyOf(slice)) {
			emit(spec.EndpointsChanged, either.Service, "changes the ready endpoints of", "")
		}
	}
}

func nodeMilestones(was, node *Node, emit func(event spec.Event, about *Key, verb, ending string)) {
	if was == nil || node == nil {
		return
	}
	switch {
	case was.Ready() && !node.Ready():
		emit(spec.NodeUnready, node.Key, "makes", " unready")
	case !was.Ready() && node.Ready():
		emit(spec.NodeReady, node.Key, "makes", " ready")
	}
	if added := taintsNotIn(was.Taints, node.Taints); len(added) > 0 {
		emit(spec.NodeTainted, node.Key, "leaves", " with the new taint "+DescribeTaints(added))
	}
	if removed := taintsNotIn(node.Taints, was.Taints); len(removed) > 0 {
		emit(spec.NodeUntainted, node.Key, "leaves", " without the taint "+DescribeTaints(removed))
	}
}

// readyOf lists, in order, the pods that are ready in a slice, which may be nil.
func readyOf(slice *EndpointSlice) (ready []UID) {
	if slice == nil {
		return nil
	}
	for _, endpoint := range slice.Endpoints {
		if endpoint.Ready {
			ready = append(ready, endpoint.UID)
		}
	}
	slices.Sort(ready)
	return ready
}

type milestoneNote struct {
	verb   string
	about  *Key
	ending string
}

func (n milestoneNote) String() string { return n.verb + " " + n.about.Path + n.ending }
