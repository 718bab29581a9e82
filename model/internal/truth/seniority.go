package truth

import (
	"cmp"
	"math"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// seniority orders the pods of the start that have an identity: by ordinal, index or node. Real
// controllers made them in an order of chance, and a step must pick the same pod on both engines.
// Other pods of the start are equal, and later pods come last.
func (s *State) seniority(pod *api.Pod) int {
	owner := s.Owner(pod)
	if pod.Created > 0 || owner == nil {
		return math.MaxInt
	}
	if set := api.As[*api.StatefulSet](owner.Object); set != nil {
		return set.Ordinal(pod.Key)
	}
	if pod.Target != "" {
		return s.Store.Key(spec.Ref{Kind: spec.KindNode, Name: pod.Target}).Index
	}
	return api.CompletionIndex(pod)
}

// OldestFirst orders pods in the same way on both engines.
func (s *State) OldestFirst(a, b *api.Pod) int {
	return cmp.Or(cmp.Compare(s.seniority(a), s.seniority(b)), cmp.Compare(a.Created, b.Created), cmp.Compare(a.Key.Index, b.Key.Index))
}
