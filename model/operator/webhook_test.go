package operator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/conversion"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"example.com/simrun/model/operator/internal/example"
)

func patching[T any](change func(*T)) *admission.Webhook {
	return &admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, r admission.Request) admission.Response {
		object := new(T)
		_ = json.Unmarshal(r.Object.Raw, object)
		change(object)
		changed, _ := json.Marshal(object)
		return admission.PatchResponseFromRaw(r.Object.Raw, changed)
	})}
}

// withWebhooks gives Sites two replicas at least, and no more than there are ConfigMaps of
// the colour green, if there are any. The one called blog may not be deleted.
func withWebhooks(op Operator) Operator {
	setup := op.Setup
	op.Webhooks = []string{"testdata/webhooks"}
	op.Setup = func(mgr manager.Manager) error {
		hooks := mgr.GetWebhookServer()
		hooks.Register("/mutate-site", patching(func(site *example.Site) { site.Spec.Replicas = max(site.Spec.Replicas, 2) }))
		hooks.Register("/mutate-pod", patching(func(pod *corev1.Pod) {
			pod.Labels["injected"], pod.Spec.Containers = "yes", append(pod.Spec.Containers, corev1.Container{Name: "proxy", Image: "proxy"})
		}))
		hooks.Register("/validate-site", &admission.Webhook{Handler: admission.HandlerFunc(func(ctx context.Context, r admission.Request) admission.Response {
			var site example.Site
			var quota corev1.ConfigMapList
			if r.Operation == admissionv1.Delete {
				return admission.ValidationResponse(r.Name != "blog", r.UserInfo.Username+" may not delete")
			}
			err := errors.Join(json.Unmarshal(r.Object.Raw, &site), mgr.GetClient().List(ctx, &quota, client.MatchingFields{"colour": "green"}),
				client.IgnoreNotFound(mgr.GetAPIReader().Get(context.TODO(), client.ObjectKey{Namespace: "default", Name: "any"}, &corev1.Secret{})))
			if n := len(quota.Items); err != nil || (n > 0 && int(site.Spec.Replicas) > n) {
				return admission.Denied(fmt.Sprint("over the quota of ", n, " ", err))
			}
			return admission.Allowed("")
		})})
		colour := func(o client.Object) []string { return []string{o.(*corev1.ConfigMap).Data["colour"]} }
		return errors.Join(mgr.GetFieldIndexer().IndexField(context.Background(), &corev1.ConfigMap{}, "colour", colour), setup(mgr))
	}
	return op
}

func coloured(name, colour string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {colour: " + colour + "}}"
}

func TestWebhooksSeeManifestsStepsAndPods(t *testing.T) {
	op := withWebhooks(sites(example.Mended))
	op.AtEnd = map[string]Check{"injected": func(ctx context.Context, truth client.Reader) error {
		var pods corev1.PodList
		err := truth.List(ctx, &pods, client.HasLabels{"injected"})
		if err == nil && (len(pods.Items) != 2 || len(pods.Items[0].Status.ContainerStatuses) != 2) {
			err = fmt.Errorf("the injected pods are %v", pods.Items)
		}
		return err
	}}
	text := "objects: [" + strings.Join([]string{blogSite, coloured("a", "green"), coloured("b", "green"), coloured("c", "green"), coloured("d", "red")}, ", ") + `,
  {apiVersion: example.com/v1, kind: Site, metadata: {name: shop, namespace: other}, spec: {replicas: 4}}]
steps:
  - {at: 15s, expect: deployment/blog, ready: 2}
  - {at: 20s, restart: operator/sites, for: 10s}
  - {at: 21s, set: site.example.com/blog, spec: {replicas: 3}}
  - {at: 22s, set: site.example.com/blog, spec: {replicas: 4}}
  - {at: 45s, expect: deployment/blog, ready: 3}
  - {at: 50s, set: site.example.com/blog, spec: {replicas: 0}}
`
	got := play(t, text, op)
	breaks(t, got)
	tells(t, strings.Join(got.Warnings, "\n"), `admission webhook "vsite.example.com" denied the request: over the quota of 3`)
	if got.Digest != play(t, text, op).Digest {
		t.Error("the run does not repeat")
	}
}

func TestAWebhookRefusesAScenariosDeletion(t *testing.T) {
	got := play(t, blog+"steps: [{at: 5s, delete: site.example.com/blog}, {at: 30s, expect: deployment/blog, ready: 2}]", withWebhooks(sites(example.Mended)))
	breaks(t, got)
	tells(t, strings.Join(got.Warnings, "\n"), `kubernetes-admin may not delete`)
}

// The quota is raised in time for the shop, unless the operator is down.
func TestARefusalThatAFaultBringsAboutIsNoError(t *testing.T) {
	op := withWebhooks(onSite(func(ctx context.Context, c client.Client, _ *example.Site) (reconcile.Result, error) {
		return done(client.IgnoreAlreadyExists(c.Create(ctx, configMap("b", "colour", "green"))))
	}))
	got := play(t, "objects: ["+blogSite+", "+coloured("a", "green")+`]
steps:
  - {at: 0s, restart: operator/op, for: 10s}
  - {at: 5s, create: {apiVersion: example.com/v1, kind: Site, metadata: {name: shop}}}
`, op)
	breaks(t, got)
	tells(t, strings.Join(got.Warnings, "\n"), `over the quota of 1`)
}

func TestAWebhookSeesAWorkloadOfTheStart(t *testing.T) {
	op := withWebhooks(operatorOf("op", func(mgr manager.Manager) error {
		mgr.GetWebhookServer().Register("/mutate-set", patching(func(set *appsv1.StatefulSet) { set.Spec.Replicas = new(int32(3)) }))
		return nil
	}))
	breaks(t, play(t, "objects:"+database("")+"steps: [{at: 1s, expect: sts/db, ready: 3}]", op))
}

func TestAWebhookRefusesAnOperatorsWrite(t *testing.T) {
	op := withWebhooks(onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		return done(c.Delete(ctx, site))
	}))
	tells(t, breaks(t, play(t, blog, op), "goes-quiet"), `"vsite.example.com" denied the request: system:serviceaccount:system:op may not delete`)
}

func TestWebhooksThatCannotBeCalledAreExplained(t *testing.T) {
	for want, change := range map[string]func(*Operator){
		`refuses a manifest.*"msite.example.com".*registers no webhook at /mutate-site`: func(op *Operator) { op.Setup = echo().Setup },
		`serves no webhook at /mutate-site: in Setup: no flag`:                          func(op *Operator) { op.Setup = func(manager.Manager) error { return errors.New("no flag") } },
		`holds no MutatingWebhookConfiguration`:                                         func(op *Operator) { op.Webhooks = []string{siteCRD} },
		`reading webhooks.*nowhere`:                                                     func(op *Operator) { op.Webhooks = []string{"nowhere"} },
	} {
		op := withWebhooks(sites(example.Mended))
		change(&op)
		v := examine(t, write(t, head+blog), []Operator{op}, (*rig).test)
		if tells(t, v.text, want); !v.failed {
			t.Errorf("%s: the test passes", want)
		}
	}
}

// hubSite and pairedSite are v1 and v2 of Site. The latter counts its replicas in pairs.
type (
	hubSite struct {
		example.Site `json:",inline"`
	}
	pairedSite struct {
		metav1.TypeMeta   `json:",inline"`
		metav1.ObjectMeta `json:"metadata,omitzero"`

		Spec struct {
			Pairs int32 `json:"pairs"`
		} `json:"spec"`
	}
)

func (*hubSite) Hub() {}

func (s *hubSite) DeepCopyObject() runtime.Object {
	return &hubSite{*s.Site.DeepCopyObject().(*example.Site)}
}

func (s *pairedSite) DeepCopyObject() runtime.Object {
	c := *s
	s.DeepCopyInto(&c.ObjectMeta)
	return &c
}

func (s *pairedSite) ConvertTo(hub conversion.Hub) error {
	site := hub.(*hubSite)
	site.ObjectMeta, site.Spec.Replicas = s.ObjectMeta, 2*s.Spec.Pairs
	return nil
}

func (s *pairedSite) ConvertFrom(hub conversion.Hub) error {
	site := hub.(*hubSite)
	s.ObjectMeta, s.Spec.Pairs = site.ObjectMeta, site.Spec.Replicas/2
	if site.Spec.Replicas%2 != 0 {
		return errors.New("an odd one out")
	}
	return nil
}

func TestConversionWebhooksJoinVersions(t *testing.T) {
	scheme := runtime.NewScheme()
	_ = clientscheme.AddToScheme(scheme)
	scheme.AddKnownTypeWithName(schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Site"}, &hubSite{})
	scheme.AddKnownTypeWithName(schema.GroupVersionKind{Group: "example.com", Version: "v2", Kind: "Site"}, &pairedSite{})
	converter := Operator{Name: "converter", Scheme: scheme, CRDs: []string{"testdata/two-versions.yaml"}, Setup: func(mgr manager.Manager) error {
		return builder.WebhookManagedBy(mgr, &hubSite{}).Complete()
	}}
	op := withWebhooks(sites(example.Mended))
	op.CRDs = nil
	const paired = "objects: [{apiVersion: example.com/v2, kind: Site, metadata: {name: blog}, spec: {pairs: 0}}]\n"
	got := play(t, paired+`steps:
  - {at: 15s, expect: deployment/blog, ready: 2}
  - {at: 20s, set: site.example.com/blog, spec: {pairs: 2}}
  - {at: 40s, expect: deployment/blog, ready: 4}
`, converter, op)
	if breaks(t, got); len(got.Warnings) > 0 {
		t.Error(got.Warnings)
	}

	odd := onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		site.Spec.Replicas = 1
		return done(c.Update(ctx, site))
	})
	odd.CRDs = nil
	tells(t, examine(t, write(t, head+paired), []Operator{converter, odd}, (*rig).test).text, `cannot be read as example.com/v2.*an odd one out`)

	converter.Setup = func(manager.Manager) error { return nil }
	tells(t, strings.Join(play(t, paired, converter).Warnings, "\n"), `versions of Site differ only in name`)
}
