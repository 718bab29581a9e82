package controller

import (
	"reflect"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
)

// OwnerIndex groups one cache's objects by controller, so that a sync need not
// scan them all.
type OwnerIndex[T api.Object] struct {
	// Counts, unless nil, says which objects a [Claim] can have.
	Counts func(T) bool

	groups map[api.UID]*group[T]
	// orphans are the objects with labels and no controller.
	orphans group[T]
	places  api.Table[place[T]]
}

// group has, beside its objects, all that a claim reads of them. Fetching that from each
// would be half the cost of a large rollout.
type group[T api.Object] struct {
	objects []T
	tags    []tag
}

type tag struct {
	// labels is the address of the object's map, which the pods of one template share.
	labels uintptr
	counts bool
}

// place is where an object is in an index. Its group is nil if it is in none.
type place[T api.Object] struct {
	group *group[T]
	owner api.UID
	index int
}

// groupOf is where an object belongs, or nil if nothing could claim it.
func (x *OwnerIndex[T]) groupOf(object api.Object) *group[T] {
	m := object.Metadata()
	uid := m.Controller().UID
	if uid == 0 {
		if pod := api.As[*api.Pod](object); len(m.Labels) == 0 || (pod != nil && pod.Mirrors != 0) {
			return nil
		}
		return &x.orphans
	}
	g := x.groups[uid]
	if g == nil {
		if x.groups == nil {
			x.groups = map[api.UID]*group[T]{}
		}
		g = &group[T]{}
		x.groups[uid] = g
	}
	return g
}

// Update must be told of every change to the cache.
func (x *OwnerIndex[T]) Update(n *clientgo.Notification) {
	from := x.places.Get(n.Key)
	to := place[T]{index: from.index}
	if n.New != nil {
		to.group, to.owner = from.group, n.New.Metadata().Controller().UID
		if to.owner == 0 || to.owner != from.owner {
			to.group = x.groupOf(n.New)
		}
	}
	object := api.As[T](n.New)
	if from.group != to.group {
		x.remove(from)
		if g := to.group; g != nil {
			to.index, g.objects, g.tags = len(g.objects), append(g.objects, object), append(g.tags, tag{})
		}
		*x.places.At(n.Key) = to
	}
	if g := to.group; g != nil {
		g.objects[to.index], g.tags[to.index] = object, tag{reflect.ValueOf(n.New.Metadata().Labels).Pointer(), x.Counts == nil || x.Counts(object)}
	}
}

func (x *OwnerIndex[T]) remove(p place[T]) {
	if g := p.group; g != nil {
		last := len(g.objects) - 1
		x.places.At(g.objects[last].Metadata().Key).index = p.index
		g.objects[p.index], g.tags[p.index] = g.objects[last], g.tags[last]
		g.objects, g.tags = g.objects[:last], g.tags[:last]
	}
}

func (x *OwnerIndex[T]) owned(owner api.UID) group[T] {
	if g := x.groups[owner]; g != nil {
		return *g
	}
	return group[T]{}
}

// Of lists what an owner controls, until the cache next changes.
func (x *OwnerIndex[T]) Of(owner api.UID) []T { return x.owned(owner).objects }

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
