package operator

import (
	"context"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"example.com/simrun/model/operator/internal/example"
)

const laggingAccounts = blog + `steps:
  - {when: {event: api.created, object: serviceaccount/*}, delay: operator/sites/serviceaccounts, for: 1s}
  - {at: 10s, restart: operator/sites}
  - {at: 20s, expect: deployment/blog, ready: 1}
`

// Each of these takes another path through the real client and cache, and must repeat.
func TestManagersOptionsTakeEffect(t *testing.T) {
	for name, c := range map[string]struct {
		options func(*manager.Options)
		broken  []string
	}{
		"several namespaces": {func(o *manager.Options) {
			o.Cache.DefaultNamespaces = map[string]cache.Config{"default": {}, example.Directory: {}}
		}, []string{"same-end-state"}},
		"a selector and a transform": {func(o *manager.Options) {
			o.Cache.ByObject = map[client.Object]cache.ByObject{&corev1.ServiceAccount{}: {
				Label: labels.Set{"example.com/site": "blog"}.AsSelector(), Transform: cache.TransformStripManagedFields(),
			}}
		}, []string{"same-end-state"}},
		"warm-up": {func(o *manager.Options) { o.Controller.EnableWarmup = new(true) }, []string{"same-end-state"}},
		"uncached reads": {func(o *manager.Options) {
			o.Client.Cache = &client.CacheOptions{DisableFor: []client.Object{&corev1.ServiceAccount{}}}
		}, nil},
		"reading your writes": {func(o *manager.Options) {
			o.Client.Cache = &client.CacheOptions{EnableReadYourWritesConsistency: new(true)}
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			op := sites(example.DuplicateChildren)
			op.Options = c.options
			got := play(t, laggingAccounts, op)
			if breaks(t, got, c.broken...); got.Digest != play(t, laggingAccounts, op).Digest {
				t.Error("the run does not repeat")
			}
		})
	}
}

func TestAClientsetCanWatch(t *testing.T) {
	op := operatorOf("op", func(mgr manager.Manager) error {
		maps := kubernetes.NewForConfigOrDie(mgr.GetConfig()).CoreV1().ConfigMaps("default")
		return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			w, err := maps.Watch(ctx, metav1.ListOptions{})
			if err != nil {
				return err
			}
			defer w.Stop()
			_, err = maps.Create(ctx, configMap(fmt.Sprint("saw-", (<-w.ResultChan()).Object.(client.Object).GetName())), metav1.CreateOptions{})
			return err
		}))
	})
	op.AtEnd = map[string]Check{"saw": func(ctx context.Context, truth client.Reader) error {
		return truth.Get(ctx, client.ObjectKey{Namespace: "default", Name: "saw-this"}, &corev1.ConfigMap{})
	}}
	breaks(t, play(t, "steps: [{at: 5s, create: {apiVersion: v1, kind: ConfigMap, metadata: {name: this}}}]", op))
}
