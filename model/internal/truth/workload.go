package truth

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
)

// Workload is one object that controls pods, directly or through others.
type Workload struct {
	Key *api.Key
	// Object is nil once it has been removed.
	Object api.Object
	// Parent is the workload that controls it, and Children are those it controls.
	Parent   *Workload
	Children []*Workload

	kind    *kind
	uid     api.UID
	pods    []*api.Pod // in the store now
	members []*Pod     // those whose owner it is

	// The counts take in the pods of its children.
	tally
	minReady, peakPods, peakRunning int
	created, deleted, evicted       int
	scaleWrites                     [][2]int

	// failures counts its own pods that ceased to be active without succeeding, the last at failedAt.
	failures int
	failedAt time.Duration
}

// tally counts pods as the API has them, and the instances that truly run.
type tally struct{ active, ready, terminating, running int }

func (t tally) minus(u tally) tally {
	return tally{t.active - u.active, t.ready - u.ready, t.terminating - u.terminating, t.running - u.running}
}

// Active counts a workload's active pods.
func (w *Workload) Active() int { return w.active }

// Ready counts a workload's ready pods, terminating ones left out.
func (w *Workload) Ready() int { return w.ready }

// Pods lists those that it controls directly. The list is valid until the next write.
func (w *Workload) Pods() []*api.Pod { return w.pods }

// Top is its parent or, if it has none, itself.
func (w *Workload) Top() *Workload { return cmp.Or(w.Parent, w) }

// Workload returns the latest workload of that name, or nil.
func (s *State) Workload(key *api.Key) *Workload { return s.byKey.Get(key) }

// Owner returns the workload that controls an object, or nil.
func (s *State) Owner(object api.Object) *Workload {
	owner := object.Metadata().Controller()
	if owner.Key == nil {
		return nil
	}
	return s.find(owner.Key, owner.UID)
}

func (s *State) workloadOf(object api.Object) *Workload {
	m := object.Metadata()
	return s.find(m.Key, m.UID)
}

// find goes by the UID. The name is only a short cut.
func (s *State) find(key *api.Key, uid api.UID) *Workload {
	if w := s.byKey.Get(key); w != nil && w.uid == uid {
		return w
	}
	return s.byUID[uid]
}

func recordWorkload(s *State, write *Write) {
	w := s.workloadOf(write.Object())
	if w == nil {
		if s.byUID == nil {
			s.byUID = map[api.UID]*Workload{}
		}
		w = &Workload{Key: write.Key, kind: kindOf(write.Key), uid: write.Object().Metadata().UID}
		s.byUID[w.uid], *s.byKey.At(w.Key) = w, w
	}
	w.Object, write.Workload = write.New, w
	parent := s.Owner(write.Object())
	if parent == w.Parent {
		return
	}
	if was := w.Parent; was != nil {
		was.Children = slices.DeleteFunc(was.Children, func(child *Workload) bool { return child == w })
		was.count(tally{}, w.tally)
		write.left = was
	}
	w.Parent = parent
	if parent != nil {
		parent.Children = append(parent.Children, w)
		parent.count(w.tally, tally{})
	}
}

// count adjusts the counts of w, which may be nil, and of its parent.
func (w *Workload) count(in, out tally) {
	for ; w != nil; w = w.Parent {
		w.tally = w.minus(out.minus(in))
		w.minReady, w.peakPods, w.peakRunning = min(w.minReady, w.ready), max(w.peakPods, w.active), max(w.peakRunning, w.running)
	}
}

// within reports whether w, which may be nil, or one of its owners has that name.
func (w *Workload) within(key *api.Key) bool {
	return w != nil && (w.Key == key || w.Parent.within(key))
}
