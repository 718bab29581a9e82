// Package history keeps the ControllerRevisions of StatefulSets and DaemonSets.
package history

import (
	"cmp"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// Index groups a cache's revisions by their owners.
type Index = controller.OwnerIndex[*api.ControllerRevision]

// History is the revisions of one owner as a sync read them, oldest first.
type History []*api.ControllerRevision

// Claim lists an owner's revisions, and adopts the orphans among them.
func Claim(w *controller.Worker, owner api.Claimant, index *Index) (History, error) {
	// One that no model made has no template to go back to.
	revisions, err := controller.Claim(w, nil, owner, index, func(r *api.ControllerRevision) bool { return r.Template != nil })
	slices.SortFunc(revisions, func(a, b *api.ControllerRevision) int {
		return cmp.Or(cmp.Compare(a.Revision, b.Revision), cmp.Compare(a.Created, b.Created))
	})
	return revisions, err
}

// New is a revision of an owner, named after its template.
func New(store *api.Store, owner *api.Meta, t *api.Template, number int) *api.ControllerRevision {
	digest := t.Digest()
	key := store.Key(spec.Ref{Kind: spec.KindControllerRevision, Namespace: owner.Key.Namespace, Name: owner.Key.Name + "-" + digest})
	set := labels.Merge(t.Labels, labels.Set{api.RevisionLabel: digest})
	return &api.ControllerRevision{Meta: api.Meta{Key: key, Labels: set, Owners: owner.AsController()}, Template: t, Revision: number}
}

// Latest returns the revision of the owner's present template, which it creates or gives the
// highest number if need be. It stands for getStatefulSetRevisions and constructHistory.
func (h History) Latest(w *controller.Worker, store *api.Store, owner *api.Meta, t *api.Template) (*api.ControllerRevision, error) {
	next := 1
	if len(h) > 0 {
		next = h[len(h)-1].Revision + 1
	}
	switch i := slices.IndexFunc(h, func(r *api.ControllerRevision) bool { return r.Template.SameRevision(t) }); {
	case i < 0:
		return create(w, New(store, owner, t, next))
	// Two have one number if the later was made from a cache that lacked the earlier.
	case i == len(h)-1 && (i == 0 || h[i-1].Revision < h[i].Revision):
		return h[i], nil
	default:
		restored := api.Copy(h[i])
		restored.Revision = next
		_, err := w.Call(api.Update(restored))
		return h[i], err
	}
}

// create makes do with a revision that has the name already. Names do not collide, so it is equal.
func create(w *controller.Worker, revision *api.ControllerRevision) (*api.ControllerRevision, error) {
	_, err := w.Call(api.Create(revision))
	if errors.Is(err, api.ErrExists) {
		_, err = w.Call(api.Get(revision.Key))
	}
	return revision, err
}

// Without is the history less the revisions for which drop reports true.
func (h History) Without(drop func(*api.ControllerRevision) bool) History {
	return slices.DeleteFunc(slices.Clone(h), drop)
}

// DeleteOldest deletes up to n revisions, one after another.
func (h History) DeleteOldest(w *controller.Worker, n int) error {
	for _, revision := range h[:max(min(n, len(h)), 0)] {
		_, err := w.Call(api.Delete(revision.Key, api.DeleteOptions{}))
		if err != nil {
			return err
		}
	}
	return nil
}

// Uses reports whether one of some pods has this value of [api.RevisionLabel].
func Uses(pods []*api.Pod, revision string) bool {
	return slices.ContainsFunc(pods, func(pod *api.Pod) bool { return pod.Labels[api.RevisionLabel] == revision })
}
