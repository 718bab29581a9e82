package controller

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/slab"
)

const firstGroupRoom = 16

// ownerIndex groups one cache's objects by controller, so that a sync need not
// scan them all.
type ownerIndex[T api.Object] struct {
	groups map[api.UID]*[]T
	// orphans are the objects with labels and no controller.
	orphans []T
	places  api.Table[place[T]]
	memory  slab.Of[groupRoom[T]]
}

// groupRoom is a group, with room for its first few members.
type groupRoom[T api.Object] struct {
	members []T
	first   [firstGroupRoom]T
}

// place is where an object is in an index. Its group is nil if it is in none.
type place[T api.Object] struct {
	group *[]T
	owner api.UID
	index int
}

// group is where an object belongs, or nil if nothing could claim it.
func (x *ownerIndex[T]) group(object api.Object) *[]T {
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
		room := x.memory.New()
		room.members = room.first[:0]
		group = &room.members
		x.groups[uid] = group
	}
	return group
}

func (x *ownerIndex[T]) update(n *clientgo.Notification) {
	from := x.places.Get(n.Key)
	var to place[T]
	if n.New != nil {
		if to.owner = n.New.Metadata().Controller().UID; to.owner != 0 && to.owner == from.owner {
			to.group = from.group
		} else {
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

// of lists what an owner controls, until the cache next changes.
func (x *ownerIndex[T]) of(owner api.UID) []T {
	if group := x.groups[owner]; group != nil {
		return *group
	}
	return nil
}

func matches(selector labels.Selector, owner, object *api.Meta) bool {
	return owner.Key.Namespace == object.Key.Namespace && selector.Matches(object.Labels)
}

// enqueueClaimants queues the cached owners whose selectors match an orphan.
func (b *base) enqueueClaimants(owners *clientgo.Informer, orphan *api.Meta) {
	if len(orphan.Labels) == 0 {
		return
	}
	for _, o := range owners.Values() {
		if o != nil && matches(selectorOf(o), o.Metadata(), orphan) {
			b.queue.Add(o.Metadata().Key)
		}
	}
}

func selectorOf(owner api.Object) labels.Selector {
	if d := api.As[*api.Deployment](owner); d != nil {
		return d.Spec.Selector
	}
	return api.As[*api.ReplicaSet](owner).Selector
}

var errOwnerGone = errors.New("the owner is gone")

// claim stands for BaseControllerRefManager.ClaimObject over an index: it adopts
// the orphans that the owner's selector matches, releases what it no longer
// matches, and returns the rest. Objects that do not count are passed over. The
// result is built in scratch, which is the worker's own.
func claim[T api.Object](w *worker, scratch *[]T, owner api.Object, index *ownerIndex[T], counts func(T) bool) ([]T, error) {
	meta := owner.Metadata()
	owned := index.of(meta.UID)
	*scratch = slices.Grow((*scratch)[:0], len(owned))
	mine := *scratch
	var strays []T
	// Pods share their template's set of labels, which validation has already matched.
	var matched labels.Set
	if rs := api.As[*api.ReplicaSet](owner); rs != nil && len(rs.Template.Labels) > 0 {
		matched = rs.Template.Labels
	}
	for _, o := range owned {
		switch m := o.Metadata(); {
		case !counts(o):
		case api.SameSet(matched, m.Labels) || selectorOf(owner).Matches(m.Labels):
			mine = append(mine, o)
		default:
			strays = append(strays, o)
		}
	}
	if len(strays)+len(index.orphans) == 0 || meta.Deleting() {
		return mine, nil
	}
	var foundlings []T
	for _, o := range index.orphans {
		if counts(o) && !o.Metadata().Deleting() && matches(selectorOf(owner), meta, o.Metadata()) {
			foundlings = append(foundlings, o)
		}
	}
	for _, o := range strays {
		if err := disown(w, o.Metadata(), meta.UID); err != nil {
			return nil, err
		}
	}
	adopted, err := adopt(w, meta, foundlings)
	return append(mine, adopted...), err
}

func disown(w *worker, object *api.Meta, owner api.UID) error {
	_, err := w.call(api.Patch(object.Key, object.UID, func(o api.Object) bool {
		m := o.Metadata()
		had := len(m.Owners)
		m.Disown(owner)
		return len(m.Owners) < had
	}))
	return unlessGone(err)
}

// adopt first reads the owner live, as RecheckDeletionTimestamp does.
func adopt[T api.Object](w *worker, owner *api.Meta, orphans []T) (adopted []T, err error) {
	if len(orphans) == 0 {
		return nil, nil
	}
	live, err := w.call(api.Get(owner.Key))
	if err != nil {
		return nil, err
	}
	if live.Metadata().UID != owner.UID || live.Metadata().Deleting() {
		return nil, errOwnerGone
	}
	for _, orphan := range orphans {
		result, err := w.call(api.Patch(orphan.Metadata().Key, orphan.Metadata().UID, func(o api.Object) bool {
			m := o.Metadata()
			free := m.Controller().Key == nil
			m.Owners = slices.Concat(m.Owners, owner.AsController())
			return free
		}))
		if unlessGone(err) != nil {
			return nil, err
		}
		if err == nil && result.Metadata().Controller().UID == owner.UID {
			adopted = append(adopted, orphan)
		}
	}
	return adopted, nil
}

// unlessGone drops the errors that say a patch's object has gone or been replaced.
func unlessGone(err error) error {
	if errors.Is(err, api.ErrNotFound) || errors.Is(err, api.ErrConflict) {
		return nil
	}
	return err
}
