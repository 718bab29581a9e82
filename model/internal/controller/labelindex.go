package controller

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"example.com/simrun/model/internal/apiserver/api"
)

// LabelIndex finds the pods that a selector matches, without a scan of them all.
type LabelIndex struct {
	pods api.Table[*api.Pod]
	// bearers has each list in the order of its keys' Index.
	bearers map[label][]*api.Key
}

type label struct{ namespace, key, value string }

func byIndex(a, b *api.Key) int { return cmp.Compare(a.Index, b.Index) }

// IndexStored indexes the pods of the start.
func IndexStored(pods *api.Topic) *LabelIndex {
	x := &LabelIndex{}
	for _, pod := range pods.List().Items {
		x.Put(pod.Metadata().Key, api.As[*api.Pod](pod))
	}
	return x
}

// Put replaces the pod of a name or, with nil, removes it.
func (x *LabelIndex) Put(key *api.Key, pod *api.Pod) {
	var had, has labels.Set
	if was := x.pods.Get(key); was != nil {
		had = was.Labels
	}
	if pod != nil {
		has = pod.Labels
	}
	*x.pods.At(key) = pod
	if labels.Equals(had, has) {
		return
	}
	if x.bearers == nil {
		x.bearers = map[label][]*api.Key{}
	}
	for name, value := range had { //maporder:ok each has its own list
		l := label{key.Namespace, name, value}
		i, _ := slices.BinarySearchFunc(x.bearers[l], key, byIndex)
		x.bearers[l] = slices.Delete(x.bearers[l], i, i+1)
	}
	for name, value := range has { //maporder:ok each has its own list
		l := label{key.Namespace, name, value}
		i, _ := slices.BinarySearchFunc(x.bearers[l], key, byIndex)
		x.bearers[l] = slices.Insert(x.bearers[l], i, key)
	}
}

// Select lists a namespace's matching pods, in the order of their keys.
func (x *LabelIndex) Select(namespace string, selector labels.Selector) (pods []*api.Pod) {
	consider := func(pod *api.Pod) {
		if pod != nil && pod.Key.Namespace == namespace && selector.Matches(pod.Labels) {
			pods = append(pods, pod)
		}
	}
	keys, narrowed := x.fewest(namespace, selector)
	for _, key := range keys {
		consider(x.pods.Get(key))
	}
	if !narrowed {
		for _, pod := range x.pods.Values() {
			consider(pod)
		}
	}
	return pods
}

// fewest is the bearers of the rarest label that a selector insists on, if it insists on any.
func (x *LabelIndex) fewest(namespace string, selector labels.Selector) (keys []*api.Key, narrowed bool) {
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		values := r.ValuesUnsorted()
		if len(values) != 1 || !slices.Contains([]selection.Operator{selection.Equals, selection.DoubleEquals, selection.In}, r.Operator()) {
			continue
		}
		if bearers := x.bearers[label{namespace, r.Key(), values[0]}]; !narrowed || len(bearers) < len(keys) {
			keys, narrowed = bearers, true
		}
	}
	return keys, narrowed
}
