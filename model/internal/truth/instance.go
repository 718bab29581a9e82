package truth

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
)

// Node is a machine, as far as it bears on what runs.
type Node struct {
	Name string
	// HearsAPI is set if it has a kubelet with an API source.
	HearsAPI bool
	// Instances are the containers that its runtime lists.
	Instances []*Instance
}

// Kubelet names the node's kubelet.
func Kubelet(node string) string { return "kubelet/" + node }

// AddNode notes a new machine.
func (s *State) AddNode(name string, hearsAPI bool) {
	s.nodes[name] = &Node{Name: name, HearsAPI: hearsAPI}
}

// Node returns the machine of that name, or nil.
func (s *State) Node(name string) *Node { return s.nodes[name] }

// KubeletStarted notes a new life of a node's kubelet.
func (s *State) KubeletStarted(node string) { s.onKubelet.tell(s.nodes[node]) }

// Instance is a container on a node.
type Instance struct {
	*cri.Container
	Node *Node

	counted bool // among its pod's starts
	doomed  bool // a kubelet has stopped or rejected it
}

// Wanted reports whether an instance's source still assigns its UID and spec to
// its node.
func (s *State) Wanted(i *Instance) bool {
	pod := s.Assigned(i.Pod.Key)
	return pod != nil && pod.UID == i.Pod.UID && pod.Node == i.Node.Name && pod.Template.Hash == i.Pod.Template.Hash
}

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
	if c.Started && !i.counted {
		i.counted = true
		pod.starts++
	}
	if c.Gone {
		gone := func(other *Instance) bool { return other == i }
		pod.Instances, i.Node.Instances = slices.DeleteFunc(pod.Instances, gone), slices.DeleteFunc(i.Node.Instances, gone)
	}
	s.onInstance.tell(i)
}

// Kill is a kubelet's first decision to be rid of an instance.
type Kill struct {
	*Instance
	// Rejected is set if it refused the pod, and has yet to stop the container.
	Rejected bool
	Why      cri.Why
}

func (s *State) doom(kill Kill) {
	if !kill.doomed {
		kill.doomed = true
		s.onKill.tell(kill)
	}
}

// Killed implements [cri.Observer].
func (s *State) Killed(_ string, c *cri.Container, why cri.Why) {
	s.doom(Kill{Instance: s.Pod(c.Pod.Key).instance(c), Why: why})
}

// Rejected notes that a kubelet has refused a pod.
func (s *State) Rejected(node string, pod *api.Pod, why cri.Why) {
	record := s.Pod(pod.Key)
	if assigned := s.Assigned(pod.Key); record.Rejected == 0 || (assigned != nil && assigned.UID == pod.UID) {
		record.Rejected = pod.UID
	}
	for _, i := range record.Instances {
		if i.Node.Name == node && i.Pod.UID == pod.UID && !i.Stopping {
			s.doom(Kill{Instance: i, Rejected: true, Why: why})
		}
	}
}
