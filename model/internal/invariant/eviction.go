package invariant

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// needlessEviction is no-needless-eviction.
type needlessEviction struct {
	*Run
	// history has the nodes whose NoExecute taints have changed, with every set that each has had.
	history map[string][]tainting
	// marked has the time at which the controller marked each pod that it has yet to delete.
	marked map[api.UID]time.Duration
}

// tainting is a node's NoExecute taints, from a time until the next tainting.
type tainting struct {
	from   time.Duration
	taints []corev1.Taint
}

func (c *needlessEviction) Attach(run *Run) {
	c.Run, c.history, c.marked = run, map[string][]tainting{}, map[api.UID]time.Duration{}
	run.OnWrite(c.written)
}

func evicting(node *api.Node) []corev1.Taint {
	if node == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(node.Taints), func(t corev1.Taint) bool { return t.Effect != corev1.TaintEffectNoExecute })
}

func (c *needlessEviction) written(w *truth.Write) {
	switch pod := w.Before.Pod; {
	case w.Key.Kind == spec.KindNode:
		c.retainted(w.Key.Name, evicting(api.As[*api.Node](w.Old)), evicting(api.As[*api.Node](w.New)))
	case pod == nil || w.By.Name != spec.TaintEvictionController:
	case w.BeganDeletion():
		c.judge(pod)
		delete(c.marked, pod.UID)
	case !pod.Deleting():
		c.marked[pod.UID] = w.At
	}
}

func (c *needlessEviction) retainted(node string, was, is []corev1.Taint) {
	if slices.EqualFunc(was, is, func(a, b corev1.Taint) bool { return a.MatchTaint(&b) && a.Value == b.Value }) {
		return
	}
	history := c.history[node]
	if history == nil {
		history = []tainting{{api.LongAgo, was}}
	}
	from := c.Kernel.Elapsed()
	if c.Config.WarmingUp {
		from = api.LongAgo
	}
	c.history[node] = append(history, tainting{from, is})
}

// lag is the longest that an unhindered controller takes from a change of taints to a
// deletion: the watch, and then a read, a patch and the delete, each there and back.
func (c *needlessEviction) lag() time.Duration {
	const legs = 7
	return legs * (c.Config.Message.Max + c.Config.Step.Max)
}

func (c *needlessEviction) judge(pod *api.Pod) {
	history, now := c.history[pod.Node], c.Kernel.Elapsed()
	if history == nil {
		history = []tainting{{api.LongAgo, evicting(c.nodeObject(pod.Node))}}
	}
	marked, wasMarked := c.marked[pod.UID]
	if c.due(pod, history, now) || (wasMarked && c.due(pod, history, marked)) {
		return
	}
	node, last := nodePath(pod.Node), history[len(history)-1]
	f := Finding{Actor: spec.TaintEvictionController, Object: pod.Key.Path, Related: append(controllerOf(pod), node)}
	switch {
	case len(last.taints) > 0:
		f.Class = "for a taint that it still tolerates"
		f.Truth = fmt.Sprintf("%s has %s, for which the pod's time was not up", node, api.DescribeTaints(last.taints))
	case last.from == api.LongAgo:
		f.Class, f.Truth = "from a node with no such taint", node+" has had no NoExecute taint"
	default:
		f.Class = "for a taint that its node had lost"
		f.Truth = fmt.Sprintf("%s had had no NoExecute taint for %s", node, spec.FormatDuration((now - last.from).Round(time.Millisecond)))
	}
	f.Message = fmt.Sprintf("%s evicted %s %s", f.Actor, f.Object, f.Class)
	f.Class = "evicted a pod " + f.Class
	c.Report(f)
}

// due reports whether a pod's time was up at some moment within the lag before at. Its time
// runs while the node has any taint that it does not tolerate for ever.
func (c *needlessEviction) due(pod *api.Pod, history []tainting, at time.Duration) bool {
	since := sim.Never
	for i, t := range history {
		until := at
		if i+1 < len(history) {
			until = min(history[i+1].from, at)
		}
		if t.from > at {
			break
		}
		allowed := tolerance(pod, t.taints)
		if allowed == sim.Never {
			if until-t.from > c.lag() {
				since = sim.Never
			}
			continue
		}
		since = min(since, max(t.from, pod.Created))
		if until >= at-c.lag() && at-since >= allowed {
			return true
		}
	}
	return false
}

// tolerance is how long a pod may stay beside some taints, by the strictest reading.
func tolerance(pod *api.Pod, taints []corev1.Taint) time.Duration {
	allowed := sim.Never
	for _, taint := range taints {
		tolerated := false
		for _, t := range pod.Tolerations() {
			if !api.Tolerates(&t, &taint) {
				continue
			}
			tolerated = true
			if seconds := t.TolerationSeconds; seconds != nil && *seconds < int64(allowed/time.Second) {
				allowed = time.Duration(max(*seconds, 0)) * time.Second
			}
		}
		if !tolerated {
			return 0
		}
	}
	return allowed
}
