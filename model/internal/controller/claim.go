package controller

import (
	"errors"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
)

var errOwnerGone = errors.New("the owner is gone")

func matches(owner api.Claimant, object *api.Meta) bool {
	return owner.Metadata().Key.Namespace == object.Key.Namespace && owner.Selects(object.Labels)
}

// EnqueueClaimants queues the cached owners whose selectors match an orphan.
func (l *Loop) EnqueueClaimants(owners *clientgo.Informer, orphan *api.Meta) {
	if len(orphan.Labels) == 0 {
		return
	}
	for _, o := range owners.Values() {
		if o != nil && matches(api.As[api.Claimant](o), orphan) {
			l.Queue.Add(o.Metadata().Key)
		}
	}
}

// Claim stands for BaseControllerRefManager.ClaimObject over an index: it adopts
// the orphans that the owner's selector matches, releases what it no longer
// matches, and appends the rest to mine. It passes over the objects that the index does not count, and
// those that counts refuses unless it is nil.
func Claim[T api.Object](w *Worker, mine []T, owner api.Claimant, index *OwnerIndex[T], counts func(T) bool) ([]T, error) {
	meta := owner.Metadata()
	var mismatched, adoptable []T
	owned, selected := index.owned(meta.UID), uintptr(0)
	for i, o := range owned.objects {
		switch tag := owned.tags[i]; {
		case !tag.counts || (counts != nil && !counts(o)):
		case (selected != 0 && tag.labels == selected) || owner.Selects(o.Metadata().Labels):
			mine, selected = append(mine, o), tag.labels
		default:
			mismatched = append(mismatched, o)
		}
	}
	if meta.Deleting() {
		w.spendOn(len(mine))
		return mine, nil
	}
	for i, o := range index.orphans.objects {
		if index.orphans.tags[i].counts && (counts == nil || counts(o)) && !o.Metadata().Deleting() && matches(owner, o.Metadata()) {
			adoptable = append(adoptable, o)
		}
	}
	w.spendOn(len(mine))
	for _, o := range mismatched {
		if err := w.Patch(o.Metadata(), api.RemoveOwner(meta.UID)); err != nil {
			return nil, err
		}
	}
	adopted, err := adopt(w, meta, adoptable)
	return append(mine, adopted...), err
}

// adopt first reads the owner live, as RecheckDeletionTimestamp does.
func adopt[T api.Object](w *Worker, owner *api.Meta, orphans []T) (adopted []T, err error) {
	if len(orphans) == 0 {
		return nil, nil
	}
	live, err := w.Call(api.Get(owner.Key))
	if err != nil {
		return nil, err
	}
	if live.Metadata().UID != owner.UID || live.Metadata().Deleting() {
		return nil, errOwnerGone
	}
	for _, orphan := range orphans {
		result, err := w.Call(api.PatchOf(orphan.Metadata(), api.Adopt{Owner: owner}))
		if IgnoreGone(err) != nil {
			return nil, err
		}
		if err == nil && result.Metadata().Controller().UID == owner.UID {
			adopted = append(adopted, orphan)
		}
	}
	return adopted, nil
}

// Patch patches an object, unless it has gone or been replaced.
func (w *Worker) Patch(object *api.Meta, patch api.Patch) error {
	_, err := w.Call(api.PatchOf(object, patch))
	return IgnoreGone(err)
}

// IgnoreGone drops the errors that say a request's object has gone or been replaced.
func IgnoreGone(err error) error {
	if errors.Is(err, api.ErrNotFound) || errors.Is(err, api.ErrConflict) {
		return nil
	}
	return err
}
