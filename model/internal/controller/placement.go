package controller

import (
	"cmp"
	"slices"

	"example.com/simrun/model/internal/api"
	"example.com/simrun/model/internal/slab"
)

// feasibleSample is how many fitting nodes are compared, upstream's
// minFeasibleNodesToFind.
const feasibleSample = 100

// Placer is the scheduler's cache and algorithm: among nodes that fit, the one
// with the fewest pods of the same owner, then with the fewest pods. It leaves
// out affinity, taints, priorities and volumes.
type Placer struct {
	nodes  []*berth
	byName api.ByNode[*berth]
	cursor int // where the next search starts
	placed api.Table[placement]
	memory slab.Of[berth]
}

// berth is a node with what has been placed on it.
type berth struct {
	// known is set if there is such a Node, and open if it is also schedulable.
	open, known bool
	room        api.Room
	load        api.Load
	owners      []api.UID
	name        string
}

type placement struct {
	berth *berth
	pod   *api.Pod
}

func (p *Placer) berth(name string) *berth {
	b := p.byName.Get(name)
	if b == nil {
		b = p.memory.New()
		b.name, p.nodes = name, append(p.nodes, b)
		p.byName.Add(name, b)
	}
	return b
}

// SetNode records a Node, or with nil that it is gone.
func (p *Placer) SetNode(name string, node *api.Node) {
	b := p.berth(name)
	if b.known, b.open = node != nil, node != nil && !node.Unschedulable; b.known {
		b.room = node.Room()
	}
}

// Place counts a pod on a node, in place of any earlier pod of that name.
func (p *Placer) Place(pod *api.Pod, node string) {
	p.Remove(pod.Key)
	b := p.berth(node)
	b.load.Add(pod.Template)
	b.owners = append(b.owners, pod.Controller().UID)
	*p.placed.At(pod.Key) = placement{b, pod}
}

// Remove stops counting a pod, and reports whether it was counted.
func (p *Placer) Remove(key *api.Key) bool {
	was := p.placed.Get(key)
	if was.berth == nil {
		return false
	}
	was.berth.load.Remove(was.pod.Template)
	i := slices.Index(was.berth.owners, was.pod.Controller().UID)
	was.berth.owners = slices.Delete(was.berth.owners, i, i+1)
	*p.placed.At(key) = placement{}
	return true
}

// Choose returns the best node for a pod, or "" if it fits none. As upstream, the
// next search starts where this one ends.
func (p *Placer) Choose(pod *api.Pod) string {
	name, _ := p.search(pod)
	return name
}

// Deal is Choose for the pods of the start. Where a search sees only some of the
// nodes, the next starts just past its choice. So a workload's pods lie on
// neighbouring nodes, and what is used together is close together in memory.
func (p *Placer) Deal(pod *api.Pod) string {
	name, next := p.search(pod)
	if len(p.nodes) > feasibleSample {
		p.cursor = next
	}
	return name
}

// search returns the best node, and the place of the one after it.
func (p *Placer) search(pod *api.Pod) (name string, next int) {
	owner := pod.Controller().UID
	var best *berth
	bestSiblings, found := 0, 0
	for tried := 0; tried < len(p.nodes) && found < feasibleSample; tried++ {
		b := p.nodes[p.cursor]
		if p.cursor++; p.cursor == len(p.nodes) {
			p.cursor = 0
		}
		if !b.open || b.load.Fit(pod.Template, &b.room) != api.Fits {
			continue
		}
		found++
		if best != nil && bestSiblings == 0 && b.load.Pods >= best.load.Pods {
			continue
		}
		siblings := 0
		for _, o := range b.owners {
			if o == owner && o != 0 {
				siblings++
			}
		}
		if best == nil || cmp.Or(cmp.Compare(siblings, bestSiblings), cmp.Compare(b.load.Pods, best.load.Pods)) < 0 {
			best, bestSiblings, next = b, siblings, p.cursor
		}
	}
	if best == nil {
		return "", p.cursor
	}
	return best.name, next
}

// Fits reports whether a node that is known has room for a pod.
func (p *Placer) Fits(pod *api.Pod, node string) bool {
	b := p.berth(node)
	return !b.known || b.load.Fit(pod.Template, &b.room) == api.Fits
}
