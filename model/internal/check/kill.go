package check

import (
	"fmt"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/scenarios/spec"
)

// This file is no-premature-kill. An excuse covers a kubelet that acts late on a
// real withdrawal, by which time the pod may be wanted again.

// ManifestWritten notes that a static pod's manifest is now pod, or is gone.
func (j *Judge) ManifestWritten(key *api.Key, source spec.Source, pod *api.Pod) {
	record := j.Pod(key)
	if old := record.Static; old != nil && (pod == nil || pod.UID != old.UID) {
		j.excuse(old)
	}
	record.Static, record.Source = pod, source
}

func (j *Judge) podWithdrawn(old, pod *api.Pod) {
	if old == nil || old.Node == "" || old.Mirrors != 0 || old.Deleting() {
		return
	}
	if pod == nil || pod.Deleting() || pod.Template.Hash != old.Template.Hash {
		j.excuse(old)
	}
}

func (j *Judge) excuse(pod *api.Pod) {
	n := j.node(pod.Node)
	if n.excuses == nil {
		n.excuses = map[*api.Key]int{}
	}
	n.excuses[pod.Key]++
}

// KubeletStarted lets a node's excuses lapse, but for the kills still owed.
func (j *Judge) KubeletStarted(name string) {
	n := j.node(name)
	clear(n.excuses)
	for _, i := range n.instances {
		if !i.Stopping && !j.Wanted(i) {
			j.excuse(i.Pod)
		}
	}
}

// Killed implements [cri.Observer].
func (j *Judge) Killed(_ string, c *cri.Container, why cri.Why) {
	j.judgeKill(j.Pod(c.Pod.Key).instance(c), "killed", why)
}

// Rejected notes that a kubelet has refused a pod.
func (j *Judge) Rejected(node string, pod *api.Pod, why cri.Why) {
	record := j.Pod(pod.Key)
	if assigned := j.Assigned(pod.Key); record.rejected == 0 || (assigned != nil && assigned.UID == pod.UID) {
		record.rejected = pod.UID
	}
	for _, i := range record.Instances {
		if i.Node == node && i.Pod.UID == pod.UID && !i.Stopping {
			j.judgeKill(i, "rejected", why)
		}
	}
}

func (j *Judge) judgeKill(i *Instance, verb string, why cri.Why) {
	if i.judged {
		return
	}
	i.judged = true
	key := i.Pod.Key
	if n := j.node(i.Node); n.excuses[key] > 0 {
		if n.excuses[key]--; n.excuses[key] == 0 {
			delete(n.excuses, key)
		}
		return
	}
	if !j.Wanted(i) {
		return
	}
	class := verb + " because " + string(why.Reason)
	if why.Unheard != 0 {
		class += ", with a source unheard"
	}
	j.report(Finding{
		Invariant: spec.NoPrematureKill, Actor: kubeletOf(i.Node), Object: key.Path, Class: class,
		Message:  fmt.Sprintf("%s %s %s, which was still wanted", kubeletOf(i.Node), verb, key.Path),
		Believed: fmt.Sprintf("%s must go: %s", key.Path, why),
		Truth:    fmt.Sprintf("the %s source still assigns %s to %s, where it was running", i.Source, key.Path, i.Node),
	})
}
