package rest_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest/resttest"
	"example.com/simrun/scenarios/spec"
)

// detailed has every detail that a short list can give.
const detailed = `cpu: 2, memory: 1Gi, qosClass: Guaranteed, containerName: app, preStop: 5s, priorityClassName: system-node-critical,
  readinessProbe: {periodSeconds: 5, initialDelaySeconds: 3}, livenessProbe: {exec: true}, startupProbe: {failureThreshold: 9},
  initContainers: [{name: setup, image: a, cpu: 1, memory: 1Mi}, {name: proxy, image: b, cpu: 100m, memory: 1Mi, sidecar: true}],
  extraContainers: [{name: log, image: c, cpu: 200m, memory: 1Mi}], tolerations: ["k=v:NoExecute"], readinessGates: [example.com/gate],
  affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {a: b}}}]}},
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone}]`

func firstOf(t testing.TB, list string) spec.Object {
	t.Helper()
	s, err := spec.Parse("test", []byte("{apiVersion: simrun/v1, kind: Scenario, nodes: [{name: node}], "+list+"}"))
	ok(t, err)
	return s.Objects[0]
}

// The real engine's store must hold what the models' would, or the truth would differ between them.
func TestDeclaredObjectsAreStoredAlikeOnBothEngines(t *testing.T) {
	for _, list := range []string{
		"pods: [{name: a, restartPolicy: Never, activeDeadline: 9s, hostNetwork: true, " + detailed + "}]",
		"deployments: [{name: a, progressDeadlineSeconds: 9, nodeName: node, " + detailed + "}]",
		"statefulSets: [{name: a, replicas: 3, partition: 1, maxUnavailable: 2, podManagementPolicy: Parallel, ordinals: {start: 2}}]",
		"statefulSets: [{name: a, updateStrategy: OnDelete, minReadySeconds: 3}]",
		"statefulSets: [{name: a, bareStrategy: true}]",
		"daemonSets: [{name: a, maxSurge: 1, maxUnavailable: 0, cpu: 1}]",
		"jobs: [{name: a, completions: 4, parallelism: 2, completionMode: Indexed, podReplacementPolicy: Failed, activeDeadlineSeconds: 9, suspend: true}]",
		"budgets: [{name: a, selector: {a: b}, maxUnavailable: 10%, unhealthyPodEvictionPolicy: AlwaysAllow}]",
		"services: [{name: a, selector: {a: b}, publishNotReadyAddresses: true}]",
	} {
		f, declared := newRealFixture(false), firstOf(t, list)
		want, stored := f.store.Build(declared), got(f.Build(declared))(t)
		equal(t, list, essence(stored), essence(want))
	}
}

// essence is an object's spec as text, with its template's hash but no manifest.
func essence(object api.Object) string {
	bare := object.Clone()
	*bare.Metadata() = api.Meta{}
	if pod := api.As[*api.Pod](bare); pod != nil {
		pod.Status = api.PodStatus{}
	}
	var tree any
	text, _ := json.Marshal(bare)
	_ = json.Unmarshal(text, &tree)
	text, _ = json.MarshalIndent(tree, "", " ")
	return regexp.MustCompile(`"Original": [^\n]*`).ReplaceAllString(string(text), "")
}

// A client that writes back what it read, with an annotation, leaves the status as the models wrote it.
func TestStatusesSurviveAClientsWrite(t *testing.T) {
	replicas := api.ReplicaStatus{Replicas: 4, Ready: 3, Available: 2, ObservedGeneration: 1}
	for list, status := range map[string]any{
		"statefulSets: [{name: a}]": api.StatefulSetStatus{ReplicaStatus: replicas, Current: 1, Updated: 2, CurrentRevision: "a-1", UpdateRevision: "a-2"},
		"daemonSets: [{name: a}]":   api.DaemonSetStatus{Desired: 6, Misscheduled: 1, Current: 5, Ready: 4, Available: 3, Updated: 2, ObservedGeneration: 1},
		"replicaSets: [{name: a}]":  api.ReplicaStatus{Replicas: 1, Terminating: 2, Failing: true},
		"deployments: [{name: a}]": api.DeploymentStatus{
			ReplicaStatus: replicas, Unavailable: 2, Progress: api.Progress{Reason: api.ProgressDeadlineExceeded, Updated: time.Millisecond},
		},
		"jobs: [{name: a, completions: 9, completionMode: Indexed}]": api.JobStatus{
			Active: 1, Ready: 1, Terminating: 2, Succeeded: 6, Failed: 3, UncountedFailed: []api.UID{5}, CompletedIndexes: []int{0, 1, 3, 4, 5, 8},
			Started: new(time.Millisecond), Conditions: api.JobFailureTarget | api.JobFailed, Reason: "BackoffLimitExceeded",
		},
		"budgets: [{name: a, selector: {a: b}, minAvailable: 1}]": api.BudgetStatus{
			BudgetCounts: api.BudgetCounts{ObservedGeneration: 1, CurrentHealthy: 2, DesiredHealthy: 1, ExpectedPods: 3},
			SyncFailed:   true, Disrupted: []api.DisruptedPod{{Name: "a", At: time.Millisecond}, {Name: "b"}},
		},
	} {
		f := newFixture(t)
		object := f.store.Build(firstOf(t, list))
		statusOf(object).Set(reflect.ValueOf(status))
		equal(t, list, statusOf(annotated(t, f, object)).Interface(), status)
	}
}

func statusOf(object api.Object) reflect.Value {
	return reflect.ValueOf(object).Elem().FieldByName("Status")
}

// annotated seeds an object, and returns it as a client's update leaves it.
func annotated(t *testing.T, f *fixture, object api.Object) api.Object {
	t.Helper()
	f.store.Seed(object)
	doc := resttest.Parse(f.JSON(object))
	doc.SetAnnotations(map[string]string{"note": "x"})
	ok(t, f.client(t).Update(t.Context(), doc))
	equal(t, "writes", len(f.Changes), 1)
	return f.store.Get(object.Metadata().Key)
}

func TestAnyPodStatusSurvivesAClientsWrite(t *testing.T) {
	declared := firstOf(t, "pods: [{name: a, "+detailed+"}]")
	statuses := rapid.Custom(func(t *rapid.T) api.PodStatus {
		status := api.PodStatus{
			Phase: api.Phase(rapid.IntRange(0, 3).Draw(t, "phase")), Acknowledged: true, Observed: 2, StartTime: time.Millisecond,
			Conditions: api.Conditions(rapid.IntRange(0, int(api.ResizeInfeasible+api.ResizeDeferred-1)).Draw(t, "conditions")).With(api.ReadyToStart, rapid.Bool().Draw(t, "sandbox")),
			Reason:     rapid.SampledFrom([]api.PodReason{"", api.ReasonPreempting}).Draw(t, "reason"),
			Allocated:  rapid.SampledFrom([]*spec.Resources{nil, {MilliCPU: 900, Memory: 1 << 29}}).Draw(t, "allocated"),
		}
		for i := range 4 {
			c := api.ContainerStatus{State: api.ContainerState(rapid.IntRange(0, 2).Draw(t, "state")), Ready: rapid.Bool().Draw(t, "ready"), Restarts: int32(i + 1)}
			if c.State == api.ContainerTerminated || rapid.Bool().Draw(t, "exited") {
				c.Exited, c.ExitCode, c.FinishedAt = true, int32(i), time.Millisecond
			}
			status.SetContainer(i, c)
		}
		return status
	})
	for seed := range 30 {
		f := newFixture(t)
		pod := api.As[*api.Pod](f.store.Build(declared))
		pod.Status, pod.Target = statuses.Example(seed), "node"
		after := api.As[*api.Pod](annotated(t, f, pod))
		equal(t, fmt.Sprint("seed ", seed), []any{after.Status, after.Target, after.Template.Hash}, []any{pod.Status, pod.Target, pod.Template.Hash})
	}
}

func TestWhatOnlyComponentsMakeIsServed(t *testing.T) {
	f := newFixture(t)
	key := func(kind spec.Kind) *api.Key {
		return f.store.Key(spec.Ref{Kind: kind, Namespace: "default", Name: "a"})
	}
	endpoints := []api.Endpoint{{Pod: key(spec.KindPod), UID: 7, Serving: true, Terminating: true}}
	slice := annotated(t, f, &api.EndpointSlice{
		Meta: api.Meta{Key: key(api.KindEndpointSlice), Labels: map[string]string{"kubernetes.io/service-name": "a"}}, Endpoints: endpoints,
	}).(*api.EndpointSlice)
	equal(t, "slice", slices.Equal(slice.Endpoints, endpoints) && slice.Service == key(spec.KindService), true)

	revision := &api.ControllerRevision{Meta: api.Meta{Key: key(spec.KindControllerRevision)}, Template: api.NewTemplate(spec.Template{Image: "v7"}, nil), Revision: 2}
	served := read[appsv1.ControllerRevision](f, revision)
	var restored appsv1.StatefulSet
	ok(t, json.Unmarshal(served.Data.Raw, &restored))
	equal(t, "revision", []any{served.Revision, restored.Spec.Template.Spec.Containers[0].Image}, []any{int64(2), "v7"})
}

func TestAJobsSelectorFindsItsPods(t *testing.T) {
	f := newFixture(t)
	job := &batchv1.Job{ObjectMeta: named("a")}
	job.Spec.Template.Spec = twoContainers("").Spec
	job.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	c := f.client(t)
	ok(t, c.Create(t.Context(), job))
	job.Spec.Suspend = new(true)
	ok(t, c.Update(t.Context(), job))
	stored := api.As[*api.Job](f.stored(spec.KindJob, "a"))
	equal(t, "selector", job.Spec.Selector.MatchLabels, map[string]string{batchv1.ControllerUidLabel: string(job.UID)})
	equal(t, "selected and suspended", stored.Selects(job.Spec.Template.Labels) && stored.Spec.Suspend, true)
}

func TestANodesTaintsAndReadinessAreStored(t *testing.T) {
	f := newRealFixture(false)
	nodes := f.clients().CoreV1().Nodes()
	lost := corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute}
	own := corev1.Taint{Key: "own", Effect: corev1.TaintEffectNoSchedule}
	node := &corev1.Node{Spec: corev1.NodeSpec{Taints: []corev1.Taint{lost}}}
	node.Name, node.Status.Conditions = "a", []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}
	got(nodes.Create(t.Context(), node, creating))(t)
	key := f.store.Key(spec.Ref{Kind: spec.KindNode, Name: "a"})
	edit(t, f, api.As[*api.Node](f.store.Get(key)), func(n *api.Node) { api.Set(n, []spec.Change{spec.SetTaints{own}}) })
	stored := api.As[*api.Node](f.store.Get(key))
	equal(t, "stored", []any{stored.Taints, stored.Status.Ready}, []any{[]corev1.Taint{lost, own}, api.NodeUnknown})
	equal(t, "served", read[corev1.Node](f, stored).Spec.Taints, stored.Taints)
}

func TestTheServerOwnsWhatAnEvictionSpends(t *testing.T) {
	f := newRealFixture(true)
	f.runPod(t, "p")
	budgets := f.clients().PolicyV1().PodDisruptionBudgets("default")
	apply := func(patch string, subresource ...string) error {
		body := `{"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "a"}, ` + patch + `}`
		_, err := budgets.Patch(t.Context(), "a", types.ApplyPatchType, []byte(body), metav1.PatchOptions{FieldManager: "test"}, subresource...)
		return err
	}
	const status = `"status": {"observedGeneration": 1, "disruptionsAllowed": 2}`
	ok(t, apply(`"spec": {"selector": {}}`))
	ok(t, apply(status, "status"))
	ok(t, f.clients().CoreV1().Pods("default").EvictV1(t.Context(), &policyv1.Eviction{ObjectMeta: named("p")}))
	equal(t, "conflict with the server", strings.Contains(fmt.Sprint(apply(status, "status")), "kube-apiserver"), true)
}
