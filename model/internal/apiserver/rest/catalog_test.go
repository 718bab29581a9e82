package rest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/apiserver/rest/resttest"

	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"example.com/simrun/scenarios/spec"
)

func catalogOf(t *testing.T, content string) (*rest.Catalog, error) {
	t.Helper()
	dir := t.TempDir()
	ok(t, os.WriteFile(filepath.Join(dir, "crd.yaml"), []byte(content), 0o600))
	return rest.NewCatalog([]string{dir})
}

func widgetCRD(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(testCRDs + "/widgets.yaml")
	ok(t, err)
	return string(data)
}

func TestCRDFilesAsPeopleSaveThem(t *testing.T) {
	crd := widgetCRD(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crd)
	ok(t, err)
	for name, content := range map[string]string{
		"marked, with CRLF": "\ufeff" + strings.ReplaceAll(crd, "\n", "\r\n"),
		"UTF-16":            utf16,
		"among others":      "---\n# nothing\n---\nresources: [a.yaml]\n---\n" + crd + "---\n",
		"in a List":         "kind: List\nitems:\n-\n  " + strings.ReplaceAll(crd, "\n", "\n  "),
	} {
		t.Run(name, func(t *testing.T) {
			catalog, err := catalogOf(t, content)
			ok(t, err)
			kind, _ := catalog.Kind(widgetKind)
			equal(t, "kind", kind, rest.Kind{
				Kind: widgetKind, GVK: schema.GroupVersionKind{Group: "test.example.com", Version: "v1", Kind: "Widget"},
				Resource: "widgets", Namespaced: true, Custom: true,
			})
		})
	}
}

func TestBadCRDFilesNameTheCause(t *testing.T) {
	crd := widgetCRD(t)
	for want, content := range map[string]string{
		"holds no CustomResourceDefinition": "kind: ConfigMap",
		"crd.yaml":                          "a: [",
		"apiextensions.k8s.io/v1beta1":      strings.Replace(crd, "k8s.io/v1", "k8s.io/v1beta1", 1),
		"not structural":                    strings.Replace(crd, "{type: integer}", "{}", 1),
		"spec.names.plural":                 strings.Replace(crd, ", plural: widgets", "", 1),
	} {
		if _, err := catalogOf(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAKindWithOnlyAGoTypeIsServed(t *testing.T) {
	type Gizmo struct{ corev1.Pod }
	scheme, version := runtime.NewScheme(), schema.GroupVersion{Group: "example.com", Version: "v1"}
	scheme.AddKnownTypes(version, &Gizmo{})
	scheme.AddKnownTypeWithName(version.WithKind("GizmoList"), &corev1.PodList{})
	catalog, err := rest.NewCatalog(nil, scheme)
	ok(t, err)
	f := fixtureFor(catalog)
	const gizmo = `{"apiVersion":"example.com/v1","kind":"Gizmo","metadata":{"name":"g"},"spec":{"any":[1]},"status":{"x":1}}`
	response := f.Serve(tester, f.request("PATCH", "/apis/example.com/v1/namespaces/default/gizmos/g?fieldManager=m", "application/apply-patch+yaml", gizmo))
	ok(t, response.Err)
	doc := resttest.Parse(response.Body)
	equal(t, "spec and status", []any{lookUp(doc, "spec.any"), doc.Object["status"]}, []any{[]any{int64(1)}, nil})
}

func TestKindsThatNothingActsOnAreInert(t *testing.T) {
	catalog := newFixture(t).Catalog()
	for kind, want := range map[spec.Kind]bool{"cronjob.batch": true, "job.batch": false, spec.KindStatefulSet: false, "configmap": false, spec.KindDeployment: false, widgetKind: false} {
		described, served := catalog.Kind(kind)
		equal(t, string(kind), []bool{served, described.Inert}, []bool{true, want})
	}
}
