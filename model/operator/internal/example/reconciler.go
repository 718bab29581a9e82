package example

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Mistake is a way for the reconciler to be wrong.
type Mistake string

// The mistakes. Each is made in one function below, beside its mended form.
const (
	Mended            Mistake = ""
	DuplicateChildren Mistake = "duplicate-children"
	HalfDone          Mistake = "half-done"
	MissedDelete      Mistake = "missed-delete"
	DeleteByName      Mistake = "delete-by-name"
)

const (
	// Directory is the namespace that lists every Site.
	Directory = "directory"
	finalizer = "example.com/directory"
	siteLabel = "example.com/site"
)

// Reconciler runs Sites.
type Reconciler struct {
	client.Client
	Mistake Mistake
}

// SetupWithManager adds the controller.
func (r *Reconciler) SetupWithManager(mgr manager.Manager) error {
	return builder.ControllerManagedBy(mgr).For(&Site{}).
		Owns(&appsv1.Deployment{}).Owns(&corev1.ServiceAccount{}).Owns(&corev1.Secret{}).Owns(&corev1.ConfigMap{}).
		Complete(r)
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	site := &Site{}
	err := r.Get(ctx, request.NamespacedName, site)
	switch {
	case apierrors.IsNotFound(err) && r.Mistake == MissedDelete:
		return reconcile.Result{}, r.unlist(ctx, request.NamespacedName)
	case err != nil:
		return reconcile.Result{}, client.IgnoreNotFound(err)
	case site.DeletionTimestamp != nil:
		return reconcile.Result{}, r.finalize(ctx, site)
	}
	for _, ensure := range []func(context.Context, *Site) error{r.ensureListed, r.ensureAccount, r.ensureSettings, r.ensureServer} {
		if err := ensure(ctx, site); err != nil {
			return reconcile.Result{}, err
		}
	}
	return reconcile.Result{}, nil
}

// ensureListed makes an entry that no owner reference can cover, since it is in
// another namespace. The mistake is to count on seeing the Site go: an operator that is
// down at the time never does. A finalizer makes the Site wait.
func (r *Reconciler) ensureListed(ctx context.Context, site *Site) error {
	if r.Mistake != MissedDelete && controllerutil.AddFinalizer(site, finalizer) {
		if err := r.Update(ctx, site); err != nil {
			return err
		}
	}
	entry := entryFor(client.ObjectKeyFromObject(site))
	if err := r.Get(ctx, client.ObjectKeyFromObject(entry), entry); !apierrors.IsNotFound(err) {
		return err
	}
	// A stale cache may still show a Site that has been finalized.
	if err := r.Status().Update(ctx, site); err != nil {
		return err
	}
	return client.IgnoreAlreadyExists(r.Create(ctx, entry))
}

func (r *Reconciler) finalize(ctx context.Context, site *Site) error {
	if !controllerutil.RemoveFinalizer(site, finalizer) {
		return nil
	}
	if err := r.unlist(ctx, client.ObjectKeyFromObject(site)); err != nil {
		return err
	}
	return client.IgnoreNotFound(r.Update(ctx, site))
}

func (r *Reconciler) unlist(ctx context.Context, site client.ObjectKey) error {
	return client.IgnoreNotFound(r.Delete(ctx, entryFor(site)))
}

// ensureAccount makes one ServiceAccount. The mistake is to give it a generated name:
// a cache that has yet to hear of the first then leads to a second. With a fixed name,
// the server refuses the second.
func (r *Reconciler) ensureAccount(ctx context.Context, site *Site) error {
	var accounts corev1.ServiceAccountList
	if err := r.List(ctx, &accounts, client.InNamespace(site.Namespace), client.MatchingLabels{siteLabel: site.Name}); err != nil || len(accounts.Items) > 0 {
		return err
	}
	account := &corev1.ServiceAccount{ObjectMeta: childOf(site)}
	if r.Mistake == DuplicateChildren {
		account.Name, account.GenerateName = "", site.Name+"-"
	}
	return client.IgnoreAlreadyExists(r.Create(ctx, account))
}

// ensureSettings makes a Secret and a ConfigMap. The mistake is to take the first as
// proof of the second: nothing makes up for a crash between the two.
func (r *Reconciler) ensureSettings(ctx context.Context, site *Site) error {
	for _, child := range []client.Object{&corev1.Secret{ObjectMeta: childOf(site)}, &corev1.ConfigMap{ObjectMeta: childOf(site)}} {
		err := r.Get(ctx, client.ObjectKeyFromObject(child), child)
		if apierrors.IsNotFound(err) {
			err = client.IgnoreAlreadyExists(r.Create(ctx, child))
		} else if r.Mistake == HalfDone {
			return err
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ensureServer keeps the Deployment, and replaces one that an earlier Site of the same
// name left. The mistake is to delete that by name alone: if the cache is stale, the
// name is by now the replacement's. A precondition on the UID makes the server refuse.
func (r *Reconciler) ensureServer(ctx context.Context, site *Site) error {
	server := &appsv1.Deployment{}
	err := r.Get(ctx, client.ObjectKeyFromObject(site), server)
	if err == nil && !metav1.IsControlledBy(server, site) {
		only := client.Preconditions{UID: &server.UID}
		if r.Mistake == DeleteByName {
			only.UID = nil
		}
		if err := client.IgnoreNotFound(r.Delete(ctx, server, only)); err != nil {
			return err
		}
	}
	switch {
	case client.IgnoreNotFound(err) != nil:
		return err
	case !metav1.IsControlledBy(server, site):
		server = serverFor(site)
		err = r.Create(ctx, server)
	case *server.Spec.Replicas != site.Spec.Replicas:
		server.Spec.Replicas = &site.Spec.Replicas
		err = r.Update(ctx, server)
	}
	status := SiteStatus{Server: server.Name, Ready: server.Status.ReadyReplicas}
	if err != nil || status == site.Status {
		return err
	}
	site.Status = status
	return r.Status().Update(ctx, site)
}
