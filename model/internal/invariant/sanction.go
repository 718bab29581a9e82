package invariant

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// sanctions checks the grounds on which Kubernetes means a wanted pod to be killed. The
// kubelet's reason only says which ground to look at.
type sanctions struct {
	// departed has, by node, the critical pods that have left the store in its kubelet's
	// present life, which may not have heard so.
	departed map[string][]*api.Pod
	// crowded has the critical pods that were found not to fit, until they start. One
	// decision may cost several pods their place.
	crowded map[api.UID]bool
}

func (c *prematureKill) noteDeparture(w *truth.Write) {
	pod := w.Before.Pod
	if w.New != nil || pod == nil || pod.Template.Details == nil || pod.Template.Priority() < spec.CriticalPriority {
		return
	}
	if c.departed == nil {
		c.departed = map[string][]*api.Pod{}
		c.OnKubeletStart(func(n *truth.Node) { delete(c.departed, n.Name) })
	}
	c.departed[pod.Node] = append(c.departed[pod.Node], pod)
}

// ground reports whether a kill has the ground that its kubelet gives. If it claims one that
// it lacks, denial says what is so instead.
func (c *prematureKill) ground(kill truth.Kill) (sound bool, denial string) {
	switch kill.Why.Reason {
	case cri.Unhealthy:
		return kill.ProbeFailed, "none of its liveness or startup probes had failed"
	case cri.Overdue:
		return c.overdue(kill.Pod)
	case cri.Preempted:
		return c.displaced(kill), "no critical pod that outranks it was short of room"
	}
	return false, ""
}

func (c *prematureKill) overdue(pod *api.Pod) (bool, string) {
	if stored := api.As[*api.Pod](c.Store.Get(pod.Key)); stored != nil && stored.UID == pod.UID {
		pod = stored
	}
	deadline, start := pod.Template.Detail().ActiveDeadline, pod.Created
	if deadline == 0 {
		return false, "it has no deadline"
	}
	if pod.Status.Acknowledged && start >= 0 {
		start = pod.Status.StartTime
	}
	// The API keeps times to the second.
	left := start + deadline - c.Kernel.Elapsed()
	return left <= time.Second, fmt.Sprintf("its deadline was %s away", spec.FormatDuration(left.Round(time.Second)))
}

// displaced reports whether a critical pod needs the room of the one that is killed.
func (c *prematureKill) displaced(kill truth.Kill) bool {
	name := kill.Node.Name
	node := c.nodeObject(name)
	if node == nil {
		return true // nothing says any more how much room there is
	}
	claimants := slices.Concat(c.occupants(name, kill.Pod.UID), c.departed[name])
	for _, x := range c.byNode[name] {
		claimants = append(claimants, x.Pod.Pod)
	}
	return slices.ContainsFunc(claimants, func(pod *api.Pod) bool { return c.outranks(pod, kill) && c.short(pod, node) })
}

// outranks stands for kubetypes.Preemptable, with a critical preemptor.
func (c *prematureKill) outranks(pod *api.Pod, victim truth.Kill) bool {
	high, low := pod.Template.Priority(), victim.Pod.Template.Priority()
	static := c.Pod(pod.Key).Source != "" && c.Pod(pod.Key).Source != spec.SourceAPI
	ordinary := victim.Source == spec.SourceAPI && low < spec.CriticalPriority
	return pod.UID != victim.Pod.UID && (static || high >= spec.CriticalPriority) && (ordinary || high > low)
}

func (c *prematureKill) short(pod *api.Pod, node *api.Node) bool {
	if c.crowded[pod.UID] {
		return true
	}
	if demandOf(c.occupants(node.Key.Name, pod.UID)).leavesRoom(node, pod.Template.Requests) {
		return false
	}
	if c.crowded == nil {
		c.crowded = map[api.UID]bool{}
		c.OnInstance(func(i *truth.Instance) { delete(c.crowded, i.Pod.UID) })
	}
	c.crowded[pod.UID] = true
	return true
}
