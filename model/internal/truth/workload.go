package truth

import (
	"cmp"
	"errors"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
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
	members []*Pod     // those, and the ones that left by being removed

	// The counts take in the pods of its children.
	active, ready      int
	minReady, peakPods int
	created, deleted   int
	scaleWrites        [][2]int
}

// Active counts a workload's active pods.
func (w *Workload) Active() int { return w.active }

// Ready counts a workload's ready pods, terminating ones left out.
func (w *Workload) Ready() int { return w.ready }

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
		was.count(-w.active, -w.ready)
	}
	w.Parent = parent
	if parent != nil {
		parent.Children = append(parent.Children, w)
		parent.count(w.active, w.ready)
	}
}

// count adjusts the counts of w, which may be nil, and of its parent.
func (w *Workload) count(active, ready int) {
	for ; w != nil; w = w.Parent {
		w.active, w.ready = w.active+active, w.ready+ready
		w.minReady, w.peakPods = min(w.minReady, w.ready), max(w.peakPods, w.active)
	}
}

func (w *Workload) activePods() (pods []*api.Pod) {
	for _, pod := range w.pods {
		if pod.Active() {
			pods = append(pods, pod)
		}
	}
	for _, child := range w.Children {
		pods = append(pods, child.activePods()...)
	}
	return pods
}

var errNoPods = errors.New("it has no active pods")

// Select lists the objects that a step picks. key is that of the selection's Ref.
func (s *State) Select(key *api.Key, selection spec.Selection) ([]*api.Key, error) {
	if selection.Count == 0 {
		if !s.Exists(key) {
			return nil, api.ErrNotFound
		}
		return []*api.Key{key}, nil
	}
	var pods []*api.Pod
	if w := s.Workload(key); w != nil {
		pods = w.activePods()
	}
	if len(pods) == 0 {
		return nil, errNoPods
	}
	slices.SortFunc(pods, func(a, b *api.Pod) int {
		return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.Key.Index, b.Key.Index))
	})
	if selection.Newest {
		slices.Reverse(pods)
	}
	keys := make([]*api.Key, min(len(pods), selection.Count))
	for i := range keys {
		keys[i] = pods[i].Key
	}
	return keys, nil
}
