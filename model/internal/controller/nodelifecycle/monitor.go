package nodelifecycle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// An update that fails is tried again at each tick of a poll, and once more when that has run out.
const updateRetry, updatePatience = 20 * time.Millisecond, 100 * time.Millisecond

// errUnverified is upstream's shortCircuitError: the node is left for the next pass.
var errUnverified = errors.New("the cached lease may be stale")

// monitor is the state of monitorNodeHealth.
type monitor struct {
	passes    controller.Periodic
	examiners controller.Routines
	health    api.Table[*health]
	// suspects has the nodes that the next pass will examine. Each one's health says so.
	suspects []*api.Key
	// grace is the flag node-monitor-grace-period.
	grace time.Duration
	// reprieved is when every node's grace last began afresh.
	reprieved time.Duration
	// liveLease is the version of a lease that was read live, and was not the cached one.
	liveLease api.Version
}

// health stands for nodeHealthData.
type health struct {
	suspected bool
	// cause is the event that last made it so.
	cause sim.EventID
	// examined is set once probed and status mean something.
	examined bool
	// probed is the time of the pass that last saw a new heartbeat.
	probed time.Duration
	status api.NodeStatus
	lease  *api.Lease
	// unmarked is set if some of the node's pods could not be marked unready.
	unmarked bool
}

func (c *lifecycle) suspect(node *api.Key) *health {
	h := c.health.Get(node)
	if h == nil {
		h = &health{}
		*c.health.At(node) = h
	}
	if !h.suspected {
		h.suspected, c.suspects = true, append(c.suspects, node)
	}
	h.cause = c.Thread.Kernel().Cause()
	c.passes.Demand()
	return h
}

// Played implements [api.PulseWatcher].
func (c *lifecycle) Played(key *api.Key, renewed time.Duration) {
	node := api.As[*api.Node](c.nodes.Get(key))
	if node != nil && c.Thread.Alive() {
		c.catchUp(node, renewed)
	}
}

// catchUp makes up for the passes that left out a node whose heartbeat was steady.
func (c *lifecycle) catchUp(node *api.Node, renewed time.Duration) {
	h := c.suspect(node.Key)
	if c.running {
		h.examined, h.probed, h.status, h.lease = true, c.passes.After(renewed), node.Status, c.cachedLease(node.Key)
	}
}

// Listening implements [api.PulseWatcher].
func (c *lifecycle) Listening() bool { return c.Thread.Alive() && c.leases.Current() }

func (c *lifecycle) cachedLease(node *api.Key) *api.Lease {
	return api.As[*api.Lease](c.leases.Get(c.Store().LeaseKey(node.Name)))
}

// pass is one run of monitorNodeHealth.
type pass struct {
	// nodes has the suspects, as they were cached at its start.
	nodes []*api.Node
	// left counts the examinations that have not ended.
	left int
}

func (c *lifecycle) beginPass() {
	p := &pass{}
	for _, key := range c.suspects {
		c.health.Get(key).suspected = false
		if node := api.As[*api.Node](c.nodes.Get(key)); node != nil {
			p.nodes = append(p.nodes, node)
		}
	}
	c.suspects, p.left = c.suspects[:0], len(p.nodes)
	c.beginCensus(p.nodes, !c.leasesLag())
	timing.Shuffle(c.Thread, p.nodes)
	for _, node := range p.nodes {
		c.examiners.Go(func(w *controller.Worker) {
			c.examine(w, node)
			p.left--
			if p.left == 0 {
				c.endPass(w, p)
			}
		})
	}
	if len(p.nodes) == 0 {
		c.examiners.Go(func(w *controller.Worker) { c.endPass(w, p) })
	}
}

func (c *lifecycle) endPass(w *controller.Worker, p *pass) {
	c.handleDisruption(w, p.nodes)
	c.passes.Done()
}

// examine stands for updateNodeFunc.
func (c *lifecycle) examine(w *controller.Worker, cached *api.Node) {
	h := c.health.Get(cached.Key)
	w.Thread.Kernel().Because(h.cause)
	if !cached.Ready() || hasNoExecute(cached) || !c.Pulses.Steady(cached.Key) || h.unmarked {
		c.suspect(cached.Key)
	}
	observed, node, err := c.updateHealth(w, cached, h)
	if err != nil {
		return
	}
	c.tally(node)
	pods := []*api.Pod(nil)
	if !node.Ready() && (observed.ReportedReady() || h.unmarked) {
		pods = c.podsByNode.On(c.pods, node.Key.Name)
	}
	c.processTaints(w, node)
	err = markUnready(w, pods)
	h.unmarked = err != nil
}

// updateHealth retries tryUpdateHealth. It returns the Node that it went by, and what that became.
func (c *lifecycle) updateHealth(w *controller.Worker, node *api.Node, h *health) (observed, current *api.Node, err error) {
	for deadline, last := sim.Never, false; ; {
		current, err = c.tryUpdateHealth(w, node, h)
		if err == nil || errors.Is(err, errUnverified) {
			break
		}
		live, failure := w.Call(api.Get(node.Key))
		if failure != nil {
			return nil, nil, failure
		}
		node = api.As[*api.Node](live)
		if last {
			break
		}
		now := w.Thread.Kernel().Elapsed()
		deadline = min(deadline, now+updatePatience)
		left := max(deadline-now, 0)
		w.Sleep(timing.Fixed(min(left, cmp.Or(left%updateRetry, updateRetry))))
		last = left <= updateRetry
	}
	return node, current, err
}

// tryUpdateHealth stands for tryUpdateNodeHealth.
func (c *lifecycle) tryUpdateHealth(w *controller.Worker, node *api.Node, h *health) (*api.Node, error) {
	if c.leasesLag() {
		return nil, errUnverified
	}
	now, lease := w.Thread.Kernel().Elapsed(), c.cachedLease(node.Key)
	renewed := lease != nil && (h.lease == nil || h.lease.Renewed < lease.Renewed)
	if node.Status.Unreported && h.examined { // A namesake keeps the time of the last heartbeat.
		h.status = node.Status
	}
	if !h.examined || h.status.Heartbeat != node.Status.Heartbeat { // It forgets the lease, which the next pass takes for new.
		h.examined, h.probed, h.status, h.lease = true, now, node.Status, nil
	}
	if c.Pulses.Steady(node.Key) || renewed {
		h.probed, h.lease = now, lease
	}
	silence := now - max(h.probed, c.reprieved)
	grace := c.grace
	if node.Status.Unreported {
		grace = startupGrace
	}
	if silence <= grace {
		return node, nil
	}
	err := c.verifyLease(w, node.Key, h)
	if err != nil || node.Status.Ready == api.NodeUnknown {
		return node, err
	}
	sim.Emit(w.Thread, sim.Kind(spec.NodeUnreachable), node.Key.Path, silenceNote{node.Key, silence})
	node = api.Copy(node)
	node.Status.Ready, node.Status.Unreported, node.Status.Since = api.NodeUnknown, false, now
	_, err = w.Call(api.Update(api.Copy(node)))
	if err == nil {
		h.status = node.Status
	}
	return node, err
}

// verifyLease reads a lease live before its silence is believed (kubernetes#138698).
func (c *lifecycle) verifyLease(w *controller.Worker, node *api.Key, h *health) error {
	if !c.Config.LiveLeaseCheck {
		return nil
	}
	live, err := w.Call(api.Get(c.Store().LeaseKey(node.Name)))
	switch {
	case errors.Is(err, api.ErrNotFound):
		return nil
	case err != nil:
		return errUnverified
	case h.lease != nil && h.lease.Version == live.Metadata().Version:
		return nil
	}
	c.liveLease = max(c.liveLease, live.Metadata().Version)
	sim.Emit(w.Thread, sim.Kind(spec.ControllerDeferred), node.Path, sim.Text("finds its cache of leases stale, and judges no node until that has caught up"))
	return errUnverified
}

// leasesLag stands for the consistency store's EnsureReady.
func (c *lifecycle) leasesLag() bool {
	reached := func(lease api.Object) bool { return lease != nil && lease.Metadata().Version >= c.liveLease }
	if c.liveLease != 0 && slices.ContainsFunc(c.leases.Values(), reached) {
		c.liveLease = 0
	}
	return c.liveLease != 0
}

type silenceNote struct {
	node    *api.Key
	silence time.Duration
}

func (n silenceNote) String() string {
	return fmt.Sprintf("has seen no heartbeat of %s for %s", n.node.Path, spec.FormatDuration(n.silence.Round(time.Second)))
}
