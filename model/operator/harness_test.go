package operator

import (
	"context"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model"
	"example.com/simrun/model/operator/internal/example"
	"example.com/simrun/scenarios/spec"
)

var seeds = flag.Int("seeds", 10, "how many seeds the tests of determinism and of the mended example try")

const (
	siteFile = "testdata/site.yaml"
	siteCRD  = "internal/example/crd.yaml"

	head     = "apiVersion: simrun/v1\nkind: Scenario\n"
	blogSite = "{apiVersion: example.com/v1, kind: Site, metadata: {name: blog}, spec: {replicas: 1}}"
	blog     = "objects: [" + blogSite + "]\n"
	twoSites = "objects: [" + blogSite + ", {apiVersion: example.com/v1, kind: Site, metadata: {name: shop}}]\n"
)

func sites(mistake example.Mistake) Operator {
	return operatorOf("sites", func(mgr manager.Manager) error {
		return (&example.Reconciler{Client: mgr.GetClient(), Mistake: mistake}).SetupWithManager(mgr)
	})
}

func operatorOf(name string, setup func(manager.Manager) error) Operator {
	return Operator{Name: name, Scheme: example.Scheme, CRDs: []string{siteCRD}, Setup: setup}
}

// siteFunc reconciles a Site that is in the cache.
type siteFunc func(context.Context, client.Client, *example.Site) (reconcile.Result, error)

// onSite is the operator "op", which watches only Sites.
func onSite(fn siteFunc) Operator {
	return operatorOf("op", func(mgr manager.Manager) error {
		c := mgr.GetClient()
		return builder.ControllerManagedBy(mgr).For(&example.Site{}).Complete(reconcile.AsReconciler(c, siteReconciler{c, fn}))
	})
}

type siteReconciler struct {
	client client.Client
	fn     siteFunc
}

func (r siteReconciler) Reconcile(ctx context.Context, site *example.Site) (reconcile.Result, error) {
	return r.fn(ctx, r.client, site)
}

func done(err error) (reconcile.Result, error) { return reconcile.Result{}, err }

func configMap(name string, pairs ...string) *corev1.ConfigMap {
	c := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Data: map[string]string{}}
	for pair := range slices.Chunk(pairs, 2) {
		c.Data[pair[0]] = pair[1]
	}
	return c
}

func write(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "scenario.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func load(t testing.TB, file string, ops ...Operator) *spec.Scenario {
	t.Helper()
	options := []spec.Option{spec.KeepManifests()}
	for _, op := range ops {
		options = append(options, spec.WithProcesses(processPrefix+op.Name))
	}
	s, err := spec.Load(file, options...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t *testing.T, s *spec.Scenario, ops ...Operator) model.VariantResult {
	t.Helper()
	result, err := Run(t, s, ops...)
	if err != nil {
		t.Fatal(err)
	}
	return result.Variants[0]
}

// play runs a scenario's text, less its first two lines.
func play(t *testing.T, text string, ops ...Operator) model.VariantResult {
	t.Helper()
	return run(t, load(t, write(t, head+text), ops...), ops...)
}

// breaks checks that exactly the given checks failed, and returns their messages.
func breaks(t *testing.T, got model.VariantResult, names ...string) string {
	t.Helper()
	var want []spec.Invariant
	for _, name := range names {
		want = append(want, spec.Invariant(checkPrefix+name))
	}
	var text strings.Builder
	for _, f := range got.Findings {
		for _, cause := range f.Causes {
			text.WriteString(cause.Message + "\n")
		}
		text.WriteString(f.Message + "\n")
	}
	slices.Sort(want)
	if broken := slices.Sorted(maps.Keys(got.Violated)); !slices.Equal(broken, want) || got.Incomplete != "" {
		t.Errorf("broke %v, want %v %s\n%s", broken, want, got.Incomplete, &text)
	}
	return text.String()
}

// tells checks that a text matches each pattern, in order.
func tells(t *testing.T, text string, patterns ...string) {
	t.Helper()
	rest := text
	for _, pattern := range patterns {
		at := regexp.MustCompile(pattern).FindStringIndex(rest)
		if at == nil {
			t.Errorf("no %q in its place in:\n%s", pattern, text)
			return
		}
		rest = rest[at[1]:]
	}
}

func number(t *testing.T, digits string) int {
	t.Helper()
	n, err := strconv.Atoi(digits)
	if err != nil {
		t.Fatal(err)
	}
	return n
}
