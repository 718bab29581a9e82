package manifest

import (
	"example.com/simrun/scenarios/internal/sniff"

	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	kyaml "sigs.k8s.io/yaml"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

func manifestSample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata/manifests", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustReadManifests(t testing.TB, m *Reader, text string) Set {
	t.Helper()
	set, found := m.ReadBytes("in.yaml", []byte(text))
	if err := found.Err(); err != nil {
		t.Fatal(err)
	}
	return set
}

func manifestObjects(t testing.TB, text string) []spec.Object {
	t.Helper()
	return mustReadManifests(t, new(Reader), text).Objects
}

func wantSameManifests[T any](t *testing.T, got, want T) {
	t.Helper()
	selectors := cmp.Comparer(func(a, b labels.Selector) bool { return a.String() == b.String() })
	if diff := cmp.Diff(want, got, selectors); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func manifestAsJSON(t testing.TB, text string) string {
	t.Helper()
	data, err := kyaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// podManifest is a Pod whose spec is the given entries of a flow mapping.
func podManifest(spec string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {" + spec + "}\n"
}

// workloadManifest is a workload with a template, and the given lines in its spec.
func workloadManifest(apiVersion, kind string, lines ...string) string {
	return fmt.Sprintf(`apiVersion: %s
kind: %s
metadata: {name: w}
spec:
  template: {metadata: {labels: {app: w}}, spec: {containers: [{name: c, image: i}]}}
  %s
`, apiVersion, kind, strings.Join(lines, "\n  "))
}

const manifestSelector = "selector: {matchLabels: {app: w}}"

// longList is a size at which the reader takes a List item by item.
const longList = 64 << 10

func TestManifestsAsRendered(t *testing.T) {
	var m Reader
	got := mustReadManifests(t, &m, manifestSample(t, "app.yaml")).Objects
	web, quarter := labels.Set{"app": "web"}, intstr.FromString("25%")
	wantSameManifests(t, got, []spec.Object{
		spec.Deployment{
			Workload: spec.Workload{Namespace: "shop", Name: "web", Replicas: 3, Selector: web.AsSelector(), Template: spec.Template{
				Labels: web, Image: "shop/web:2", Requests: spec.Resources{MilliCPU: 250, Memory: 1 << 30}, NodeSelector: labels.Set{"pool": "general"},
				Grace: 5 * time.Second, ReadyDelay: 10 * time.Second, Config: got[0].(spec.Deployment).Template.Config,
				Details: &spec.Details{Containers: []spec.Container{{Name: "server", Readiness: &spec.Probe{
					InitialDelay: 10 * time.Second, Period: 10 * time.Second, Timeout: time.Second, SuccessThreshold: 1, FailureThreshold: 3,
				}}}},
			}},
			Strategy: spec.RollingUpdate, MaxSurge: quarter, MaxUnavailable: quarter, RevisionHistoryLimit: 10,
		},
		spec.Service{Namespace: "shop", Name: "web", Port: 443, Type: spec.LoadBalancer},
	})
	mustReadManifests(t, &m, manifestSample(t, "app.yaml")) // as by a later apply
	wantSameManifests(t, m.Notes(), []string{
		"Modelled 1 Deployment and 1 LoadBalancer Service.",
		"Skipped kinds with no model: 1 PrometheusRule and 1 Secret.",
		"Skipped fields: volumes.",
	})
}

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	dump := manifestSample(t, "dump.yaml")
	compact := manifestAsJSON(t, dump)
	var list struct{ Items []json.RawMessage }
	if err := json.Unmarshal([]byte(compact), &list); err != nil {
		t.Fatal(err)
	}
	items := make([]string, len(list.Items))
	for i, item := range list.Items {
		items[i] = string(item)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(dump, "\n", "\r\n"))
	padding := strings.Repeat("# long enough to be read item by item\n", longList/30)
	long := strings.Replace(dump, "items:\n", "items:\n"+padding, 1)
	head, tail, _ := strings.Cut(long, "\nkind: List")
	head, body, _ := strings.Cut(head, "items:")
	for name, text := range map[string]string{
		"PowerShell":      wide,
		"byte-order mark": "\ufeff" + dump,
		"directive":       "%YAML 1.2\n---\n" + dump + "...\n",
		"chart's banner":  "Pulled: charts/shop:1\nDigest: sha256:0\n---\n" + dump,
		"long List":       long,
		"indented List":   head + "items:" + strings.ReplaceAll(body, "\n", "\n  ") + "\nkind: List" + tail,
		"JSON List":       compact,
		"JSON array":      "[" + strings.Join(items, ",\n") + "]",
		"JSON lines":      strings.Join(items, "\n"),
		"JSON documents":  strings.Join(items, "\n---\n"),
		"twice":           dump + "---\n" + compact,
		"quoted number":   strings.Replace(dump, "replicas: 3", `replicas: "3"`, 1),
		"decimal point":   strings.NewReplacer("replicas: 3", "replicas: 3.0", "port: 8080", "port: 8080.0").Replace(dump),
		"letter case":     strings.NewReplacer("\n  kind: Deployment", "\n  kind: deployment", "type: RollingUpdate", "type: rollingupdate").Replace(dump),
		"single value":    strings.Replace(dump, "args: [--token=SECRET-argument]", "args: --token=SECRET-argument", 1),
	} {
		t.Run(name, func(t *testing.T) {
			got, want := mustReadManifests(t, new(Reader), text), mustReadManifests(t, new(Reader), dump)
			wantSameManifests(t, got.Nodes, want.Nodes)
			wantSameManifests(t, got.Objects, want.Objects)
			if !sniff.LooksLikeManifests([]byte(text)) {
				t.Error("taken for a scenario")
			}
		})
	}
}

func TestManifestListImpliesItsItemsType(t *testing.T) {
	const item = `{"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": 1.10}]}}`
	for _, text := range []string{
		`{"items": [` + item + `], "kind": "PodList", "apiVersion": "v1"}`,
		"apiVersion: v1\nkind: PodList\nitems:\n- " + item,
	} {
		wantSameManifests(t, manifestObjects(t, text)[0].(spec.Pod).Template.Image, "1.10")
	}
}

func TestManifestOldVersionsHaveTheirOwnDefaults(t *testing.T) {
	for _, c := range []struct {
		version, line, step string
		history             int
	}{
		{"extensions/v1beta1", "rollbackTo: {revision: 1}", "1", math.MaxInt32},
		{"apps/v1beta1", "", "25%", 2},
		{"apps/v1beta2", manifestSelector, "25%", 10},
	} {
		d := manifestObjects(t, workloadManifest(c.version, "Deployment", c.line))[0].(spec.Deployment)
		wantSameManifests(t,
			fmt.Sprint(d.Replicas, d.Selector, &d.MaxSurge, &d.MaxUnavailable, d.RevisionHistoryLimit),
			fmt.Sprintf("1 app=w %s %[1]s %d", c.step, c.history))
	}
	for text, want := range map[string]string{
		workloadManifest("v1", "ReplicationController", "replicas: 0"):                                                     "rc/w 0 app=w",
		workloadManifest("extensions/v1beta1", "ReplicaSet"):                                                               "rs/w 1 app=w",
		workloadManifest("apps/v1", "ReplicaSet", "selector: {matchExpressions: [{key: app, operator: In, values: [w]}]}"): "rs/w 1 app in (w)",
	} {
		rs := manifestObjects(t, text)[0].(spec.ReplicaSet)
		wantSameManifests(t, fmt.Sprint(rs.Ref(), rs.Replicas, rs.Selector), want)
	}
}

func TestManifestEffectiveRequests(t *testing.T) {
	container := func(cpu, more string) string {
		return "{name: c, image: i, resources: {requests: {cpu: " + cpu + "}}, " + more + "}"
	}
	app, sidecar := "containers: ["+container("100m", "")+", "+container("200m", "")+"], ", container("50m", "restartPolicy: Always")
	for text, want := range map[string]int64{
		app: 300,
		app + "initContainers: [" + container("250m", "") + "]":                                300,
		app + "initContainers: [" + container("1", "") + "]":                                   1000,
		app + "initContainers: [" + sidecar + "]":                                              350,
		app + "initContainers: [" + sidecar + ", " + container("1", "") + "]":                  1050,
		app + "initContainers: [" + container("1", "") + ", " + sidecar + "]":                  1000,
		app + "overhead: {cpu: 10m}":                                                           310,
		app + "resources: {requests: {cpu: 2}}":                                                2000,
		"containers: [{name: c, image: i, resources: {limits: {cpu: 2}}}]":                     2000,
		"containers: [{name: c, image: i, resources: {limits: {cpu: 2}, requests: {cpu: 0}}}]": 0,
	} {
		if got := manifestObjects(t, podManifest(text))[0].(spec.Pod).Template.Requests.MilliCPU; got != want {
			t.Errorf("%s: got %dm, want %dm", text, got, want)
		}
	}
}

func TestManifestPortsAndProbes(t *testing.T) {
	const containers = `containers: [
  {name: a, image: i, ports: [{containerPort: 90}], readinessProbe: {initialDelaySeconds: 4}, livenessProbe: {initialDelaySeconds: 60}},
  {name: b, image: i, ports: [{containerPort: 80, hostPort: 80}], startupProbe: {initialDelaySeconds: 7}}]`
	for text, want := range map[string]string{containers: "[80] 7s", containers + ", hostNetwork: yes": "[80 90] 7s"} {
		template := manifestObjects(t, podManifest(text))[0].(spec.Pod).Template
		wantSameManifests(t, fmt.Sprint(template.HostPorts, template.ReadyDelay), want)
	}
}

// A step that sets the image must give the same template as a manifest with that image.
func TestManifestConfigCoversWhatTemplateDoesNot(t *testing.T) {
	app := manifestSample(t, "app.yaml")
	config := func(text string) string { return manifestObjects(t, text)[0].(spec.Deployment).Template.Config }
	for _, c := range []struct {
		from, to string
		differs  bool
	}{
		{"shop/web:2", "shop/web:latest", false},
		{"cpu: 0.25", "cpu: 1", false},
		{"Seconds: 5", "Seconds: 6", false},
		{"pool: general", "pool: other", false},
		{"containerPort: 8080", "{containerPort: 8080, hostPort: 80}", false},
		{"1024Mi", "1073741824", false},
		{"SECRET-annotation", "other", false},
		{"SECRET-env", "other", true},
		{"SECRET-checksum", "other", true},
		{"SECRET-argument", "other", true},
		{"1024Mi", "2Gi", true},
		{"name: server", "name: server\n          imagePullPolicy: Always", true},
	} {
		if differs := config(strings.Replace(app, c.from, c.to, 1)) != config(app); differs != c.differs {
			t.Errorf("%q to %q: differs is %v", c.from, c.to, differs)
		}
	}
}

func TestManifestFolder(t *testing.T) {
	var m Reader
	set, found := m.ReadPaths("testdata/manifests/folder", "testdata/manifests/folder/base/api.yml")
	if err := found.Err(); err != nil {
		t.Fatal(err)
	}
	wantSameManifests(t, set.Objects[0].(spec.Deployment).Replicas, 1)
	wantSameManifests(t, m.Notes(), []string{
		"Modelled 1 Deployment and 1 other Service.",
		"Skipped files that hold no whole object: Chart.yaml, alerts.yaml, kustomization.yaml, scale.yaml, scenario.yaml and values.yaml.",
		string(kubeyaml.AssumedUnbuilt),
	})
}

func TestManifestsAreKeptOnRequest(t *testing.T) {
	set := mustReadManifests(t, &Reader{Keep: true}, manifestSample(t, "app.yaml"))
	var refs []string
	for _, object := range set.Objects {
		refs = append(refs, object.Ref().String())
	}
	wantSameManifests(t, refs, []string{
		"secret/shop/shop", "prometheusrule.monitoring.coreos.com/shop/shop", "deployment/shop/web", "service/shop/web",
	})
	documents := strings.Split(manifestSample(t, "app.yaml"), "---\n")[2:]
	for i, object := range set.Objects {
		again, err := FromManifest([]byte(manifestAsJSON(t, documents[i])))
		if err != nil {
			t.Fatal(err)
		}
		wantSameManifests(t, object, again)
	}
}

func TestFromManifest(t *testing.T) {
	for text, want := range map[string]string{
		podManifest("containers: [{name: c, image: i}]") + "status: {phase: Failed}": "spec.Pod {pod default p}",
		"{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: s}}":   "spec.Other {service.serving.knative.dev  s}",
		workloadManifest("apps/v1", "Deployment", "replicas: -1", manifestSelector):  "spec.replicas: replicas must be from 0 to 300000, not -1",
		"{kind: Pod}": "apiVersion: this object has no apiVersion",
	} {
		object, err := FromManifest([]byte(manifestAsJSON(t, text)))
		got := fmt.Sprint(err)
		if err == nil {
			ref := object.Ref()
			got = fmt.Sprintf("%T {%s %s %s}", object, ref.Kind, ref.Namespace, ref.Name)
		}
		wantSameManifests(t, got, want)
	}
}

func TestManifestInPlace(t *testing.T) {
	file := yamlfile.Decode("story.yaml", []byte("steps:\n  - apply:\n      apiVersion: v1\n      kind: Service\n      metadata:\n        name: Web\n"))
	roots, _ := file.ParseYAML()
	_, found := new(Reader).ReadNode(file, roots[0].Content[1].Content[0].Content[1])
	wantSameManifests(t, found.Error(), `story.yaml:6:15: "Web" is not a valid name: use lower-case letters, digits, dots and -
    6 |         name: Web
      |               ^`)
}

func TestScenariosDoNotLookLikeManifests(t *testing.T) {
	for _, text := range []string{
		"",
		"name: x\n# apiVersion: v1\n",
		"apiVersion: simrun/v1\n",
		"apiVersion: v1\nkind: Scenario\n",
		"steps:\n- apply: {apiVersion: v1, kind: Pod}\n",
		`{"steps": [{"apply": {"apiVersion": "v1", "kind": "Pod"}}]}`,
	} {
		if sniff.LooksLikeManifests([]byte(text)) {
			t.Errorf("taken for manifests: %q", text)
		}
	}
}

// Saved scenarios hold these hashes. The values are those of the first release.
func TestConfigHashesDoNotChange(t *testing.T) {
	wantSameManifests(t, manifestObjects(t, manifestSample(t, "app.yaml"))[0].(spec.Deployment).Template.Config, "2e7bbed994")
	wantSameManifests(t, manifestObjects(t, manifestSample(t, "defaults.yaml"))[0].(spec.Pod).Template.Config, "1fae251b6e")
}

func TestFromManifestTakesWhatAServerMayHold(t *testing.T) {
	object, err := FromManifest([]byte(`{"apiVersion": "v1", "kind": "Pod", "Spec": 1,
		"metadata": {"name": "p", "annotations": {"` + strings.Repeat("k", 2000) + "\": \"\x7f\"" + `}},
		"spec": {"terminationGracePeriodSeconds": 2000000, "containers": [
			{"name": "c", "image": "a\/b", "imag": "c", "env": [{"name": "a", "newer": 1}], "resources": {"requests": {"cpu": 0.5}}}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	template := object.(spec.Pod).Template
	wantSameManifests(t, fmt.Sprint(template.Image, " ", template.Requests.MilliCPU, " ", template.Grace.Seconds()), "a/b 500 2e+06")
}
