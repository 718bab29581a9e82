package manifest

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/internal/spec"
)

// placesOf says where each object's pods run.
func placesOf(objects []spec.Object) (lines []string) {
	for _, object := range objects {
		if pod, ok := object.(spec.Pod); ok {
			lines = append(lines, fmt.Sprintf("%s %s %s", pod.Ref(), pod.Node, pod.Source))
		} else if w, ok := spec.WorkloadOf(object); ok {
			lines = append(lines, fmt.Sprint(object.Ref(), w.Placement))
		}
	}
	return lines
}

func TestManifestDumpIsFolded(t *testing.T) {
	var m Reader
	set := mustReadManifests(t, &m, manifestSample(t, "dump.yaml"))
	general, api := labels.Set{"pool": "general"}, []spec.Source{spec.SourceAPI}
	wantSameManifests(t, set.Nodes, []spec.Node{
		{Name: "worker-1", Sources: api, Capacity: spec.Resources{MilliCPU: 3920, Memory: 15 << 30}, MaxPods: 58, Labels: general},
		{Name: "worker-2", Sources: api, Capacity: spec.Resources{MilliCPU: 4000, Memory: 16 << 30}, MaxPods: 110, Labels: general, Unschedulable: true},
		{Name: "control", Sources: api, Capacity: spec.Resources{MilliCPU: 2000, Memory: 4 << 30}, MaxPods: 110,
			Taints: []corev1.Taint{{Key: "node-role.kubernetes.io/control-plane", Effect: corev1.TaintEffectNoSchedule}}},
	})
	wantSameManifests(t, placesOf(set.Objects), []string{
		"pod/shop/db-0 worker-2 api",
		"pod/kube-system/etcd control file",
		"pod/kube-system/proxy-control control file",
		"pod/kube-system/proxy-worker-1 worker-1 file",
		"deployment/shop/web [worker-1 worker-2]",
	})
	wantSameManifests(t, m.Notes(), []string{
		"Modelled 3 Nodes, 3 static Pods, 1 Deployment and 1 Pod.",
		"Folded 3 ReplicaSets and 2 Pods into their owners.",
		"Skipped fields: fieldOfALaterRelease and volumes.",
		"Skipped 2 finished or terminating objects.",
		string(assumedBare), string(assumedSettled),
	})

	dumped := set.Objects[len(set.Objects)-1].(spec.Deployment)
	var history []string
	for _, template := range dumped.History {
		history = append(history, template.Image+" "+template.Labels.String())
	}
	wantSameManifests(t, history, []string{"shop/web:0 app=web", "shop/web:1 app=web"})
	dumped.History, dumped.Placement = nil, nil
	wantSameManifests(t, dumped, manifestObjects(t, manifestSample(t, "app.yaml"))[0].(spec.Deployment))
}

func TestManifestOwners(t *testing.T) {
	deployment := workloadManifest("apps/v1", "Deployment", manifestSelector)
	rc := strings.Replace(workloadManifest("v1", "ReplicationController"), "name: w", "name: w, uid: new", 1)
	pod := func(metadata string) string {
		return "---\n" + strings.Replace(podManifest("nodeName: n, containers: [{name: c, image: i}]"), "name: p", "name: p, "+metadata, 1)
	}
	owned := func(apiVersion, kind, name, uid string) string {
		return pod(fmt.Sprintf("labels: {app: w, pod-template-hash: abc}, ownerReferences: [{controller: true, apiVersion: %s, kind: %s, name: %s, uid: %s}]",
			apiVersion, kind, name, uid))
	}
	for name, c := range map[string]struct{ text, want string }{
		"owner":                {rc + owned("v1", "ReplicationController", "w", "new"), "rc/w [n]"},
		"owner's namesake":     {rc + owned("v1", "ReplicationController", "w", "old"), "rc/w [], pod/p n api"},
		"ReplicaSet left out":  {deployment + owned("apps/v1", "ReplicaSet", "w-abc", "x"), "deployment/w [n]"},
		"another's ReplicaSet": {deployment + owned("apps/v1", "ReplicaSet", "v-abc", "x"), "deployment/w [], pod/p n api"},
		"no owner references":  {rc + pod("generateName: w-, labels: {app: w}"), "rc/w [n]"},
		"relabelled":           {rc + pod("generateName: w-, labels: {app: debug}"), "rc/w [], pod/p n api"},
	} {
		t.Run(name, func(t *testing.T) {
			wantSameManifests(t, strings.Join(placesOf(manifestObjects(t, c.text)), ", "), c.want)
		})
	}
}

func TestManifestPodEqualsItsAdmittedForm(t *testing.T) {
	wantSameManifests(t, manifestObjects(t, podManifest(`
  containers: [{name: c, image: i, imagePullPolicy: Always, volumeMounts: [{name: kube-api-access-x, mountPath: /var/run}]}],
  volumes: [{name: kube-api-access-x, projected: {}}], priority: 0, preemptionPolicy: PreemptLowerPriority,
  serviceAccount: default, serviceAccountName: default, enableServiceLinks: true,
  tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]`)),
		manifestObjects(t, podManifest("containers: [{name: c, image: i}]")))
}

func TestManifestNodesAreMadeUp(t *testing.T) {
	var m Reader
	for _, spec := range []string{"nodeName: known", "nodeName: gpu-1, nodeSelector: {pool: gpu}", "nodeSelector: {pool: web}", "nodeSelector: {os: linux}"} {
		mustReadManifests(t, &m, podManifest(spec+", containers: [{name: c, image: i}]"))
	}
	defaults := make([]spec.Node, 3)
	m.LabelNodes(defaults)
	gpu, web := labels.Set{"os": "linux", "pool": "gpu"}, labels.Set{"os": "linux", "pool": "web"}
	wantSameManifests(t, defaults, []spec.Node{{Labels: gpu}, {Labels: web}, {Labels: gpu}})
	wantSameManifests(t, m.CompleteNodes([]spec.Node{{Name: "known"}}), []spec.Node{
		{Name: "known"}, {Name: "gpu-1", MaxPods: spec.DefaultMaxPods, Labels: gpu},
	})
	wantSameManifests(t, m.Notes()[1:], []string{string(assumedLabels), string(assumedNodes), string(assumedUnmet)})
}
