package invariant

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
)

// wrongRejection is no-wrong-rejection. The rejection of a pod that runs is a kill.
type wrongRejection struct{ *Run }

func (c wrongRejection) Attach(run *Run) {
	c.Run = run
	run.OnRejection(c.judge)
}

func (c wrongRejection) judge(r truth.Rejection) {
	pod, node := c.Assigned(r.Pod.Key), c.nodeObject(r.Node)
	if pod == nil || pod.UID != r.Pod.UID || node == nil || !node.Matches(pod.Template) {
		return
	}
	_, repelled := api.Untolerated(node.Taints, pod.Tolerations(), corev1.TaintEffectNoExecute)
	if repelled && c.Static(pod.Key) == nil {
		return
	}
	others := c.occupants(r.Node, pod.UID)
	var ports api.Load
	ports.Add(pod.Template)
	used := demandOf(others)
	if !used.leavesRoom(node, larger(pod.Template.Requests, r.Pod.Template.Requests)) ||
		slices.ContainsFunc(others, func(other *api.Pod) bool { return ports.Clashes(other.Template) }) {
		return
	}
	kubelet, path := truth.Kubelet(r.Node), pod.Key.Path
	c.Report(Finding{
		Actor: kubelet, Object: path, Related: []string{node.Key.Path}, Class: "rejected because " + string(r.Why.Reason),
		Message:  fmt.Sprintf("%s rejected %s, which fits the node", kubelet, path),
		Believed: fmt.Sprintf("%s cannot run: %s", path, r.Why),
		Truth:    fmt.Sprintf("%s suits it, and has room for it beside %s", node.Key.Path, annotate.Count(used.pods, "other pod")),
	})
}
