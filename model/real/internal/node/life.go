package node

import (
	"context"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/kubelet"
	"k8s.io/kubernetes/pkg/kubelet/cm/resourceupdates"
	"k8s.io/kubernetes/pkg/kubelet/status"
	kubetypes "k8s.io/kubernetes/pkg/kubelet/types"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/real/internal/node/private"
	"example.com/simrun/model/real/internal/node/shim"
	"example.com/simrun/model/real/internal/node/static"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	housekeepingPeriod = 2 * time.Second
	// lull is long enough for a relist and then a cleanup, after which a kubelet has
	// nothing more to find out.
	lull = housekeepingPeriod + time.Second
	// statusRetry is how long a status that could not be written may wait for another try.
	statusRetry = 10 * time.Second
	// newsBuffer is PLEG's, whose events are as many.
	newsBuffer = 1000
)

// life is one life of a node's kubelet. Only one goroutine runs at a time, so its own
// goroutines use these fields too, but they leave every event to the kernel's.
type life struct {
	*node
	*world.Life
	thread  sim.Thread
	runtime *shim.Client
	// site is nil if it has no http source.
	site   *static.Site
	inlets []*inlet
	// news wakes the sync loop, and has it sync the pods that are named.
	news chan resourceupdates.Update
	// updates is the sync loop's channel. queued is what has been sent to it and not taken.
	updates chan kubetypes.PodUpdate
	queued  []queued
	gate    gate
	beliefs
	// statuses and registered are nil until the kubelet has been made.
	statuses   status.PodStatusProvider
	registered *bool
	// busyUntil is the earliest time, on the goroutines' clock, at which it can be idle.
	busyUntil time.Time
	// posted is set if anything has been posted since the sync loop last looked at its inputs.
	posted bool
	// lastUpdate is when, on that clock, the sync loop last took one.
	lastUpdate time.Time
}

func (n *node) start() cluster.Kubelet {
	l := &life{node: n, thread: n.process.Thread(), news: make(chan resourceupdates.Update, newsBuffer), beliefs: newBeliefs()}
	l.Life = n.program.NewLife(l.thread, n.Client, func(process.Life) {})
	l.OnLog, l.runtime, n.life = l.logged, n.shim.Connect(l.Life.Life, l), l
	n.process.Adopt(l)
	l.openSources()
	l.showGate()
	l.keepBusy(0)
	configuration := l.configuration()
	l.Go(func(ctx context.Context) { l.run(ctx, configuration) })
	return l
}

// post has the kernel's goroutine call admit, at the present time.
func (l *life) post(admit func()) {
	l.posted = true
	l.Post(nil, guest.PhaseGate, "", admit)
}

// selecting holds the sync loop while it is paused. It first lets the kernel hear what the
// loop has done, since a pause may be triggered by that.
func (l *life) selecting() {
	if l.posted {
		l.posted = false
		l.yield()
	}
	l.Checkpoint()
}

// yield waits until the kernel has heard all that has been posted.
func (l *life) yield() {
	// It fails only for the dead, who never run again.
	_ = l.Park(context.Background(), guest.Gate{}, func(release func()) { l.thread.At(0, release) })
}

// holdWorkers has a pod worker yield before it takes up an update. So a fault that the sync
// loop's doings trigger comes before the requests that follow from them.
func (l *life) holdWorkers(k *kubelet.Kubelet) {
	*private.Field[func(types.UID, chan struct{}) <-chan struct{}](k, "podWorkers", "workerChannelFn") = func(_ types.UID, in chan struct{}) <-chan struct{} {
		out := make(chan struct{}, 1)
		go func() {
			defer close(out)
			for range in {
				l.yield()
				select {
				case out <- struct{}{}:
				default: // It has been woken already.
				}
			}
		}()
		return out
	}
}

// Pause implements [process.Life]. The sync loop stops when it next looks at its inputs,
// so one that is waiting for them is woken.
func (l *life) Pause(loopOnly bool) {
	l.Life.Pause(loopOnly)
	if loopOnly {
		l.wakeLoop()
	}
}

// Resume implements [process.Life].
func (l *life) Resume(loopOnly bool) bool {
	l.keepBusy(0)
	return l.Life.Resume(loopOnly)
}

// HealthChanged implements [shim.Kubelet].
func (l *life) HealthChanged(uid types.UID) {
	l.thread.At(0, func() {
		l.wakeLoop(string(uid))
		l.Bubble.Settle()
	})
}

func (l *life) wakeLoop(uids ...string) {
	select {
	case l.news <- resourceupdates.Update{PodUIDs: uids}:
	default: // The pods are left to their resync.
	}
}

// keepBusy says that the kubelet may act again after a wait.
func (l *life) keepBusy(wait time.Duration) {
	if until := time.Now().Add(wait + lull); until.After(l.busyUntil) {
		l.busyUntil = until
	}
}

// Idle implements [cluster.Kubelet]. The kubelet's timers never stop, so it goes by a
// lull, and by the few longer waits that it knows of.
func (l *life) Idle() bool {
	now := time.Now()
	if now.Before(l.busyUntil) || now.Sub(l.shim.Changed()) < lull || (l.Config.WarmingUp && now.Before(l.aged)) {
		return false
	}
	if !l.Life.Idle() || len(l.queued) > 0 || l.statuses == nil || l.shim.Expectant() || slices.ContainsFunc(l.inlets, (*inlet).behind) {
		return false
	}
	if l.owesItsNode() || (l.folder != nil && l.folder.Busy()) {
		return false
	}
	if now.Sub(l.lastUpdate) < statusRetry+lull && slices.ContainsFunc(l.Store.PodsOn(l.Name()).List().Items, l.owesStatus) {
		return false
	}
	for c := range l.shim.Running {
		if l.condemned(c.UID) || (c.Passes(spec.ReadinessProbe) && l.believesUnready(c)) {
			return false
		}
	}
	return true
}

// owesItsNode reports whether the kubelet has yet to register, or to say that it is ready.
func (l *life) owesItsNode() bool {
	node := api.As[*api.Node](l.Store.Get(l.Declared.Key))
	return l.NodeFeed != nil && (!*l.registered || (node != nil && !node.ReportedReady()))
}

// owesStatus reports whether the status manager has a phase or a readiness for a pod that the
// store lacks. It may wait for its next tick to write that.
func (l *life) owesStatus(stored api.Object) bool {
	pod := api.As[*api.Pod](stored)
	status, known := l.statuses.GetPodStatus(rest.UID(pod.UID))
	return known && (podutil.IsPodPhaseTerminal(status.Phase) != pod.Status.Phase.Terminal() || podutil.IsPodReadyConditionTrue(status) != pod.Status.Ready())
}

func (l *life) believesUnready(c shim.Running) bool {
	pod, _ := l.statuses.GetPodStatus(c.UID)
	unready := func(s v1.ContainerStatus) bool { return !s.Ready && shim.ID(&s) == c.ID }
	return slices.ContainsFunc(pod.ContainerStatuses, unready) || slices.ContainsFunc(pod.InitContainerStatuses, unready)
}
