package spec_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/simrun/scenarios/spec"
)

const head = "apiVersion: simrun/v1\nkind: Scenario\n"

func TestReleasesAsEras(t *testing.T) {
	for text, want := range map[string]spec.Era{
		"1.31": "1.31", `"1.35"`: "1.35", "v1.34": "1.34", "1.34.3": "1.34", "V1.36.0": "1.36", "Latest": "1.37", "modern": "modern",
		"1.3": "", "1.30": "", "1.340": "", "1.38": "", "1": "", "2.34": "", "1.34.": "",
	} {
		s, err := spec.Parse("s.yaml", []byte(head+"era: "+text))
		if err == nil {
			s, err = spec.Parse("again.yaml", spec.Marshal(s))
		}
		if (err != nil) != (want == "") || (err == nil && s.Base.Era != want) {
			t.Errorf("%s: got %+v (%v), want %q", text, s, err, want)
		}
	}
	if eras := spec.Eras(); eras[len(eras)-1] != spec.Modern {
		t.Errorf("the eras end with %s", eras[len(eras)-1])
	}
	if diff := cmp.Diff(spec.Modern.Settings(), spec.Modern.Release().Settings()); diff != "" {
		t.Errorf("modern and its release differ (-modern +release):\n%s", diff)
	}
	for _, change := range spec.ReleaseHistory() {
		i := slices.Index(spec.Releases(), spec.Era(change.Date))
		before := spec.Variant{Era: spec.Releases()[i-1], Overrides: change.Sets}
		after := spec.Variant{Era: spec.Releases()[i], Overrides: change.Sets}
		if before.Settings() == before.Era.Settings() || after.Settings() != after.Era.Settings() {
			t.Errorf("%s is not new in %s", change.ID, change.Date)
		}
	}
}

const dump = head + `manifests:
  - {apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: aHVudGVyMg==}, stringData: {b: hunter2}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {colour: mauve}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {token: hunter2}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db, uid: u1, annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2!}}
    spec:
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}, annotations: {controller.kubernetes.io/pod-deletion-cost: "42"}}
        spec:
          nodeSelector: {disk: fast}
          containers: [{name: c, image: i, env: [{name: A, value: hunter2}, {name: B, value: hunter3}, {name: C, value: hunter2}]}]
    status: {replicas: 1}
  - {apiVersion: v1, kind: Pod, metadata: {name: db-0, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]}, spec: {containers: [{name: c, image: i}]}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: done}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}, status: {conditions: [{type: Complete, status: "True"}]}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: going}, spec: {selector: {matchLabels: {controller-uid: u2}}, template: {metadata: {labels: {controller-uid: u2}}, spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
  - {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly, namespace: ops}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: v2, livenessProbe: {tcpSocket: {port: 80}}}]}}}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: web-1, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, controller: true}]}
    spec: {replicas: 0, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: v1}]}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-1-x, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, controller: true}]}, spec: {nodeName: n7, containers: [{name: c, image: v1}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: etcd-n7, annotations: {kubernetes.io/config.mirror: x}}, spec: {nodeName: n7, containers: [{name: c, image: etcd}]}}
steps:
  - {at: 1s, set: statefulset.apps/db, spec: {replicas: 3}}
  - {at: 2s, delete: pod/db-2}
  - {at: 3s, delete: ds/agent}
  - {at: 4s, delete: job/going}
  - {at: 5s, delete: cj/ops/nightly}
  - {when: {event: api.updated, object: pdb/db}, pause: disruption-controller/pdb, for: 1s}
`

func TestReadingForTheRealEngine(t *testing.T) {
	s, err := spec.Parse("s.yaml", []byte(dump), spec.ForRealEngine())
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, o := range s.Objects {
		names = append(names, o.Ref().String())
	}
	want := []string{
		"secret/s", "configmap/c", "sts/db", "job/going", "ds/agent", "cronjob.batch/ops/nightly",
		"pdb/db", "deployment/web", "pod/etcd",
	}
	if diff := cmp.Diff(want, names); diff != "" {
		t.Errorf("objects (-want +got):\n%s", diff)
	}
	text, notes := string(spec.Marshal(s)), strings.Join(s.Notes, "\n")
	for _, secret := range []string{"hunter", "aHVudGVy", "u1", "u2"} {
		if strings.Contains(text, secret) {
			t.Errorf("%s is in:\n%s", secret, text)
		}
	}
	for _, kept := range []string{"mauve", "livenessProbe", `"42"`, "disk: fast}}", "disruption-controller/poddisruptionbudgets"} {
		if !strings.Contains(text, kept) {
			t.Errorf("%s is not in:\n%s", kept, text)
		}
	}
	if strings.Count(text, "redacted-2") != 2 || strings.Count(text, "redacted-3") != 1 {
		t.Errorf("equal values, and only those, should have equal stand-ins:\n%s", text)
	}
	if !strings.Contains(notes, "not built into Kubernetes: 1 Widget.") || strings.Contains(notes, "Skipped fields") || strings.Contains(notes, "model") {
		t.Errorf("notes:\n%s", notes)
	}

	again, err := spec.Parse("again.yaml", []byte(text), spec.ForRealEngine())
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(text, string(spec.Marshal(again))); diff != "" {
		t.Errorf("read again (-first +second):\n%s", diff)
	}
	web := again.Objects[len(want)-2].(spec.Deployment)
	if len(web.History) != 1 || web.History[0].Image != "v1" || !cmp.Equal(web.Placement, []string{"n7"}) {
		t.Errorf("the file lost what the dump said of the Deployment: %+v", web)
	}
}

func TestStepsOnKindsWithNoModel(t *testing.T) {
	for _, c := range []struct {
		step, want string
		options    []spec.Option
	}{
		{"delete: cj/nightly", "needs --engine real", nil},
		{"delete: pod/db-x", "unknown object", nil},
		{"delete: pod/web-0", "unknown object", nil},
		{"delete: sts/bd", `did you mean "sts/db"`, nil},
		{"set: sts/db, spec: {replicas: 3}", `unknown field "spec"`, nil},
		{"set: cj/nightly, suspend: true", `put "suspend" under spec`, []spec.Option{spec.ForRealEngine()}},
		{"set: sts/db, replicas: 3, spec: {}", `put "replicas" under spec`, []spec.Option{spec.ForRealEngine()}},
	} {
		const objects = "statefulSets: [db]\nobjects: [{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}}]\n"
		_, err := spec.Parse("s.yaml", []byte(head+objects+"steps: [{at: 1s, "+c.step+"}]"), c.options...)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.step, err, c.want)
		}
	}
}

func TestMarshalTakesAnOtherWithNoManifest(t *testing.T) {
	other := spec.Other{Kind: "widget.example.com", Name: "w"}
	text := string(spec.Marshal(&spec.Scenario{Objects: []spec.Object{other}, Steps: []spec.Step{
		{Action: spec.Create{Object: other}}, {Action: spec.Apply{Objects: []spec.Object{other}}},
	}}))
	if strings.Count(text, "widget.example.com") != 3 {
		t.Errorf("got:\n%s", text)
	}
}
