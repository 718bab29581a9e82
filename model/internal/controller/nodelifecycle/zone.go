package nodelifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Upstream's defaults.
const (
	usualRate      rate.Limit = 0.1 // nodes a second
	reducedRate    rate.Limit = 0.01
	largeZone                 = 50
	unhealthyShare            = 0.55
	taintingPeriod            = 100 * time.Millisecond

	// excludeDisruption is the label of a node that its zone's health leaves out.
	excludeDisruption = "node.kubernetes.io/exclude-disruption"
)

type zoneState uint8

const (
	// unseen is the state of a zone in which the last pass could judge no node.
	unseen zoneState = iota
	normal
	partlyDisrupted
	fullyDisrupted
)

// zones is the zones of the nodes, in order of appearance.
type zones struct {
	all      []*zone
	byName   map[zoneName]*zone
	tainters controller.Routines
}

type zoneName struct{ region, zone string }

// zone has a queue of nodes to taint, which stands for RateLimitedTimedQueue.
type zone struct {
	name zoneName
	// size counts its cached nodes, but for those that are excluded.
	size int
	// ready and unready are the count of the pass under way.
	ready, unready int
	state          zoneState

	waiting []*api.Key
	// queued has the waiting nodes, and those that have had their turn and not been forgotten.
	queued  map[*api.Key]bool
	limiter *rate.Limiter
	turn    sim.Timer
	busy    bool
}

// zoneOf stands for GetZoneKey.
func (zs *zones) zoneOf(node *api.Node) *zone {
	name := zoneName{
		region: cmp.Or(node.Labels[corev1.LabelFailureDomainBetaRegion], node.Labels[corev1.LabelTopologyRegion]),
		zone:   cmp.Or(node.Labels[corev1.LabelFailureDomainBetaZone], node.Labels[corev1.LabelTopologyZone]),
	}
	z := zs.byName[name]
	if z == nil {
		if zs.byName == nil {
			zs.byName = map[zoneName]*zone{}
		}
		z = &zone{name: name, state: normal, queued: map[*api.Key]bool{}, limiter: rate.NewLimiter(usualRate, 1)}
		zs.all, zs.byName[name] = append(zs.all, z), z
	}
	return z
}

func counts(node *api.Node) bool { return node != nil && !node.Labels.Has(excludeDisruption) }

// count adds a cached node to its zone or, with -1, takes it away.
func (zs *zones) count(node *api.Node, sign int) {
	if counts(node) {
		zs.zoneOf(node).size += sign
	}
}

// beginCensus counts as ready the nodes that a pass leaves out, if it can judge any.
func (zs *zones) beginCensus(examined []*api.Node, judging bool) {
	for _, z := range zs.all {
		if z.state == unseen { // as addPodEvictorForNewZone
			clear(z.queued)
			z.waiting, z.limiter = nil, rate.NewLimiter(usualRate, 1)
		}
		z.ready, z.unready = 0, 0
		if judging {
			z.ready = z.size
		}
	}
	for _, node := range examined {
		if judging && counts(node) {
			zs.zoneOf(node).ready--
		}
	}
}

func (zs *zones) tally(node *api.Node) {
	switch {
	case !counts(node):
	case node.ReportedReady():
		zs.zoneOf(node).ready++
	default:
		zs.zoneOf(node).unready++
	}
}

// computeState stands for ComputeZoneState.
func (z *zone) computeState() zoneState {
	switch {
	case z.ready+z.unready == 0:
		return unseen
	case z.ready == 0:
		return fullyDisrupted
	case z.unready > 2 && float32(z.unready)/float32(z.ready+z.unready) >= unhealthyShare:
		return partlyDisrupted
	}
	return normal
}

// rateIn stands for setLimiterInZone.
func (z *zone) rateIn(state zoneState) rate.Limit {
	switch {
	case state != partlyDisrupted:
		return usualRate
	case z.ready+z.unready > largeZone:
		return reducedRate
	}
	return 0
}

// handleDisruption sets the zones' rates. If no node anywhere is ready, the controller
// blames itself: it takes its NoExecute taints off, and adds none.
func (c *lifecycle) handleDisruption(w *controller.Worker, examined []*api.Node) {
	allAre, allWere := true, true
	for _, z := range c.all {
		if state := z.computeState(); state != unseen {
			allAre = allAre && state == fullyDisrupted
			allWere = allWere && z.state == fullyDisrupted
		}
	}
	now := w.Thread.Kernel().Elapsed()
	switch {
	case allAre && !allWere:
		sim.Emit(w.Thread, sim.Kind(spec.ZoneDisrupted), c.Process.Name(), sim.Text("finds no node ready, and stops evicting"))
		for _, node := range examined {
			c.markReachable(w, node)
		}
	case allWere && !allAre:
		sim.Emit(w.Thread, sim.Kind(spec.ControllerDecided), c.Process.Name(), sim.Text("finds a node ready again, and gives every node its grace afresh"))
		c.reprieved = now
	}
	for _, z := range c.all {
		state, limit := z.computeState(), rate.Limit(0)
		if !allAre {
			limit = z.rateIn(state)
		}
		if state == partlyDisrupted && z.state != state {
			sim.Emit(w.Thread, sim.Kind(spec.ZoneDisrupted), c.Process.Name(), disruptionNote{z.name.zone, z.unready, z.ready + z.unready, limit})
		}
		if state != unseen && (z.state != state || allAre != allWere) {
			c.swapLimiter(z, limit)
		}
		z.state = state
	}
}

// swapLimiter stands for SwapLimiter: a limiter that had no token left passes none on.
func (c *lifecycle) swapLimiter(z *zone, limit rate.Limit) {
	if z.limiter.Limit() == limit {
		return
	}
	now := c.Thread.Kernel().Now()
	spent := z.limiter.Limit() == 0 || z.limiter.TokensAt(now) < 1
	z.limiter = rate.NewLimiter(limit, 1)
	if spent {
		z.limiter.ReserveN(now, 1)
	}
	z.turn.Stop()
	c.wakeTainter(z)
}

func (z *zone) enqueue(node *api.Key) {
	if !z.queued[node] {
		z.queued[node], z.waiting = true, append(z.waiting, node)
	}
}

func (z *zone) forget(node *api.Key) {
	if z.queued[node] {
		delete(z.queued, node)
		z.waiting = slices.DeleteFunc(z.waiting, func(key *api.Key) bool { return key == node })
	}
}

// wakeTainter arranges the first run of doNoExecuteTaintingPass that will have a token.
func (c *lifecycle) wakeTainter(z *zone) {
	if len(z.waiting) == 0 || z.limiter.Limit() == 0 || z.busy || z.turn.Pending() {
		return
	}
	lacking := 1 - z.limiter.TokensAt(c.Thread.Kernel().Now())
	wait := time.Duration(lacking / float64(z.limiter.Limit()) * float64(time.Second))
	z.turn = c.Workers.Thread().After(timing.Shift(timing.Phase(timing.Fixed(taintingPeriod)), wait+time.Millisecond), func() {
		z.busy = true
		c.tainters.Go(func(w *controller.Worker) {
			c.taintNext(w, z)
			z.busy = false
			c.wakeTainter(z)
		})
	})
}

func (c *lifecycle) taintNext(w *controller.Worker, z *zone) {
	if len(z.waiting) == 0 || z.limiter.Limit() == 0 {
		return
	}
	allowed := z.limiter.AllowN(w.Thread.Kernel().Now(), 1)
	if !allowed {
		return
	}
	key := z.waiting[0]
	z.waiting = z.waiting[1:]
	node := api.As[*api.Node](c.nodes.Get(key))
	if node == nil || node.Ready() {
		return
	}
	w.Thread.Kernel().Because(c.health.Get(key).cause)
	right, wrong := noExecuteFor(node)
	err := swapTaints(w, node, taintChange{add: []corev1.Taint{right}, remove: []corev1.Taint{wrong}})
	if err != nil && z.queued[key] && !slices.Contains(z.waiting, key) {
		z.waiting = append(z.waiting, key)
	}
}

type disruptionNote struct {
	zone          string
	unready, size int
	limit         rate.Limit
}

func (n disruptionNote) String() string {
	where := "the cluster"
	if n.zone != "" {
		where = "zone " + n.zone
	}
	verb := "slows"
	if n.limit == 0 {
		verb = "stops"
	}
	return fmt.Sprintf("finds %d of the %d nodes of %s unready, and %s its evictions there", n.unready, n.size, where, verb)
}
