package podsync

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
)

// resting is a plain API pod that has run and been ready since before the start, and is allocated
// its requests. A sync of it would do nothing, so it has no other state until something happens to
// it. Most pods of a large cluster stay so, through restarts of their kubelet.
type resting struct {
	*api.Pod
	// desired is set once this life has admitted it.
	desired bool
}

// canRest reports whether a pod of the start can.
func (l *Loop) canRest(from source.Pod) bool {
	return from.Source == spec.SourceAPI && from.Template.Details == nil && l.Runtime.Endless(from.Pod)
}

func (l *Loop) rest(r resting) {
	l.resting, l.restingUIDs = append(l.resting, r), append(l.restingUIDs, r.UID)
}

// rouse gives a resting pod the state that it stands for. It returns nil if there is no such pod.
func (l *Loop) rouse(uid api.UID) *pod {
	i := slices.Index(l.restingUIDs, uid)
	if i < 0 {
		return nil
	}
	r := l.resting[i]
	l.resting, l.restingUIDs = slices.Delete(l.resting, i, i+1), slices.Delete(l.restingUIDs, i, i+1)
	p := l.add(source.Pod{Pod: r.Pod, Source: spec.SourceAPI})
	p.recallRuntime()
	if c := &p.containers[0]; c.state == api.ContainerTerminated { // PLEG has yet to see the exit that rouses it.
		c.state = api.ContainerRunning
	}
	if r.desired {
		p.recallWorker()
	}
	return p
}

// rouseUnclaimed rouses the pods that this life has not admitted.
func (l *Loop) rouseUnclaimed() {
	for i := len(l.resting) - 1; i >= 0; i-- {
		if !l.resting[i].desired {
			l.rouse(l.restingUIDs[i])
		}
	}
}

// readmit admits a resting pod to a new life, if that is all that its addition would come to.
func (l *Loop) readmit(from source.Pod) bool {
	i := slices.Index(l.restingUIDs, from.UID)
	if i < 0 || l.resting[i].Pod != from.Pod || len(l.Room().Taints) > 0 || l.status.troubled() {
		return false
	}
	l.resting[i].desired = true
	l.believe(from.Pod)
	return true
}
