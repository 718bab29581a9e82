package operator

import (
	"context"
	"errors"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/operator/internal/example"
)

// The models run what an operator creates, and no fault makes that look like the operator's mistake.
func TestAnOperatorsWorkloadsRun(t *testing.T) {
	op := onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		named := metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name}
		named.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(site, schema.FromAPIVersionAndKind("example.com/v1", "Site"))}
		template := func(app string) (t corev1.PodTemplateSpec) {
			t.Labels, t.Spec.Containers = map[string]string{"app": app}, []corev1.Container{{Name: "c", Image: "i"}}
			return t
		}
		selector := func(app string) *metav1.LabelSelector { return metav1.SetAsLabelSelector(template(app).Labels) }
		job := &batchv1.Job{ObjectMeta: named, Spec: batchv1.JobSpec{Template: template("once")}}
		job.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
		for _, object := range []client.Object{
			&appsv1.StatefulSet{ObjectMeta: named, Spec: appsv1.StatefulSetSpec{Replicas: new(int32(2)), Selector: selector("db"), Template: template("db")}},
			&appsv1.DaemonSet{ObjectMeta: named, Spec: appsv1.DaemonSetSpec{Selector: selector("agent"), Template: template("agent")}},
			&corev1.Service{ObjectMeta: named, Spec: corev1.ServiceSpec{Selector: template("db").Labels, Ports: []corev1.ServicePort{{Port: 80}}}},
			job,
		} {
			err := c.Create(ctx, object)
			if apierrors.IsAlreadyExists(err) {
				err = c.Get(ctx, client.ObjectKeyFromObject(object), object)
			}
			if err != nil {
				return done(err)
			}
			if !metav1.IsControlledBy(object, site) {
				return reconcile.Result{RequeueAfter: time.Second}, nil // a deleted namesake's child has yet to be collected
			}
		}
		return done(nil)
	})
	breaks(t, play(t, blog+`steps:
  - {at: 50s, expect: sts/blog, ready: 2}
  - {at: 50s, expect: ds/blog, ready: ">=1"}
  - {at: 50s, expect: job/blog, complete: true}
  - {at: 50s, expect: service/blog, endpoints: 2}
`, op))
	op.Out = t.TempDir()
	if got := examine(t, write(t, head+blog), []Operator{op}, (*rig).explore); got.failed {
		t.Error(got.text)
	}
}

func TestACrashIsToldWithTheGeneratedName(t *testing.T) {
	crash := blog + "steps: [{when: {event: api.created, object: serviceaccount/*}, restart: operator/sites}]"
	op := sites(example.DuplicateChildren)
	op.AtEnd = map[string]Check{"told": func(context.Context, client.Reader) error { return errors.New("tell the story") }}
	tells(t, breaks(t, play(t, crash, op), "told"), `after its create of serviceaccount/blog-\w{5}\n`)
}
