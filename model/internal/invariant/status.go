package invariant

import (
	"fmt"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// statusLag is how long a status may trail the truth, where the run cannot wait for it.
const statusLag = time.Minute

// statusConverges is status-converges. A run waits for true statuses only if it was asked for.
type statusConverges struct {
	*Run
	// changed has the time at which each pod name's instances last did.
	changed api.Table[time.Duration]
	// written has that of the last write to a pod or a Service.
	written time.Duration
	// reported has the pods that were ready on a lost node when the faults ended.
	reported api.Table[bool]
}

func (c *statusConverges) Attach(run *Run) {
	c.Run = run
	run.OnInstance(func(i *truth.Instance) { *c.changed.At(c.Published(i.Pod.Key)) = c.Kernel.Elapsed() })
	run.OnWrite(func(w *truth.Write) {
		if w.Key.Kind == spec.KindPod || w.Key.Kind == spec.KindService {
			c.written = w.At
		}
	})
	run.OnClosing(c.judgeLostNodes)
	judgeLast := run.AtEnd
	if run.IsAsked() {
		judgeLast = run.Await
	}
	judgeLast(c.podsUntrue)
	judgeLast(c.endpointsUntrue)
}

// hadTime reports whether a process has had statusLag in peace since something happened.
func (c *statusConverges) hadTime(process string, since time.Duration) bool {
	return c.Kernel.Elapsed()-max(since, c.LastHindered(process)) >= statusLag
}

// judgeLostNodes looks before the faults end, since no node is lost after that.
func (c *statusConverges) judgeLostNodes() {
	for node := range truth.All[*api.Node](c.State, spec.KindNode) {
		if node.Ready() || c.Calm(truth.Kubelet(node.Key.Name)) || !c.hadTime(spec.NodeLifecycleController, node.Status.Since) {
			continue
		}
		for _, pod := range c.PodsOn(node.Key.Name) {
			if !pod.Status.Ready() || c.Static(pod.Key) != nil {
				continue
			}
			*c.reported.At(pod.Key) = true
			lost := spec.FormatDuration((c.Kernel.Elapsed() - node.Status.Since).Round(time.Second))
			c.Kernel.Because(0)
			c.Report(Finding{
				Actor: spec.NodeLifecycleController, Object: pod.Key.Path, Related: []string{node.Key.Path}, Class: "a pod on a lost node is ready",
				Message: fmt.Sprintf("at the end, %s is ready in the API, though its node is lost", pod.Key.Path),
				Truth:   fmt.Sprintf("%s has been %s for %s", node.Key.Path, node.Status.Ready, lost),
			})
		}
	}
}

func (c *statusConverges) podsUntrue(yield func(Finding) bool) {
	for pod := range truth.All[*api.Pod](c.State, spec.KindPod) {
		ready, known := c.trulyReady(pod)
		if !known || ready == pod.Status.Ready() || c.reported.Get(pod.Key) {
			continue
		}
		kubelet := truth.Kubelet(pod.Node)
		if c.Concluding() && !c.overdue(kubelet, c.changed.Get(pod.Key)) {
			continue
		}
		class := "is ready in the API, but its containers are not"
		if ready {
			class = "is not ready in the API, but its containers are"
		}
		if !yield(Finding{
			Actor: kubelet, Object: pod.Key.Path, Related: []string{nodePath(pod.Node)},
			Class: "a pod " + class, Message: "at the end, " + pod.Key.Path + " " + class,
		}) {
			return
		}
	}
}

// overdue reports whether a status that is untrue at the end is more than behind. If the run has
// waited for it, it is, unless the truth has gone on changing.
func (c *statusConverges) overdue(process string, changed time.Duration) bool {
	return c.hadTime(process, changed) || (c.IsAsked() && changed <= c.ClosedAt())
}

// trulyReady says what a pod's Ready condition should be, if that is known. Nothing says so
// of one that is stopping, has no kubelet, or waits for someone's readiness gate.
func (c *statusConverges) trulyReady(pod *api.Pod) (ready, known bool) {
	if node := c.Node(pod.Node); node == nil || !node.HearsAPI {
		return false, false
	}
	for _, i := range c.Behind(pod.Key, pod.UID) {
		if i.Stopping && (i.Busy() || !c.Wanted(i)) {
			return false, false
		}
		ready = ready || i.Ready
	}
	return ready, !ready || pod.Template.Details == nil || len(pod.Template.Details.ReadinessGates) == 0
}

// endpointsUntrue goes by the pods' conditions, so that one untrue status is one finding.
func (c *statusConverges) endpointsUntrue(yield func(Finding) bool) {
	if c.Concluding() && !c.overdue(spec.EndpointSliceController, c.written) {
		return
	}
	for service := range truth.All[*api.Service](c.State, spec.KindService) {
		if service.Selector == nil || service.Deleting() {
			continue
		}
		pod, how := c.misplaced(service)
		if pod != nil && !yield(Finding{
			Actor: spec.EndpointSliceController, Object: service.Key.Path, Related: []string{pod.Path},
			Class:   "the endpoints " + fmt.Sprintf(how, "a pod"),
			Message: "at the end, the endpoints of " + service.Key.Path + " " + fmt.Sprintf(how, pod.Path),
		}) {
			return
		}
	}
}

// misplaced finds a pod that a Service lists and should not, or the reverse. how is a format for its name.
func (c *statusConverges) misplaced(service *api.Service) (_ *api.Key, how string) {
	listed := map[api.UID]bool{}
	for _, slice := range c.Slices(service.Key) {
		for _, e := range readyOf(slice) {
			listed[e.UID] = true
			pod := api.As[*api.Pod](c.Store.Owner(api.Owner{Key: e.Pod, UID: e.UID}))
			if pod == nil || !service.Covers(pod) || (!service.PublishNotReadyAddresses && (!pod.Active() || !pod.Status.Ready())) {
				return e.Pod, "have %s, which should take no traffic"
			}
		}
	}
	for pod := range truth.All[*api.Pod](c.State, spec.KindPod) {
		if pod.Active() && pod.Status.Ready() && !listed[pod.UID] && service.Covers(pod) && c.nodeObject(pod.Node) != nil {
			return pod.Key, "lack %s, which is ready"
		}
	}
	return nil, ""
}
