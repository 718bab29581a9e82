package scheduler

import (
	"cmp"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
)

// feasibleSample is how many fitting nodes are compared, upstream's
// minFeasibleNodesToFind.
const feasibleSample = 100

// Placer is the scheduler's cache and algorithm: among nodes that pass the hard rules,
// the one with the fewest pods of the same owner, then with the fewest pods. It leaves
// out upstream's scoring, priorities and volumes.
type Placer struct {
	nodes  []*nodeInfo
	byName map[string]*nodeInfo
	cursor int // where the next search starts
	placed api.Table[placement]
	// openWith[n] is how many open nodes have n pods.
	openWith []int
	// census is nil until a pod has rules about others. From then on it has every placed pod.
	census *census
}

// nodeInfo is a node with what has been placed on it.
type nodeInfo struct {
	// object is nil if there is no such Node.
	object *api.Node
	// open is set if it welcomes a pod that has only the default tolerations.
	open   bool
	room   api.Room
	load   api.Load
	owners []api.UID
	name   string
}

type placement struct {
	node *nodeInfo
	pod  *api.Pod
	// owner is the one under which the node counts the pod.
	owner api.UID
}

func (p *Placer) node(name string) *nodeInfo {
	n := p.byName[name]
	if n == nil {
		if p.byName == nil {
			p.byName, p.openWith = map[string]*nodeInfo{}, make([]int, 0, 8)
		}
		n = &nodeInfo{name: name}
		p.nodes, p.byName[name] = append(p.nodes, n), n
	}
	return n
}

// tally counts a node into openWith or, with -1, out of it.
func (p *Placer) tally(n *nodeInfo, sign int) {
	if !n.open {
		return
	}
	for len(p.openWith) <= n.load.Pods {
		p.openWith = append(p.openWith, 0)
	}
	p.openWith[n.load.Pods] += sign
}

// SetNode records a Node, or with nil that it is gone.
func (p *Placer) SetNode(name string, node *api.Node) {
	n := p.node(name)
	p.tally(n, -1)
	n.object, n.open = node, node != nil && node.Welcomes(api.DefaultTolerations)
	if node != nil {
		n.room = node.Room()
	}
	p.tally(n, +1)
}

// Place counts a pod on a node, in place of any earlier pod of that name.
func (p *Placer) Place(pod *api.Pod, node string) {
	p.Remove(pod.Key)
	n := p.node(node)
	p.tally(n, -1)
	n.load.Add(pod.Template)
	p.tally(n, +1)
	n.owners = append(n.owners, pod.Controller().UID)
	if pod.HasPodRules() {
		p.takeCensus()
	}
	p.record(placement{n, pod, pod.Controller().UID})
}

func (p *Placer) record(placed placement) {
	*p.placed.At(placed.pod.Key) = placed
	if p.census != nil {
		p.census.add(placed)
	}
}

// refresh takes in a later version of a counted pod, whose template and node are as they were.
func (p *Placer) refresh(pod *api.Pod) {
	was := p.placed.Get(pod.Key)
	if p.census != nil {
		p.census.remove(pod.Key)
	}
	p.record(placement{was.node, pod, was.owner})
}

// Remove stops counting a pod, if it was counted.
func (p *Placer) Remove(key *api.Key) {
	was := p.placed.Get(key)
	n := was.node
	if n == nil {
		return
	}
	p.tally(n, -1)
	n.load.Remove(was.pod.Template)
	p.tally(n, +1)
	i := slices.Index(n.owners, was.owner)
	n.owners = slices.Delete(n.owners, i, i+1)
	if p.census != nil {
		p.census.remove(key)
	}
	*p.placed.At(key) = placement{}
}

// Choose returns the best node for a pod, or "" if it fits none.
func (p *Placer) Choose(pod *api.Pod) string {
	c := p.begin(pod)
	return p.search(&c)
}

// search stops at a node that no other can beat. As upstream, the next one starts past
// the sample.
func (p *Placer) search(c *cycle) string {
	if c.pod.Target != "" {
		return p.try(c, c.pod.Target)
	}
	owner, fewest := c.pod.Controller().UID, 0
	if c.tolerations == nil {
		fewest = slices.IndexFunc(p.openWith, func(nodes int) bool { return nodes > 0 })
	}
	if len(p.nodes) == 0 {
		return ""
	}
	var best *nodeInfo
	bestSiblings, tried, found := 0, 0, 0
	for tried < len(p.nodes) && found < feasibleSample && (best == nil || bestSiblings > 0 || best.load.Pods > fewest) {
		n := p.nodes[(p.cursor+tried)%len(p.nodes)]
		tried++
		v := c.filter(n)
		c.tally[v]++
		if v != feasible {
			continue
		}
		found++
		if best != nil && bestSiblings == 0 && n.load.Pods >= best.load.Pods {
			continue
		}
		siblings := n.podsOf(owner)
		if best == nil || cmp.Or(cmp.Compare(siblings, bestSiblings), cmp.Compare(n.load.Pods, best.load.Pods)) < 0 {
			best, bestSiblings = n, siblings
		}
	}
	p.cursor = (p.cursor + min(tried+feasibleSample-found, len(p.nodes))) % len(p.nodes)
	if best == nil {
		return ""
	}
	return best.name
}

// try is a search of one node.
func (p *Placer) try(c *cycle, node string) string {
	v := absent
	if n := p.byName[node]; n != nil {
		v = c.filter(n)
	}
	c.tally[v]++
	if v != feasible {
		return ""
	}
	return node
}

func (n *nodeInfo) podsOf(owner api.UID) (pods int) {
	for _, o := range n.owners {
		if o == owner && o != 0 {
			pods++
		}
	}
	return pods
}

// Fits reports whether a node that is known has room for a pod.
func (p *Placer) Fits(pod *api.Pod, node string) bool {
	n := p.node(node)
	return n.object == nil || n.load.Fit(pod.Template, &n.room) == api.Fits
}
