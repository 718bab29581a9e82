package scheduler

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

const (
	// longestUnfit is podMaxInUnschedulablePodsDuration, which is looked at every flushPeriod.
	longestUnfit = 5 * time.Minute
	flushPeriod  = 30 * time.Second
)

// unfitPods stands for the queue's unschedulable pods.
type unfitPods struct {
	// plain has those that only nodes' own rules and room refused. Any news but bad news
	// wakes them all, which comes to the same as their queueing hints.
	plain []*api.Key
	// entangled has those that a rule between pods refused. Their hints miss some news
	// that frees them, so each is followed.
	entangled []*entangled
}

type entangled struct {
	pod   *api.Pod
	rules *api.PodRules
	outcome
	since time.Duration
	// flush is pending once the pod has slept through news that may have freed it.
	flush sim.Timer
}

func (s *scheduler) shelve(c *cycle) {
	if c.tally[skewed]+c.tally[lacksAffinity]+c.tally[hasAntiAffinity] == 0 {
		s.plain = append(s.plain, c.pod.Key)
		return
	}
	s.entangled = append(s.entangled, &entangled{pod: c.pod, rules: c.topology.rules, outcome: c.outcome, since: s.Thread.Kernel().Elapsed()})
}

// unshelve forgets a pod that is gone, or about to be tried again.
func (s *scheduler) unshelve(key *api.Key) {
	s.entangled = slices.DeleteFunc(s.entangled, func(e *entangled) bool {
		if e.pod.Key == key {
			e.flush.Stop()
		}
		return e.pod.Key == key
	})
}

func (s *scheduler) wakePlain() {
	s.wake(s.plain)
	s.plain = s.plain[:0]
}

// wake queues pods in any order. Upstream's comes of a map, and of how often each has been tried.
func (s *scheduler) wake(pods []*api.Key) {
	if s.Config.NodeLifecycle {
		timing.Shuffle(s.Thread, pods)
	}
	for _, key := range pods {
		s.Queue.Add(key)
	}
}

// wakeEntangled queues the pods whose hint says so. The others wait for
// flushUnschedulablePodsLeftover.
func (s *scheduler) wakeEntangled(hint func(*entangled) bool) {
	var woken []*api.Key
	for _, e := range s.entangled {
		switch {
		case hint(e):
			woken = append(woken, e.pod.Key)
		case !e.flush.Pending():
			left := longestUnfit - (s.Thread.Kernel().Elapsed()-e.since)%longestUnfit
			e.flush = s.Thread.After(timing.Shift(timing.Phase(timing.Fixed(flushPeriod)), left), func() { s.Queue.Add(e.pod.Key) })
		}
	}
	s.wake(woken)
}

// Retrying also covers a pod that is waiting for a flush.
func (s *scheduler) Retrying(key *api.Key) bool {
	return s.Loop.Retrying(key) || slices.ContainsFunc(s.entangled, func(e *entangled) bool { return e.pod.Key == key && e.flush.Pending() })
}

// nodeNews takes in a change to a Node. Either version may be nil.
func (s *scheduler) nodeNews(was, node *api.Node) {
	if was == nil || node == nil || !onlyAils(was, node) {
		s.wakePlain()
	}
	if len(s.entangled) > 0 {
		s.wakeEntangled(func(e *entangled) bool { return e.nodeHint(was, node) })
	}
}

// onlyAils reports whether an update is of the node's status, or adds taints.
func onlyAils(was, node *api.Node) bool {
	kept := len(node.Taints) >= len(was.Taints) && slices.Equal(node.Taints[:len(was.Taints)], was.Taints)
	same := was.Capacity == node.Capacity && was.MaxPods == node.MaxPods && was.Unschedulable == node.Unschedulable &&
		labels.Equals(was.Labels, node.Labels)
	return kept && same && (was.Status != node.Status || len(node.Taints) > len(was.Taints))
}

// podNews takes in a change to the pods that are counted on nodes. Either version may be nil.
func (s *scheduler) podNews(was, pod *api.Pod) {
	if freesRoom(was, pod) {
		s.wakePlain()
	}
	if len(s.entangled) == 0 {
		return
	}
	if was == nil || pod == nil || was.Deleting() != pod.Deleting() || was.Template != pod.Template || !labels.Equals(was.Labels, pod.Labels) {
		s.wakeEntangled(func(e *entangled) bool { return e.podHint(was, pod) })
	}
}

func freesRoom(was, pod *api.Pod) bool {
	if was == nil || pod == nil {
		return pod == nil
	}
	before, after := &was.Template.Requests, &pod.Template.Requests
	return after.MilliCPU < before.MilliCPU || after.Memory < before.Memory
}

// nodeHint stands for the isSchedulableAfterNodeChange of each plugin that refused the pod.
func (e *entangled) nodeHint(was, node *api.Node) bool {
	if was == nil || node == nil {
		return node != nil || e.tally[skewed] > 0
	}
	tolerations, relabelled := e.pod.Tolerations(), !labels.Equals(was.Labels, node.Labels)
	return (e.cordoned > 0 && was.Unschedulable && !node.Unschedulable) ||
		(e.tally[unwelcoming] > e.cordoned && api.Repels(was.Taints, tolerations) && !api.Repels(node.Taints, tolerations)) ||
		(e.tally[full] > 0 && (was.Capacity != node.Capacity || was.MaxPods != node.MaxPods)) ||
		(e.tally[skewed] > 0 && !slices.Equal(was.Taints, node.Taints)) || relabelled
}

// podHint stands for their isSchedulableAfterAssignedPodChange. As upstream, it misses a pod
// that stops counting towards a skew by terminating, and the going of the last pod that
// kept this one from being the first of its affinity.
func (e *entangled) podHint(was, pod *api.Pod) bool {
	spreads := func(s api.Spread) bool { return (was != nil && s.Matches(was)) != (pod != nil && s.Matches(pod)) }
	attracts := func(other *api.Pod) bool {
		return other != nil && len(e.rules.Affinity) > 0 && allMatch(e.rules.Affinity, other)
	}
	repels := func(other *api.Pod) bool { return other != nil && anyMatches(e.rules.AntiAffinity, other) }
	switch {
	case e.tally[full]+e.tally[portTaken] > 0 && freesRoom(was, pod):
		return true
	case e.tally[skewed] > 0 && slices.ContainsFunc(e.rules.Spread, spreads):
		return true
	case e.tally[lacksAffinity]+e.tally[hasAntiAffinity] == 0:
		return false
	case pod == nil && anyMatches(was.PodRules().AntiAffinity, e.pod):
		return true
	}
	return (attracts(pod) && !attracts(was)) || (repels(was) && !repels(pod))
}
