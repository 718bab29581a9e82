package manifest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/internal/spec"
)

func templateOf(t *testing.T, podSpec string) spec.Template {
	t.Helper()
	return manifestObjects(t, podManifest(podSpec))[0].(spec.Pod).Template
}

const lone = "containers: [{name: c, image: i}]"

func TestAPlainPodHasNoDetails(t *testing.T) {
	for _, more := range []string{
		"", "restartPolicy: Always, tolerations: [], affinity: {nodeAffinity: {}}, nodeName: n", "priorityClassName: high",
		"topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: ScheduleAnyway}]",
	} {
		wantSameManifests(t, templateOf(t, lone+", "+more).Details, nil)
	}
}

func TestManifestContainers(t *testing.T) {
	template := templateOf(t, `priorityClassName: system-node-critical,
  initContainers: [{name: setup, image: s}, {name: proxy, image: p, restartPolicy: Always, startupProbe: {exec: {command: [x]}, failureThreshold: 30}}],
  containers: [{name: app, image: a, resources: {requests: {cpu: 1}}}, {name: app, image: b, resources: {limits: {cpu: 2}}}]`)
	startup := spec.DefaultProbe
	startup.FailureThreshold, startup.Exec = 30, true
	template, _ = template.With(spec.SetImage("new"))
	wantSameManifests(t, template.AllContainers(), []spec.Container{
		{Name: "setup", Role: spec.InitContainer, Image: "s"},
		{Name: "proxy", Role: spec.SidecarContainer, Image: "p", Startup: &startup},
		{Name: "app", Image: "new", Requests: spec.Resources{MilliCPU: 1000}},
		{Name: "app-3", Image: "b", Requests: spec.Resources{MilliCPU: 2000}},
	})
	wantSameManifests(t, template.Priority(), 2_000_001_000)
}

func TestManifestPreStop(t *testing.T) {
	for handler, want := range map[string]time.Duration{
		"sleep: {seconds: 7}":                                             7 * time.Second,
		"exec: {command: [/bin/sleep, 15]}":                               15 * time.Second,
		"exec: {command: [sh, -c, 'sleep 1m && nginx -s quit; sleep 2']}": 62 * time.Second,
		"exec: {command: [sh, -c, 'sleep $WAIT; nosleep 5']}":             0,
		"httpGet: {port: 80}":                                             0,
	} {
		template := templateOf(t, "containers: [{name: c, image: i, lifecycle: {preStop: {"+handler+"}}}]")
		wantSameManifests(t, template.AllContainers()[0].PreStop, &spec.Hook{Sleep: want})
	}
}

func TestManifestQOS(t *testing.T) {
	const limited = "{name: c, image: i, resources: {limits: {cpu: 1, memory: 1Gi}}}"
	for text, want := range map[string]corev1.PodQOSClass{
		lone:                            corev1.PodQOSBestEffort,
		lone + ", overhead: {cpu: 1}":   corev1.PodQOSBestEffort,
		"containers: [" + limited + "]": corev1.PodQOSGuaranteed,
		lone + ", resources: {limits: {cpu: 1, memory: 1Gi}}":                                  corev1.PodQOSGuaranteed,
		"containers: [" + limited + "], initContainers: [{name: i, image: i}]":                 corev1.PodQOSBurstable,
		"containers: [{name: c, image: i, resources: {limits: {cpu: 1}, requests: {cpu: 0}}}]": corev1.PodQOSBurstable,
	} {
		if got := templateOf(t, text).QOS(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestManifestMistakesInDetailsAndWorkloads(t *testing.T) {
	job := func(line string) string {
		return strings.Replace(workloadManifest("batch/v1", "Job", line), "spec: {containers", "spec: {restartPolicy: Never, containers", 1)
	}
	const budget = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: b}\nspec: "
	for text, want := range map[string]string{
		podManifest(lone + ", restartPolicy: Sometimes"):                                                                    `unknown restartPolicy "Sometimes"`,
		podManifest(lone + ", tolerations: [{key: k, operator: Exists, value: v}]"):                                         "has no value",
		podManifest(lone + ", affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{}]}}"):             "needs a topologyKey",
		podManifest(lone + ", affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}"):              "needs nodeSelectorTerms",
		podManifest(lone + ", livenessProbe: {}"):                                                                           "does not belong here",
		podManifest("containers: [{name: c, image: i, livenessProbe: {periodSeconds: -1}}]"):                                "periodSeconds cannot be negative",
		"{apiVersion: v1, kind: Node, metadata: {name: n}, spec: {taints: [{key: k}]}}":                                     "a taint's effect is",
		strings.Replace(job(manifestSelector), "batch/v1\nkind: Job", "apps/v1\nkind: DaemonSet", 1):                        "must have the restartPolicy Always",
		workloadManifest("apps/v1", "StatefulSet"):                                                                          "needs a spec.selector",
		workloadManifest("apps/v1", "StatefulSet", manifestSelector, "updateStrategy: {type: OnDelete, rollingUpdate: {}}"): "cannot go with",
		workloadManifest("apps/v1", "DaemonSet", manifestSelector, "updateStrategy: {rollingUpdate: {maxSurge: 1}}"):        "exactly one",
		workloadManifest("apps/v1", "DaemonSet", manifestSelector, "replicas: 2"):                                           "does not belong here",
		workloadManifest("batch/v1", "Job"):                                                                                 "OnFailure or Never",
		job("podFailurePolicy: {rules: [{action: FailJob}]}"):                                                               "either onExitCodes or onPodConditions",
		job("podFailurePolicy: {}\n  podReplacementPolicy: TerminatingOrFailed"):                                            "needs the podReplacementPolicy Failed",
		budget + "{minAvailable: 1, maxUnavailable: 1}":                                                                     "not both",
		budget + "{minAvailable: 150%}":                                                                                     "more than 100%",
		strings.Replace(workloadManifest("apps/v1", "Deployment", manifestSelector), "{name: w}",
			`{name: w, annotations: {simrun/folded: '{"history": [{"Details": {"Containers": []}}]}'}}`, 1): "is damaged",
	} {
		if got := manifestError(text); !strings.Contains(got, want) || strings.Count(got, "in.yaml:") != 1 {
			t.Errorf("%s\ngot %s\nwant only %s", text, got, want)
		}
	}
}

func TestABudgetWithNoSelectorCoversNoPod(t *testing.T) {
	for text, want := range map[string]bool{"v1, spec: {}": false, "v1, spec: {selector: {}}": true, "v1beta1, spec: {selector: {}}": false} {
		b := manifestObjects(t, fmt.Sprintf("{kind: PodDisruptionBudget, metadata: {name: b}, apiVersion: policy/%s}", text))[0].(spec.PodDisruptionBudget)
		wantSameManifests(t, b.Selector.Matches(labels.Set{"app": "a"}), want)
	}
}

func TestEachWorkloadOfADumpHasItsPods(t *testing.T) {
	for _, m := range []*Reader{{}, {Keep: true, Real: true}} {
		set := mustReadManifests(t, m, manifestSample(t, "workloads.yaml"))
		wantSameManifests(t, placesOf(set.Objects), []string{"sts/db [b a]", "ds/agent []", "job/migrate []"})
		wantSameManifests(t, set.Objects[2].(spec.Job).Template.Labels, nil)
		wantSameManifests(t, set.Nodes[0].Taints, []corev1.Taint{{Key: "dedicated", Value: "db", Effect: corev1.TaintEffectNoSchedule}})
		wantSameManifests(t, set.Nodes[0].Unschedulable, true)
	}
}

func TestTheNotesNameWhatCouldChangeAnAnswer(t *testing.T) {
	const unplayed = "The answer may depend on what neither engine plays: HorizontalPodAutoscaler db and Prometheus monitoring/main."
	var model Reader
	mustReadManifests(t, &model, manifestSample(t, "workloads.yaml"))
	wantSameManifests(t, model.Notes(), []string{
		"Modelled 1 DaemonSet, 1 Job, 1 Node, 1 PodDisruptionBudget and 1 StatefulSet.",
		"Folded 5 Pods into their owners.",
		"Skipped kinds with no model: 1 ControllerRevision, 1 CronJob, 1 HorizontalPodAutoscaler and 1 Prometheus.",
		"The answer may depend on what only --engine real plays: CronJob nightly, persistent volumes and preemption by priority.",
		unplayed,
		"Skipped 1 finished or terminating object.",
		string(assumedUnwell), string(assumedAfresh),
	})
	whole := Reader{Keep: true, Real: true}
	mustReadManifests(t, &whole, manifestSample(t, "workloads.yaml"))
	notes := strings.Join(whole.Notes(), "\n")
	if !strings.Contains(notes, unplayed) || strings.Contains(notes, "--engine real") || !strings.Contains(notes, "Folded 5 Pods and 1 ControllerRevision") {
		t.Errorf("for the real engine:\n%s", notes)
	}
}

func TestFullNotesNameEachObject(t *testing.T) {
	var m Reader
	m.NoteInFull()
	text := manifestSample(t, "workloads.yaml") + "---\n" + manifestSample(t, "app.yaml")
	for i := range 60 {
		text += fmt.Sprintf("\n---\n{apiVersion: batch/v1, kind: CronJob, metadata: {name: z%02d}}", i)
	}
	mustReadManifests(t, &m, text)
	notes := strings.Join(m.Notes(), "\n")
	for _, want := range []string{
		"CronJob z59, ", "Skipped Secret: secret/shop/shop.", "Skipped volumes in deployment/shop/web.", "Only --engine real plays persistent volumes in sts/db.",
	} {
		if !strings.Contains(notes, want) {
			t.Errorf("%q is not in:\n%s", want, notes)
		}
	}
}
