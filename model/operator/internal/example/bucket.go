package example

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// ForgottenBucket is the mistake that a [BucketReconciler] can make.
const ForgottenBucket Mistake = "forgotten-bucket"

const (
	bucketAnnotation = "example.com/bucket"
	bucketFinalizer  = "example.com/bucket"
)

// Cloud is a provider of storage.
type Cloud interface {
	// CreateBucket returns a new bucket's ID or, if one has the token and that is not empty, its ID.
	CreateBucket(ctx context.Context, token string) (string, error)
	// DeleteBucket does nothing if there is no such bucket.
	DeleteBucket(ctx context.Context, id string) error
}

// BucketReconciler keeps a bucket in a cloud for each Site.
type BucketReconciler struct {
	client.Client
	Cloud   Cloud
	Mistake Mistake
}

// SetupWithManager adds the controller.
func (r *BucketReconciler) SetupWithManager(mgr manager.Manager) error {
	return builder.ControllerManagedBy(mgr).For(&Site{}).Complete(reconcile.AsReconciler(r.Client, r))
}

// Reconcile implements reconcile.ObjectReconciler.
func (r *BucketReconciler) Reconcile(ctx context.Context, site *Site) (reconcile.Result, error) {
	var err error
	switch {
	case site.DeletionTimestamp != nil:
		err = r.finalize(ctx, site)
	case controllerutil.AddFinalizer(site, bucketFinalizer):
		err = r.Update(ctx, site)
	case site.Annotations[bucketAnnotation] == "":
		err = r.provide(ctx, site)
	}
	return reconcile.Result{}, client.IgnoreNotFound(err)
}

// bucketOf makes a bucket unless the Site knows of one. The mistake is to take an error
// for proof that none was made: if only the reply was lost, the retry makes a second.
// With a token, the cloud answers the retry with the first.
func (r *BucketReconciler) bucketOf(ctx context.Context, site *Site) (string, error) {
	if id := site.Annotations[bucketAnnotation]; id != "" {
		return id, nil
	}
	token := string(site.UID)
	if r.Mistake == ForgottenBucket {
		token = ""
	}
	return r.Cloud.CreateBucket(ctx, token)
}

func (r *BucketReconciler) provide(ctx context.Context, site *Site) error {
	id, err := r.bucketOf(ctx, site)
	if err != nil {
		return err
	}
	metav1.SetMetaDataAnnotation(&site.ObjectMeta, bucketAnnotation, id)
	return r.Update(ctx, site)
}

func (r *BucketReconciler) finalize(ctx context.Context, site *Site) error {
	if !controllerutil.RemoveFinalizer(site, bucketFinalizer) {
		return nil
	}
	id, err := r.bucketOf(ctx, site)
	if err == nil {
		err = r.Cloud.DeleteBucket(ctx, id)
	}
	if err != nil {
		return err
	}
	return r.Update(ctx, site)
}
