package source

import (
	"cmp"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
)

// Pods is a list of pods with distinct names, in the order of their keys. One
// that is shared never changes.
type Pods []*api.Pod

func (p Pods) find(key *api.Key) (int, bool) {
	if n := len(p); n == 0 || p[n-1].Key.Index < key.Index {
		return n, false // a new name, the common case
	}
	return slices.BinarySearchFunc(p, key, func(pod *api.Pod, key *api.Key) int { return cmp.Compare(pod.Key.Index, key.Index) })
}

// Get returns the pod of that name, or nil.
func (p Pods) Get(key *api.Key) *api.Pod {
	if i, found := p.find(key); found {
		return p[i]
	}
	return nil
}

// With returns a copy in which key is pod or, if pod is nil, is absent.
func (p Pods) With(key *api.Key, pod *api.Pod) Pods {
	i, found := p.find(key)
	result := append(make(Pods, 0, len(p)+1), p...)
	result.put(i, found, pod)
	return result
}

// apply changes the list in place. It returns the pod that had the name, or nil.
func (p *Pods) apply(change *api.Change) (was *api.Pod) {
	// Unless an event was lost, the old version is found without reading any pod.
	i, found := slices.Index(*p, api.As[*api.Pod](change.Old)), true
	if i < 0 {
		i, found = p.find(change.Key)
	}
	if found {
		was = (*p)[i]
	}
	p.put(i, found, api.As[*api.Pod](change.New))
	return was
}

// put takes a result of find, and stores or, with nil, removes a pod there.
func (p *Pods) put(i int, found bool, pod *api.Pod) {
	switch {
	case found && pod != nil:
		(*p)[i] = pod
	case found:
		*p = slices.Delete(*p, i, i+1)
	case pod != nil:
		*p = slices.Insert(*p, i, pod)
	}
}
