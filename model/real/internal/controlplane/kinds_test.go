package controlplane_test

import (
	"slices"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"example.com/simrun/scenarios/spec"
)

const end = spec.Never

func objectsOf(events []event) (objects []string) {
	for _, e := range events {
		objects = append(objects, e.Object)
	}
	return objects
}

func nodesOf(pods []*corev1.Pod) (nodes []string) {
	for _, pod := range pods {
		nodes = append(nodes, pod.Spec.NodeName)
	}
	slices.Sort(nodes)
	return nodes
}

// only is the one event of a list, which must lie within a span.
func only(t *testing.T, events []event, from, to time.Duration) event {
	t.Helper()
	if len(events) != 1 || events[0].At < from || events[0].At > to {
		t.Fatalf("got %v, want one event from %s to %s", events, from, to)
	}
	return events[0]
}

func TestStatefulSetRollsFromTheLastOrdinalAndKeepsItsClaims(t *testing.T) {
	r := playClean(t, "statefulset")
	if got := objectAt[appsv1.StatefulSet](t, r, 0, "sts/db").Status.AvailableReplicas; got != 3 {
		t.Errorf("%d replicas are available at 0s, want 3", got)
	}
	claims := objectsAt[corev1.PersistentVolumeClaim](t, r, 0, "persistentvolumeclaim/data-db-*")
	if len(claims) != 3 || slices.ContainsFunc(claims, func(c *corev1.PersistentVolumeClaim) bool { return c.Status.Phase != corev1.ClaimBound }) {
		t.Errorf("claims at 0s: %v, want three that are bound", claims)
	}
	if made := r.find(spec.APICreated, "*", "persistentvolumeclaim/*"); len(made) > 0 {
		t.Errorf("the rollout made claims: %v", made)
	}
	deleted := r.find(spec.APIDeleted, "statefulset-controller", "pod/*")
	if got := objectsOf(deleted); !slices.Equal(got, []string{"pod/db-2", "pod/db-1", "pod/db-0"}) {
		t.Fatalf("deleted %v", got)
	}
	if gap := deleted[1].At - deleted[0].At; gap < 4*time.Second {
		t.Errorf("the second pod went %s after the first, with no regard to minReadySeconds", gap)
	}
	status := objectAt[appsv1.StatefulSet](t, r, end, "sts/db").Status
	if status.UpdatedReplicas != 3 || status.AvailableReplicas != 3 || !r.warns("volumes are stood in for") {
		t.Errorf("at the end: %+v, with warnings %q", status, r.Warnings)
	}
}

func TestMissingClaimsAreMadeAndAnEphemeralOneGoesWithItsPod(t *testing.T) {
	r := playClean(t, "claims")
	if got := objectsAt[corev1.PersistentVolumeClaim](t, r, 0, "persistentvolumeclaim/*"); len(got) != 2 {
		t.Errorf("%d claims at 0s, want 2", len(got))
	}
	if got := objectAt[corev1.PersistentVolumeClaim](t, r, end, "persistentvolumeclaim/*").Name; got != "undeclared" {
		t.Errorf("%s is left", got)
	}
}

// The rollout begins a second before the scenario's duration, so the run must wait for it.
func TestDaemonSetRollsOneNodeAtATime(t *testing.T) {
	r := playClean(t, "daemonset")
	if got := nodesOf(objectsAt[corev1.Pod](t, r, 0, "pod/*")); !slices.Equal(got, []string{"node-1", "node-2", "node-3"}) {
		t.Errorf("at 0s its pods are on %v", got)
	}
	for _, w := range r.Writes {
		pods := objectsAt[corev1.Pod](t, r, w.At, "pod/*")
		serving := slices.DeleteFunc(pods, func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil || !podutil.IsPodReady(p) })
		if len(serving) < 2 {
			t.Fatalf("at %s only %d pods serve", w.At, len(serving))
		}
	}
	if status := objectAt[appsv1.DaemonSet](t, r, end, "ds/agent").Status; status.UpdatedNumberScheduled != 3 || status.NumberReady != 3 {
		t.Errorf("at the end: %+v", status)
	}
}

func TestJobCompletes(t *testing.T) {
	r := playClean(t, "job")
	if made := r.find(spec.APICreated, "job-controller", "pod/*"); len(made) != 3 || made[1].At > 6*time.Second || made[2].At < 15*time.Second {
		t.Errorf("created %v, want two pods at once and a third when one has finished", made)
	}
	if status := objectAt[batchv1.Job](t, r, end, "job/once").Status; status.Succeeded != 3 || status.CompletionTime == nil {
		t.Errorf("at the end: %+v", status)
	}
}

func TestCronJobStartsAJobEachMinute(t *testing.T) {
	r := playClean(t, "cronjob")
	made := r.find(spec.APICreated, "cronjob-controller", "job/*")
	if len(made) < 3 || (made[2].At-made[0].At).Round(time.Second) != 2*time.Minute {
		t.Errorf("created %v", made)
	}
	if objectAt[batchv1.CronJob](t, r, end, "cronjob.batch/tick").Status.LastSuccessfulTime == nil {
		t.Error("none of its Jobs succeeded")
	}
}

func TestBudgetFollowsItsPods(t *testing.T) {
	r := playClean(t, "budget")
	for at, want := range map[time.Duration]int32{0: 1, 20 * time.Second: 0, end: 1} { //maporder:ok each stands alone
		if got := objectAt[policyv1.PodDisruptionBudget](t, r, at, "pdb/web").Status.DisruptionsAllowed; got != want {
			t.Errorf("at %s it allows %d disruptions, want %d", at, got, want)
		}
	}
}

func TestServiceHasAnEndpointForEachReadyPod(t *testing.T) {
	r := playClean(t, "endpoints")
	for at, want := range map[time.Duration]int{0: 2, end: 3} { //maporder:ok each stands alone
		endpoints := objectAt[discoveryv1.EndpointSlice](t, r, at, "endpointslice.discovery.k8s.io/*").Endpoints
		ready := slices.DeleteFunc(endpoints, func(e discoveryv1.Endpoint) bool { return !*e.Conditions.Ready })
		if len(ready) != want {
			t.Errorf("at %s it has %d ready endpoints, want %d", at, len(ready), want)
		}
	}
	if r.warns("load balancers") {
		t.Errorf("warnings: %q", r.Warnings)
	}
}

func TestLoadBalancerIsLeftToTheModel(t *testing.T) {
	r := playClean(t, "balancer")
	if !r.warns("the modelled service controller") {
		t.Errorf("warnings: %q", r.Warnings)
	}
}

func TestPodsOfALostNodeAreEvictedAfterFiveMinutes(t *testing.T) {
	r := playClean(t, "lost-node")
	// The lease was last renewed up to 10s before the kubelet died, at 10s.
	marked := r.find(spec.APIUpdated, "node-lifecycle-controller", "node/node-2")
	if len(marked) == 0 || marked[0].At < 50*time.Second || marked[0].At > 66*time.Second {
		t.Fatalf("the node was marked by %v", marked)
	}
	due := marked[0].At + 5*time.Minute
	evicted := only(t, r.find(spec.APIDeleted, "taint-eviction-controller", "pod/*"), due, due+6*time.Second)
	only(t, r.find(spec.APICreated, spec.ReplicaSetController, "pod/*"), evicted.At, evicted.At+time.Second)
	only(t, r.find(spec.APIDeleted, "kubelet/node-2", spec.Pattern(evicted.Object)), 610*time.Second, 11*time.Minute)
	if taints := objectAt[corev1.Node](t, r, end, "node/node-2").Spec.Taints; len(taints) > 0 {
		t.Errorf("the node is left with %v", taints)
	}
}

func TestPodsOfADeletedNodeAreCollected(t *testing.T) {
	r := playClean(t, "deleted-node")
	collected := r.find(spec.APIDeleted, "pod-garbage-collector", "pod/*")
	if len(collected) == 0 || collected[0].At < 50*time.Second || collected[0].At > 71*time.Second {
		t.Errorf("got %v, want a deletion 40s to 60s after the node's", collected)
	}
	if got := nodesOf(objectsAt[corev1.Pod](t, r, end, "pod/*")); !slices.Equal(got, []string{"node-1", "node-1"}) {
		t.Errorf("at the end the pods are on %v", got)
	}
}

func TestForegroundAndOrphanDeletes(t *testing.T) {
	r := playClean(t, "cascade")
	var gone []string
	for _, w := range r.Writes {
		if len(w.JSON) == 0 && spec.Pattern("*/front*").Match(w.Object) {
			gone = append(gone, w.Object[:2])
		}
	}
	if !slices.Equal(gone, []string{"po", "po", "rs", "de"}) {
		t.Errorf("objects went in the order %v, want pods, their ReplicaSet and then the Deployment", gone)
	}
	if left := objectsAt[appsv1.Deployment](t, r, end, "deployment/*"); len(left) > 0 {
		t.Errorf("%s is left", left[0].Name)
	}
	if rs := objectAt[appsv1.ReplicaSet](t, r, end, "rs/left-*"); len(rs.OwnerReferences) > 0 || rs.Status.ReadyReplicas != 2 {
		t.Errorf("the orphan has the owners %v and %d ready pods", rs.OwnerReferences, rs.Status.ReadyReplicas)
	}
}

func TestWorkloadsStartPlacedAndAvailable(t *testing.T) {
	r := playClean(t, "placement")
	if got := nodesOf(objectsAt[corev1.Pod](t, r, 0, "pod/*")); !slices.Equal(got, []string{"node-1", "node-1", "node-3", "node-3", "node-3"}) {
		t.Errorf("at 0s the pods are on %v", got)
	}
	if got := objectAt[appsv1.Deployment](t, r, 0, "deployment/web").Status.AvailableReplicas; got != 3 {
		t.Errorf("%d replicas are available at 0s, want 3", got)
	}
	if late := r.find(spec.APIUpdated, "*-controller", "*/*"); len(late) > 0 {
		t.Errorf("a settled cluster had work left: %v", late)
	}
}

func TestPodThatFitsNowhereIsNoFinding(t *testing.T) {
	r := playClean(t, "unplaceable")
	if got := nodesOf(objectsAt[corev1.Pod](t, r, end, "pod/*")); !slices.Equal(got, []string{"", "node-1", "node-2"}) {
		t.Errorf("the pods are on %q", got)
	}
}

func TestWorkloadThatIsRefusedItsPodsIsWarnedOf(t *testing.T) {
	r := play(t, request{File: "testdata/refused.yaml", Seed: 1})
	if got := r.broken(); !slices.Equal(got, []spec.Invariant{spec.Converges}) {
		t.Errorf("it breaks %v", got)
	}
	if len(r.Warnings) != 1 || !r.warns("statefulset-controller could not bring default/db") || !r.warns("no PriorityClass with name missing") {
		t.Errorf("warnings: %q", r.Warnings)
	}
}
