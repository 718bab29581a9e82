package kubelet

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
)

// podList is the kubelet's pods, in the order in which it heard of them.
type podList struct {
	all  []*pod
	uids []api.UID // of all, side by side so that a search stays in the cache
}

// reserve makes room for a batch of n more.
func (l *podList) reserve(n int) {
	l.all, l.uids = slices.Grow(l.all, n), slices.Grow(l.uids, n)
}

func (l *podList) find(uid api.UID) *pod {
	if i := slices.Index(l.uids, uid); i >= 0 {
		return l.all[i]
	}
	return nil
}

func (l *podList) add(uid api.UID) *pod {
	p := &pod{uid: uid}
	l.all, l.uids = append(l.all, p), append(l.uids, uid)
	return p
}

func (l *podList) drop(unwanted func(*pod) bool) {
	l.all, l.uids = slices.DeleteFunc(l.all, unwanted), l.uids[:0]
	for _, p := range l.all {
		l.uids = append(l.uids, p.uid)
	}
}
