package format_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/spec"
)

const preamble = "apiVersion: simrun/v1\nkind: Scenario\n"

// sameMeaning leaves out what only says where a scenario came from.
var sameMeaning = cmp.Options{
	cmpopts.IgnoreFields(spec.Scenario{}, "File", "Notes", "Inputs", "DefaultNodes", "MainContainers"),
	cmpopts.IgnoreFields(spec.Step{}, "Line"),
	cmpopts.IgnoreFields(spec.Apply{}, "Path"),
	cmp.FilterPath(func(p cmp.Path) bool { return p.Last().Type() != reflect.TypeFor[labels.Selector]() }, cmpopts.EquateEmpty()),
	cmpopts.EquateComparable(spec.Override{}),
	cmp.Transformer("text", labels.Selector.String),
}

func parseBody(t testing.TB, body string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("story.yaml", []byte(preamble+body))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func wantSame[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, sameMeaning); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func overrideOf(key, value string) spec.Override {
	o, err := spec.ParseOverride(key, value)
	if err != nil {
		panic(err)
	}
	return o
}

func refTo(kind spec.Kind, name string) spec.Ref {
	return spec.Ref{Kind: kind, Namespace: spec.DefaultNamespace, Name: name}
}

func TestDefaults(t *testing.T) {
	base := spec.Variant{Name: "default", Era: spec.Modern, Checks: spec.Invariants()}
	workload := func(name string) spec.Workload {
		app := labels.Set{"app": name}
		return spec.Workload{Namespace: "default", Name: name, Replicas: 1, Selector: app.AsSelector(),
			Template: spec.Template{Labels: app, Image: "v1", Grace: 30 * time.Second}}
	}
	quarter := intstr.FromString("25%")
	wantSame(t, parseBody(t, "services: s\ndeployments: d\npods: p\nreplicationControllers: c"), &spec.Scenario{
		Name: "story", Seed: 1, Runs: 1, Duration: time.Minute, Base: base, Variants: []spec.Variant{base},
		Nodes: []spec.Node{{Name: "node-1", Sources: []spec.Source{"api"}, MaxPods: 110}},
		Objects: []spec.Object{
			spec.Service{Namespace: "default", Name: "s", Port: 80, Type: spec.LoadBalancer},
			spec.Deployment{Workload: workload("d"), Strategy: spec.RollingUpdate, MaxSurge: quarter, MaxUnavailable: quarter, RevisionHistoryLimit: 10},
			spec.Pod{Namespace: "default", Name: "p", Source: "api", Template: spec.Template{Image: "v1", Grace: 30 * time.Second}},
			spec.ReplicaSet{Workload: workload("c"), Kind: spec.KindReplicationController},
		},
	})
}

func TestVariantsFoldInTheTopLevel(t *testing.T) {
	s := parseBody(t, `
era: after-812
settings: {network: 5ms}
checks: converges
violates: [converges]
variants:
  - {name: same}
  - {name: other, era: modern, settings: {network: 1s}, checks: [user/Mine], violates: []}`)
	slow, converges := overrideOf("network", "5ms"), []spec.Invariant{spec.Converges}
	wantSame(t, s.Variants, []spec.Variant{
		{Name: "same", Era: "after-812", Overrides: []spec.Override{slow}, Checks: converges, Violates: converges},
		{Name: "other", Era: "modern", Overrides: []spec.Override{slow, overrideOf("network", "1s")}, Checks: []spec.Invariant{"user/Mine"}},
	})
	wantSame(t, s.Variants[1].Settings().Network, spec.Timing{Min: time.Second, Max: time.Second})
}

func TestDefaultDurationHasRoomForEveryStep(t *testing.T) {
	for steps, want := range map[string]time.Duration{
		"{at: 30s, restart: scheduler}":                                                                                         91 * time.Second,
		"[{at: 1s, outage: apiserver, for: 5m}, {at: 1m, fail: scheduler}]":                                                     361 * time.Second,
		"{at: 10s, when: pod.killed, after: 1h, outage: apiserver, for: 5m}":                                                    70*time.Second + 65*time.Minute,
		"[{when: pod.killed, outage: apiserver, for: 5m}, {when: {event: fault.ended, after: 1m}, outage: apiserver, for: 2m}]": 9 * time.Minute,
		"{at: 30d, outage: apiserver, for: 30d}":                                                                                720 * time.Hour,
		"[{at: 2m, create: pod/late}, {when: {event: pod.ready}, crash: pod/late}]":                                             3 * time.Minute,
	} {
		wantSame(t, parseBody(t, "steps: "+steps).Duration, want)
	}
}

func describeNodes(s *spec.Scenario) string {
	var parts []string
	for _, node := range s.Nodes {
		part := node.Name
		for _, source := range node.Sources {
			part += ":" + string(source)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestNodesAndTheirSources(t *testing.T) {
	for body, want := range map[string]string{
		"replicaSets: {name: a, replicas: 30}":                                                "node-1:api",
		"replicaSets: {name: a, replicas: 30}\npods: p":                                       "node-1:api node-2:api",
		"replicaSets: a\nsteps: {at: 1s, set: rs/a, replicas: 61}":                            "node-1:api node-2:api node-3:api",
		"pods: {name: p, node: big, source: http}\nreplicaSets: {name: a, replicas: 40}":      "big:api:http node-1:api",
		"nodes: {name: m, count: 2}\nsteps: {at: 1s, create: pod/p, node: m-2, source: file}": "m-1:api m-2:api:file",
		"nodes: {name: m, sources: [etcd, FILE, etcd]}":                                       "m:etcd:file",
		"steps: [{at: 1s, create: node/node-1}, {at: 2s, create: pod/p, node: node-1}]":       "node-2:api",
		"steps: [{at: 1s, delete: node/node-1}, {at: 2s, create: node/node-1}]":               "node-1:api",
		"nodes: []": "",
	} {
		wantSame(t, describeNodes(parseBody(t, body)), want)
	}
}

const everyKind = `
nodes: {name: n1, sources: [api, file]}
pods: [{name: web, namespace: shop}, {name: static, node: n1, source: file}]
replicaSets: r
deployments: d
services: s
`

func TestActions(t *testing.T) {
	r, d, web := refTo("rs", "r"), refTo("deployment", "d"), spec.Ref{Kind: "pod", Namespace: "shop", Name: "web"}
	for step, want := range map[string]spec.Action{
		"create: node/n2, cpu: 0.5":                   spec.Create{Object: spec.Node{Name: "n2", Sources: []spec.Source{"api"}, MaxPods: 110, Capacity: spec.Resources{MilliCPU: 500}}},
		"create: svc/x, namespace: a, type: nodeport": spec.Create{Object: spec.Service{Namespace: "a", Name: "x", Port: 80, Type: spec.NodePort}},
		"set: deploy/d, image: 1.10, maxSurge: '2', paused: Yes, memory: 1Ki": spec.Set{Target: spec.Selection{Ref: d}, Changes: []spec.Change{
			spec.SetImage("1.10"), spec.SetMaxSurge(intstr.FromInt32(2)), spec.SetPaused(true), spec.SetMemory(1024)}},
		"set: pod, of: rs/r, labels: {}":                       spec.Set{Target: spec.Selection{Ref: r, Count: 1}, Changes: []spec.Change{spec.SetLabels{}}},
		"delete: Pods/shop/web, force: true":                   spec.Delete{Target: spec.Selection{Ref: web}, Force: true, Cascade: spec.Background},
		"delete: replicaset.apps/default/r, cascade: orphan":   spec.Delete{Target: spec.Selection{Ref: r}, Cascade: spec.Orphan},
		"crash: pod, of: deployment/d, count: 2, pick: newest": spec.Crash{Pods: spec.Selection{Ref: d, Count: 2, Newest: true}},
		"rollback: deployment/d, revision: 3":                  spec.Rollback{Deployment: d, Revision: 3},
		"apply: {services: x}":                                 spec.Apply{Objects: []spec.Object{spec.Service{Namespace: "default", Name: "x", Port: 80, Type: spec.LoadBalancer}}},
		"expect: deployment/d, ready: 1, images: {2: 3}, revisions: {1: 0}, scaleWrites: [2, 1]": spec.Expect{Object: d, Wants: []spec.Want{
			spec.WantCount{Field: "ready", Count: 1}, spec.WantImage{Image: "2", Count: 3}, spec.WantRevision{Revision: 1}, spec.WantScaleWrites{{2, 1}}}},
		"RESTART: Kubelet/*":                                          spec.Disruption{Kind: "restart", Target: "kubelet/*", For: time.Second},
		"pause: controller-manager/Workers, for: 1m 5s":               spec.Disruption{Kind: "pause", Target: "controller-manager/workers", For: 65 * time.Second},
		"delay: scheduler/po, for: 0s":                                spec.Disruption{Kind: "delay", Target: "scheduler/pods"},
		"fail: scheduler, verb: Update, resource: pod, applied: true": spec.Fail{Process: "scheduler", Request: "update", Resource: "pods", Count: 1, Applied: true},
		"drop: controller-manager/pods":                               spec.Drop{Feed: "controller-manager/pods", Event: spec.Deleted, Count: 1},
		"stale: kubelet/n1/API, by: 2s, for: 3s":                      spec.Stale{Feed: "kubelet/n1/api", By: 2 * time.Second, For: 3 * time.Second},
		"corrupt: pod/static, for: 1s":                                spec.Corrupt{Pod: refTo("pod", "static"), For: time.Second},
	} {
		t.Run(step, func(t *testing.T) {
			wantSame(t, parseBody(t, everyKind+"steps: {at: 1s, "+step+"}").Steps[0].Action, want)
		})
	}
}

func TestTriggersAreSpeltAsEventsAre(t *testing.T) {
	for given, want := range map[string]spec.Pattern{
		"Pods/default/r-*": "pod/r-*", "po/shop/web": "pod/shop/web", "replicaset/*": "rs/*", "deploy/d": "deployment/d",
		"API": "kubelet/*/api", "kubelet/n1/File": "kubelet/n1/file", "Scheduler": "scheduler", "*/d": "*/d", "kubelet/*/gate": "kubelet/*/gate",
	} {
		s := parseBody(t, everyKind+"steps: {when: {event: Pod.Killed, actor: Kubelet/*, object: '"+given+"'}, after: 5ms, restart: scheduler}")
		wantSame(t, s.Steps[0].When, &spec.Trigger{Event: spec.PodKilled, Actor: "kubelet/*", Object: want, Nth: 1, After: 5 * time.Millisecond})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean, _ := scenarios.Read("broken-release")
	text := strings.NewReplacer("A release", "A relëase 🚀", "ready: 15, minReady: 8", "minReady: 8, ready: 15").Replace(string(clean))
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	encoded := func(e encoding.Encoding) string {
		data, err := e.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	want := parseBody(t, strings.TrimPrefix(text, preamble))
	for name, data := range map[string]string{
		"byte-order mark": "\ufeff" + text,
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE":        encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"bare UTF-16BE":   encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"UTF-32LE":        encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
		"markers":         "# note\n---\n" + text + "...\n---\n",
		"JSON":            string(asJSON),
		"JSON in ASCII":   strings.NewReplacer("🚀", `\ud83d\ude80`, "/", `\/`, `,"`, ",\n\t\"").Replace(string(asJSON)),
		"spellings":       strings.NewReplacer("runs: 20", `Runs: "20"`, "3m", "2m 60S", ": never", ": Never", "kind: S", "KIND: s").Replace(text),
		"merge keys":      "x-shop: &shop {name: shop, replicas: 1}\n" + strings.Replace(text, "name: shop", "<<: *shop", 1),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := spec.Parse("story.yaml", []byte(data))
			if err != nil || !spec.IsScenario([]byte(data)) {
				t.Fatalf("not read as a scenario: %v", err)
			}
			wantSame(t, got, want)
		})
	}
}

const agentManifest = `apiVersion: apps/v1
kind: Deployment
metadata: {name: agent}
spec:
  replicas: 2
  selector: {matchExpressions: [{key: app, operator: In, values: [agent, old]}]}
  template:
    metadata: {labels: {app: agent}}
    spec:
      nodeSelector: {disk: ssd}
      containers: [{name: c, image: "agent:1", env: [{name: K, value: hunter2}], ports: [{containerPort: 1, hostPort: 9}]}]
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: w}
spec: {size: 1, note: "yes"}
`

func folderWith(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestManifestsGetTheNodesTheyNeed(t *testing.T) {
	folder := folderWith(t, map[string]string{
		"agent.yaml": agentManifest,
		"story.yaml": preamble + "manifests: agent.yaml\nsteps: {at: 1s, apply: agent.yaml}",
	})
	for _, name := range []string{"story.yaml", "agent.yaml", "."} {
		s, err := spec.Load(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		if len(s.Objects) != 1 || len(s.Notes) == 0 || len(s.Nodes) != 3 || s.Nodes[2].Labels["disk"] != "ssd" {
			t.Errorf("%s gave %+v", name, s)
		}
		if text := checkRoundTrip(t, s); strings.Contains(text, "hunter2") || strings.Contains(text, "agent.yaml") {
			t.Errorf("the written file is not clean and self-contained:\n%s", text)
		}
	}
}

func TestAConfigMapThatHoldsAScenarioIsNoScenario(t *testing.T) {
	wrapped := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  story: |\n    apiVersion: simrun/v1\n    kind: Scenario\n"
	for _, text := range []string{wrapped, agentManifest, "replicaCount: 3\n", ""} {
		if spec.IsScenario([]byte(text)) {
			t.Errorf("IsScenario(%q) = true", text)
		}
	}
}

func TestOperatorsAndTheirKinds(t *testing.T) {
	options := []spec.Option{spec.KeepManifests(), spec.WithProcesses("operator/foo")}
	folder := folderWith(t, map[string]string{"agent.yaml": agentManifest, "story.yaml": preamble + `
manifests: agent.yaml
pods: p
steps:
  - {at: 1s, set: Widget.example.com/w, spec: {size: 2, note: null, tags: ["1", a]}}
  - {when: {event: api.updated, actor: operator/foo, object: widget.example.com/*}, delay: operator/foo/Widgets, for: 1s}
  - {at: 2s, pause: operator/*/workers, for: 1s}
  - {at: 2s, fail: operator/foo, resource: widgets}
  - {at: 3s, delete: deployment/made-by-the-operator}
  - {at: 4s, create: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}}
  - {at: 5s, delete: configmap/c}
  - {at: 6s, apply: agent.yaml}`})
	s, err := spec.Load(filepath.Join(folder, "story.yaml"), options...)
	if err != nil {
		t.Fatal(err)
	}
	widget := s.Objects[slices.IndexFunc(s.Objects, func(o spec.Object) bool { return o.Ref().Name == "w" })]
	wantSame[spec.Action](t, s.Steps[0].Action, spec.Set{Target: spec.Selection{Ref: widget.Ref()},
		Changes: []spec.Change{spec.SetFields(`{"spec":{"note":null,"size":2,"tags":["1","a"]}}`)}})
	wantSame[spec.Action](t, s.Steps[1].Action, spec.Disruption{Kind: "delay", Target: "operator/foo/widgets", For: time.Second})
	checkRoundTrip(t, s, options...)
}

func TestADumpIsAScenario(t *testing.T) {
	const path = "../manifest/testdata/manifests/dump.yaml"
	s, err := spec.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	sources := map[string][]spec.Source{}
	for _, node := range s.Nodes {
		sources[node.Name] = node.Sources
	}
	wantSame(t, sources, map[string][]spec.Source{"worker-1": {"api", "file"}, "worker-2": {"api"}, "control": {"api", "file"}})
	set, _ := new(manifest.Reader).ReadPaths(path)
	wantSame(t, s.Objects, set.Objects)
}
