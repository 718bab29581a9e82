package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// evictionRetry is how long kubectl drain waits after a refusal.
const evictionRetry = 5 * time.Second

type drainAction spec.Drain

func (a drainAction) Subject() string { return string(a.Nodes) }
func (a drainAction) String() string  { return "drains " + a.Subject() }

func (a drainAction) do(c *cluster, s *step) error {
	d := &drain{drainAction: a}
	for _, n := range c.nodesNamedBy(a.Nodes) {
		if key := n.Declared.Key; a.Nodes.Match(key.Path) && c.store.Get(key) != nil {
			d.queue = append(d.queue, key)
		}
	}
	if len(d.queue) == 0 {
		return api.ErrNotFound
	}
	c.begin(s, d)
	return nil
}

// drain is kubectl drain --ignore-daemonsets --force, for one node after another.
type drain struct {
	drainAction
	// queue has the nodes that are not yet empty. The rest is about the first, once begun is set.
	queue []*api.Key
	begun bool
	// cordoned is set if the node was schedulable until then.
	cordoned bool
	deadline time.Duration
	// tenants are the pods that it had at that time, and that have yet to go.
	tenants []tenant
	// failure is the first error other than a refusal. It ends the drain once the other pods have gone.
	failure error
}

type tenant struct {
	*api.Meta
	// retry is when to ask for its eviction. It is sim.Never once that has been granted.
	retry time.Duration
}

func (d *drain) poll(c *cluster) (done bool, err error) {
	cause := c.kernel.Cause()
	for len(d.queue) > 0 && !done {
		if !d.begun {
			d.begin(c)
		}
		d.evict(c, cause)
		if len(d.tenants) > 0 && c.kernel.Elapsed() < d.deadline {
			return false, nil
		}
		if len(d.tenants) > 0 {
			d.failure = cmp.Or(d.failure, fmt.Errorf("%s after %s", d.awaited(), spec.FormatDuration(d.Timeout)))
		}
		if d.failure == nil {
			d.release(c)
		}
		done = d.failure != nil
	}
	note := "has drained " + d.Subject()
	if d.failure != nil {
		note = "gives up its drain of " + d.queue[0].Path + ": " + d.failure.Error()
	}
	sim.Emit(c.director, sim.Kind(spec.DrainFinished), d.Subject(), sim.Text(note))
	return true, d.failure
}

// begin cordons the node, and lists its pods once, as kubectl does.
func (d *drain) begin(c *cluster) {
	c.moved()
	d.begun, d.deadline = true, sim.Never
	if d.Timeout > 0 {
		d.deadline = c.kernel.Elapsed() + d.Timeout
	}
	d.cordoned = d.cordon(c, true)
	var pods []*api.Pod
	for _, object := range c.store.PodsOn(d.queue[0].Name).List().Items {
		if pod := api.As[*api.Pod](object); !c.staysInDrain(pod) {
			pods = append(pods, pod)
		}
	}
	slices.SortFunc(pods, c.truth.OldestFirst)
	for _, pod := range pods {
		d.tenants = append(d.tenants, tenant{Meta: &pod.Meta})
	}
}

// staysInDrain stands for kubectl's mirrorPodFilter and daemonSetFilter.
func (c *cluster) staysInDrain(pod *api.Pod) bool {
	owner := pod.Controller().Key
	daemon := owner != nil && owner.Kind == spec.KindDaemonSet && c.store.Get(owner) != nil
	return pod.Mirrors != 0 || (daemon && !pod.Status.Phase.Terminal())
}

// cordon reports whether it changed the node, which may have been deleted.
func (d *drain) cordon(c *cluster, unschedulable bool) bool {
	node := api.As[*api.Node](c.store.Get(d.queue[0]))
	if node == nil || node.Unschedulable == unschedulable {
		return false
	}
	d.failure = cmp.Or(d.failure, c.change(node.Key, []spec.Change{spec.SetUnschedulable(unschedulable)}))
	return true
}

// evict asks for the evictions that are due, and forgets the pods that have gone.
func (d *drain) evict(c *cluster, cause sim.EventID) {
	now := c.kernel.Elapsed()
	for i := range d.tenants {
		t := &d.tenants[i]
		if t.retry > now || c.gone(t.Meta) {
			continue
		}
		c.kernel.Because(cause)
		switch err := c.evict(t.Key); {
		case err == nil:
			t.retry = sim.Never
			c.moved()
		case api.TooManyRequests(err):
			t.retry = now + evictionRetry
		default:
			d.failure, t.Meta = cmp.Or(d.failure, fmt.Errorf("%s: %w", t.Key.Path, err)), nil
		}
	}
	before := len(d.tenants)
	d.tenants = slices.DeleteFunc(d.tenants, func(t tenant) bool { return t.Meta == nil || c.gone(t.Meta) })
	if len(d.tenants) < before {
		c.moved()
	}
}

// release ends the turn of a node that is empty.
func (d *drain) release(c *cluster) {
	node := d.queue[0].Path
	sim.Emit(c.director, sim.Kind(spec.NodeDrained), node, sim.Text("has emptied "+node))
	if d.cordoned && string(d.Nodes) != node {
		d.cordon(c, false)
	}
	if d.failure == nil {
		d.queue, d.begun = d.queue[1:], false
	}
}

func (d *drain) awaited() string {
	t := d.tenants[0]
	if t.retry == sim.Never {
		return t.Key.Path + " was still terminating on " + d.queue[0].Path
	}
	return "a budget still kept " + t.Key.Path + " on " + d.queue[0].Path
}

func (d *drain) limit() time.Duration { return d.deadline }
