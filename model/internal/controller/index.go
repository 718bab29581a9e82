package controller

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
)

// OwnerIndex groups one cache's objects by controller, so that a sync need not
// scan them all.
type OwnerIndex[T api.Object] struct {
	groups map[api.UID]*[]T
	// orphans are the objects with labels and no controller.
	orphans []T
	places  api.Table[place[T]]
}

// place is where an object is in an index. Its group is nil if it is in none.
type place[T api.Object] struct {
	group *[]T
	owner api.UID
	index int
}

// group is where an object belongs, or nil if nothing could claim it.
func (x *OwnerIndex[T]) group(object api.Object) *[]T {
	m := object.Metadata()
	uid := m.Controller().UID
	if uid == 0 {
		if pod := api.As[*api.Pod](object); len(m.Labels) == 0 || (pod != nil && pod.Mirrors != 0) {
			return nil
		}
		return &x.orphans
	}
	group := x.groups[uid]
	if group == nil {
		if x.groups == nil {
			x.groups = map[api.UID]*[]T{}
		}
		group = new([]T)
		x.groups[uid] = group
	}
	return group
}

// Update must be told of every change to the cache.
func (x *OwnerIndex[T]) Update(n *clientgo.Notification) {
	from := x.places.Get(n.Key)
	var to place[T]
	if n.New != nil {
		to.group, to.owner = from.group, n.New.Metadata().Controller().UID
		if to.owner == 0 || to.owner != from.owner {
			to.group = x.group(n.New)
		}
	}
	if from.group == to.group {
		if to.group != nil {
			(*to.group)[from.index] = api.As[T](n.New)
		}
		return
	}
	if from.group != nil {
		group := *from.group
		last := group[len(group)-1]
		group[from.index], x.places.At(last.Metadata().Key).index = last, from.index
		*from.group = group[:len(group)-1]
	}
	if to.group != nil {
		to.index, *to.group = len(*to.group), append(*to.group, api.As[T](n.New))
	}
	*x.places.At(n.Key) = to
}

// Of lists what an owner controls, until the cache next changes.
func (x *OwnerIndex[T]) Of(owner api.UID) []T {
	if group := x.groups[owner]; group != nil {
		return *group
	}
	return nil
}

// Resolve stands for resolveControllerRef: the cached controller of an object.
func Resolve[T api.Object](owners *clientgo.Informer, object api.Object) (owner T) {
	ref := object.Metadata().Controller()
	if ref.Key == nil || ref.Key.Kind != owners.Topic().Kind {
		return owner
	}
	if cached := owners.Get(ref.Key); cached != nil && cached.Metadata().UID == ref.UID {
		return api.As[T](cached)
	}
	return owner
}
