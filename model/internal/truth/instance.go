package truth

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/scenarios/spec"
)

// Node is a machine, as far as it bears on what runs.
type Node struct {
	Name string
	// HearsAPI is set if it has a kubelet with an API source.
	HearsAPI bool
	// Instances are the containers that its runtime lists.
	Instances []*Instance

	statics []*api.Pod // the manifests that name it
}

// Kubelet names the node's kubelet.
func Kubelet(node string) string { return "kubelet/" + node }

// AddNode notes a new machine.
func (s *State) AddNode(name string, hearsAPI bool) {
	s.nodes[name] = &Node{Name: name, HearsAPI: hearsAPI, Instances: make([]*Instance, 0, few)}
}

// Node returns the machine of that name, or nil.
func (s *State) Node(name string) *Node { return s.nodes[name] }

// KubeletStarted notes a new life of a node's kubelet.
func (s *State) KubeletStarted(node string) {
	n := s.nodes[node]
	for _, static := range n.statics {
		s.Pod(static.Key).Refused = false
	}
	s.onKubelet.tell(n)
}

// Instance is a pod on a node, however many containers it has.
type Instance struct {
	*cri.Container
	Node *Node

	counted  int32 // among its pod's starts
	running  bool  // it is counted as running
	known    bool  // listeners have been told of it before
	doomed   bool  // a kubelet has stopped or rejected it, and not started it since
	stopping bool  // as of the last change
}

// Wanted reports whether an instance's source still assigns its UID and spec to
// its node, and it has yet to finish.
func (s *State) Wanted(i *Instance) bool {
	pod := s.Assigned(i.Pod.Key)
	return pod != nil && !i.Finished && pod.Node == i.Node.Name && s.SameRun(pod, i.Pod)
}

// SameRun reports whether two pods, which may be nil, are one, with no edit between them that calls for a restart.
func (s *State) SameRun(a, b *api.Pod) bool {
	if a == nil || b == nil || a.Key != b.Key || a.UID != b.UID {
		return false
	}
	return a.Template.Hash == b.Template.Hash || (s.InPlace && slices.EqualFunc(a.Template.Containers, b.Template.Containers, sameImage))
}

func sameImage(a, b api.Container) bool { return a.Role == api.Init || a.Image == b.Image }

func (p *Pod) instance(c *cri.Container) *Instance {
	for _, i := range p.Instances {
		if i.Container == c {
			return i
		}
	}
	return nil
}

// Changed implements [cri.Observer].
func (s *State) Changed(node string, c *cri.Container) {
	pod := s.Pod(c.Pod.Key)
	i := pod.instance(c)
	if i == nil {
		i = &Instance{Container: c, Node: s.nodes[node]}
		pod.Instances, i.Node.Instances = append(pod.Instances, i), append(i.Node.Instances, i)
		if pod.Rejected == c.Pod.UID {
			pod.Rejected = 0
		}
	}
	starts := int32(number(c.Started) + c.Restarts)
	pod.starts, i.counted = pod.starts+starts-i.counted, starts
	if running := c.Started && !c.Gone; running != i.running {
		more := number(running) - number(i.running)
		i.running, pod.running = running, pod.running+int32(more)
		pod.peakRunning = max(pod.peakRunning, pod.running)
		pod.owner.count(tally{running: more}, tally{})
	}
	if i.stopping && !c.Stopping {
		i.doomed = false
	}
	i.stopping = c.Stopping
	if c.Finished {
		s.abandon(c.Pod, false)
	}
	if c.Gone {
		gone := func(other *Instance) bool { return other == i }
		pod.Instances, i.Node.Instances = slices.DeleteFunc(pod.Instances, gone), slices.DeleteFunc(i.Node.Instances, gone)
	}
	s.onInstance.tell(i)
	i.known = true
}

// Kill is a kubelet's first decision to be rid of an instance.
type Kill struct {
	*Instance
	// Rejected is set if it refused the pod, and has yet to stop the container.
	Rejected bool
	Why      cri.Why
}

func (s *State) doom(kill Kill) {
	first := !kill.doomed
	kill.doomed = true
	if first {
		s.onKill.tell(kill)
	}
}

// abandon notes that no kubelet is to run a pod, whatever its source says.
func (s *State) abandon(pod *api.Pod, refused bool) {
	record := s.Pod(pod.Key)
	if assigned := s.Assigned(pod.Key); record.Rejected == 0 || (assigned != nil && assigned.UID == pod.UID) {
		record.Rejected, record.Refused = pod.UID, refused
	}
}

// Killed implements [cri.Observer].
func (s *State) Killed(_ string, c *cri.Container, why cri.Why) {
	s.doom(Kill{Instance: s.Pod(c.Pod.Key).instance(c), Why: why})
	// A static pod has no phase to say that, by its restart policy, this stop was its end.
	final := s.InPlace && c.Source != spec.SourceAPI && c.Pod.Template.Restart() != api.RestartAlways
	if final || why.Reason == cri.Overdue || why.Reason == cri.Preempted {
		s.abandon(c.Pod, false)
	}
}

// Rejection is a kubelet's refusal of a pod of which nothing runs on its node.
type Rejection struct {
	Node string
	Pod  *api.Pod
	Why  cri.Why
}

// OnRejection has fn told of the first Rejection of each pod.
func (s *State) OnRejection(fn func(Rejection)) { s.onRejection = append(s.onRejection, fn) }

// Rejected notes that a kubelet has refused a pod.
func (s *State) Rejected(node string, pod *api.Pod, why cri.Why) {
	record := s.Pod(pod.Key)
	fresh := record.Rejected != pod.UID
	s.abandon(pod, true)
	for _, i := range record.Instances {
		if i.Node.Name == node && i.Pod.UID == pod.UID && !i.Stopping {
			fresh = false
			s.doom(Kill{Instance: i, Rejected: true, Why: why})
		}
	}
	if fresh {
		s.onRejection.tell(Rejection{Node: node, Pod: pod, Why: why})
	}
}
