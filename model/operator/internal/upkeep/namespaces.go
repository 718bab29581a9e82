package upkeep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

const kindNamespace spec.Kind = "namespace"

// grace is the controller's namespaceDeletionGracePeriod.
const grace = 5 * time.Second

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
		if n.deleted[name] || n.get(name) != nil {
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
	key := change.Key
	switch {
	case key.Kind == kindNamespace:
		was := n.deleted[key.Name]
		n.deleted[key.Name] = change.New == nil || change.New.Metadata().Deleting()
		if !was && n.deleted[key.Name] {
			n.after(grace, func(context.Context) error { return n.empty(key.Name) })
		}
	case change.New == nil && n.deleted[key.Namespace]:
		n.after(0, func(context.Context) error { return n.release(key.Namespace) })
	}
}

func (n *namespaces) get(name string) api.Object {
	return n.Store.Get(n.Store.Key(spec.Ref{Kind: kindNamespace, Name: name}))
}

func (n *namespaces) contents(name string) []api.Object {
	return slices.DeleteFunc(n.objects(), func(o api.Object) bool { return o.Metadata().Key.Namespace != name })
}

func (n *namespaces) empty(name string) error {
	for _, object := range n.contents(name) {
		_, err := n.Store.Delete(api.Author{Name: n.name}, object.Metadata().Key, api.DeleteOptions{Cascade: spec.Background})
		if err != nil {
			return err
		}
	}
	return n.release(name)
}

// release lets a terminating Namespace go, if its grace is over and nothing is left in it.
func (n *namespaces) release(name string) error {
	namespace := n.get(name)
	if namespace == nil {
		return nil
	}
	m := namespace.Metadata()
	if !m.Deleting() || !m.Has(rest.NamespaceFinalizer) || n.Kernel.Elapsed() < m.Deletion.At+grace || len(n.contents(name)) > 0 {
		return nil
	}
	released := namespace.Clone()
	released.Metadata().Release(rest.NamespaceFinalizer)
	_, err := n.Store.Update(api.Author{Name: n.name}, released)
	return err
}

// Admit implements [api.Admission].
func (n *namespaces) Admit(_ api.Author, old, object api.Object) error {
	key := object.Metadata().Key
	if old != nil || !n.deleted[key.Namespace] {
		return nil
	}
	refusal := apierrors.NewNotFound(corev1.Resource("namespaces"), key.Namespace)
	if n.get(key.Namespace) != nil {
		kind, _ := n.Catalog.Kind(key.Kind)
		why := fmt.Errorf("unable to create new content in namespace %s because it is being terminated", key.Namespace)
		refusal = apierrors.NewForbidden(schema.GroupResource{Group: kind.GVK.Group, Resource: string(kind.Resource)}, key.Name, why)
		refusal.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: corev1.NamespaceTerminatingCause, Field: "metadata.namespace", Message: why.Error()}}
	}
	return fmt.Errorf("%w: %w", ErrNamespaceGone, refusal)
}
