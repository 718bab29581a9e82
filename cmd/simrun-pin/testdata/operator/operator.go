// Package operator is a user's project, which make test-versions gives a go.mod.
package operator

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func newApp() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "App"}}
}

// reconciler gives each App a ServiceAccount and a Deployment.
type reconciler struct {
	client.Client
	// hasty makes a Deployment only straight after its account, so a crash between them loses it.
	hasty bool
}

func (r reconciler) setup(mgr manager.Manager) error {
	r.Client = mgr.GetClient()
	return builder.ControllerManagedBy(mgr).For(newApp()).Owns(&appsv1.Deployment{}).Complete(r)
}

func (r reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	app := newApp()
	err := r.Get(ctx, request.NamespacedName, app)
	if err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	meta := metav1.ObjectMeta{Namespace: request.Namespace, Name: request.Name}
	account, server := &corev1.ServiceAccount{ObjectMeta: meta}, &appsv1.Deployment{ObjectMeta: meta}
	did, err := controllerutil.CreateOrUpdate(ctx, r, account, func() error {
		return controllerutil.SetControllerReference(app, account, r.Scheme())
	})
	if err != nil || (r.hasty && did != controllerutil.OperationResultCreated) {
		return reconcile.Result{}, err
	}
	_, err = controllerutil.CreateOrPatch(ctx, r, server, func() error {
		replicas, _, _ := unstructured.NestedInt64(app.Object, "spec", "replicas")
		count, labels := int32(replicas), map[string]string{"app": request.Name}
		server.Spec.Replicas = &count
		if server.Spec.Selector == nil {
			server.Spec.Selector, server.Spec.Template.Labels = &metav1.LabelSelector{MatchLabels: labels}, labels
			server.Spec.Template.Spec.Containers = []corev1.Container{{Name: "app", Image: "app"}}
		}
		return controllerutil.SetControllerReference(app, server, r.Scheme())
	})
	return reconcile.Result{}, err
}
