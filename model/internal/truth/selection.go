package truth

import (
	"errors"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var errNoPods = errors.New("it has no active pods")

// Select lists the objects that a step picks. key is that of the selection's Ref.
func (s *State) Select(key *api.Key, selection spec.Selection) ([]*api.Key, error) {
	if selection.Count == 0 {
		if !s.Exists(key) {
			return nil, api.ErrNotFound
		}
		return []*api.Key{key}, nil
	}
	pods := slices.DeleteFunc(s.podsOf(key), func(pod *api.Pod) bool {
		return !pod.Active() || (selection.Node != "" && pod.Node != selection.Node)
	})
	if len(pods) == 0 {
		return nil, errNoPods
	}
	slices.SortFunc(pods, s.OldestFirst)
	if selection.Newest {
		slices.Reverse(pods)
	}
	keys := make([]*api.Key, min(len(pods), selection.Count))
	for i := range keys {
		keys[i] = pods[i].Key
	}
	return keys, nil
}

// podsOf makes a list of the pods of a node or a workload.
func (s *State) podsOf(key *api.Key) (pods []*api.Pod) {
	if key.Kind == spec.KindNode {
		return s.PodsOn(key.Name)
	}
	w := s.Workload(key)
	if w == nil {
		return nil
	}
	for _, child := range w.Children {
		pods = append(pods, child.pods...)
	}
	return append(pods, w.pods...)
}

// PodsOn makes a list of the pods that a node's sources hold, in whatever phase. Mirrors are left out.
func (s *State) PodsOn(node string) (pods []*api.Pod) {
	if n := s.nodes[node]; n != nil {
		pods = slices.Clone(n.statics)
	}
	for _, key := range s.Store.PodsOn(node).Keys() {
		if pod := api.As[*api.Pod](s.Store.Get(key)); pod != nil && pod.Mirrors == 0 {
			pods = append(pods, pod)
		}
	}
	return pods
}
