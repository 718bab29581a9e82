package invariant

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// occupants lists the pods that truly take up room on a node, but for one: those that
// run there, and those that its sources hold and that have neither been refused nor
// been reported as over. A pod that is being
// resized is there in each of its versions.
func (c *Case) occupants(node string, but api.UID) []*api.Pod {
	pods := slices.DeleteFunc(c.PodsOn(node), func(pod *api.Pod) bool {
		record := c.Pod(pod.Key)
		return pod.Status.Phase.Terminal() || (record.Rejected == pod.UID && record.Refused)
	})
	if n := c.Node(node); n != nil {
		for _, i := range n.Instances {
			pods = append(pods, i.Pod)
		}
	}
	return slices.DeleteFunc(pods, func(pod *api.Pod) bool { return pod.UID == but })
}

// demand is what some pods ask of a node.
type demand struct {
	spec.Resources
	pods int
}

// demandOf counts each pod once, at the most that any version of it asks for.
func demandOf(pods []*api.Pod) (total demand) {
	counted := map[api.UID]spec.Resources{}
	for _, pod := range pods {
		had, asks := counted[pod.UID], pod.Template.Requests
		if allocated := pod.Status.Allocated; allocated != nil {
			asks = larger(asks, *allocated)
		}
		asks = larger(asks, had)
		counted[pod.UID] = asks
		total.MilliCPU, total.Memory = total.MilliCPU+asks.MilliCPU-had.MilliCPU, total.Memory+asks.Memory-had.Memory
	}
	total.pods = len(counted)
	return total
}

func larger(a, b spec.Resources) spec.Resources {
	return spec.Resources{MilliCPU: max(a.MilliCPU, b.MilliCPU), Memory: max(a.Memory, b.Memory)}
}

// leavesRoom reports whether a node can take one more pod. A capacity of zero has no limit.
func (d demand) leavesRoom(n *api.Node, asks spec.Resources) bool {
	within := func(asked, used, capacity int64) bool { return asked == 0 || capacity == 0 || used+asked <= capacity }
	return d.pods < n.MaxPods && within(asks.MilliCPU, d.MilliCPU, n.Capacity.MilliCPU) && within(asks.Memory, d.Memory, n.Capacity.Memory)
}

// nodeObject is the Node of that name, or nil.
func (c *Case) nodeObject(name string) *api.Node {
	return api.As[*api.Node](c.Store.Get(c.Store.Key(nodeRef(name))))
}

func nodeRef(name string) spec.Ref { return spec.Node{Name: name}.Ref() }

func nodePath(name string) string { return nodeRef(name).String() }
