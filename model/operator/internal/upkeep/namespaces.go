package upkeep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

const kindNamespace spec.Kind = "namespace"

// ErrNamespaceGone is part of the refusal of a new object in a deleted namespace.
var ErrNamespaceGone = errors.New("the namespace has been deleted")

// namespaces stands for the namespace controller and the NamespaceLifecycle admission plugin.
type namespaces struct {
	worker
	// wanted is set once an operator has asked about Namespaces. Until then there are only the scenario's.
	wanted  bool
	deleted map[string]bool
}

func (n *namespaces) asked(r *rest.Request) {
	if n.wanted || r.Ref.Kind != kindNamespace {
		return
	}
	n.wanted = true
	n.after(0, n.supply)
}

// supply makes the Namespaces that every cluster has, and those that the scenario takes for granted.
func (n *namespaces) supply(ctx context.Context) error {
	names := []string{metav1.NamespaceDefault, metav1.NamespaceSystem}
	for _, object := range n.objects() {
		if m := object.Metadata(); m.Key.Namespace != "" && m.Key.Kind != api.KindLease && !slices.Contains(names, m.Key.Namespace) {
			names = append(names, m.Key.Namespace)
		}
	}
	for _, name := range names {
		if n.deleted[name] || n.Store.Get(n.Store.Key(spec.Ref{Kind: kindNamespace, Name: name})) != nil {
			continue
		}
		err := n.client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *namespaces) changed(change *api.Change) {
	if change.Key.Kind != kindNamespace {
		return
	}
	name := change.Key.Name
	n.deleted[name] = change.New == nil || change.New.Metadata().Deleting()
	if !n.deleted[name] {
		return
	}
	// Those of a namesake that is made in the same instant are spared.
	contents := slices.DeleteFunc(n.objects(), func(o api.Object) bool { return o.Metadata().Key.Namespace != name })
	n.after(0, func(context.Context) error {
		for _, object := range contents {
			m := object.Metadata()
			// It fails only if the object has gone by itself.
			_, _ = n.Store.Delete(api.Author{Name: n.name}, m.Key, api.DeleteOptions{UID: m.UID, Cascade: spec.Background})
		}
		return nil
	})
}

// Admit implements [api.Admission].
func (n *namespaces) Admit(_ api.Author, old, object api.Object) error {
	name := object.Metadata().Key.Namespace
	if old != nil || !n.deleted[name] {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrNamespaceGone, apierrors.NewNotFound(corev1.Resource("namespaces"), name))
}
