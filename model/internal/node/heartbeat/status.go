package heartbeat

import (
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// reportPeriod is nodeStatusReportFrequency.
	reportPeriod = 5 * time.Minute
	// The runtime is checked every runtimePeriod, and counts as down if the last check is older than runtimePatience.
	runtimePeriod   = 5 * time.Second
	runtimePatience = 30 * time.Second
)

// startStatus stands for the race of fastStatusUpdateOnce, which needs no registration, with syncNodeStatus.
func (l *life) startStatus() {
	node := l.Kubelet.CachedNode()
	if node == nil || node.ReportedReady() || node.Status.Unreported || l.thread.Pick(timing.MapOrder, 2) == 0 {
		l.syncStatus()
		return
	}
	l.call(api.PatchOf(&node.Meta, postStatus{l.now(), true}), func(api.Object, error) { l.syncStatus() })
}

// syncStatus stands for syncNodeStatus.
func (l *life) syncStatus() {
	node := l.Kubelet.CachedNode()
	switch down := l.findsRuntimeDown(); {
	case !l.registered:
		l.register(firstWait)
	case down && node != nil:
		l.call(api.PatchOf(&node.Meta, postNotReady{l.now()}), func(api.Object, error) { l.after(jittered, l.syncStatus) })
	default:
		l.report(1, node)
	}
}

// findsRuntimeDown reports whether the status comes before the check of the runtime, after a long pause.
func (l *life) findsRuntimeDown() bool {
	frozen := l.frozen
	l.frozen = 0
	return frozen > 0 && frozen+l.thread.Draw(timing.Phase(timing.Fixed(runtimePeriod))) > runtimePatience && l.thread.Pick(timing.MapOrder, 2) == 1
}

// register stands for registerWithAPIServer. It is done once in a life, so a Node that is
// deleted later stays so until the kubelet restarts.
func (l *life) register(wait time.Duration) {
	done := func(_ api.Object, err error) {
		if err != nil {
			l.register(min(2*wait, longestWait))
			return
		}
		l.registered = true
		sim.Emit(l.thread, sim.Kind(spec.NodeRegistered), l.node.Path, sim.Text("has registered its Node"))
		l.syncStatus()
	}
	l.after(timing.Fixed(wait), func() {
		node := api.Copy(l.Kubelet.DeclaredNode())
		node.Status = api.NodeStatus{Since: l.now(), Heartbeat: l.now()}
		l.Client.Call(l.thread, api.Create(node), func(created api.Object, err error) {
			if errors.Is(err, api.ErrExists) {
				l.reconcile(done)
				return
			}
			// A report within the second of the creation changes nothing.
			if err == nil && l.thread.Pick(timing.MapOrder, 2) == 1 {
				l.reported()
			}
			done(created, err)
		})
	})
}

// reconcile is the part of tryRegisterWithAPIServer for a Node that exists.
func (l *life) reconcile(done func(api.Object, error)) {
	l.Client.Call(l.thread, api.Get(l.node), func(existing api.Object, err error) {
		patch := restoreLabels(l.Kubelet.DeclaredNode().Labels)
		if err == nil && patch.Apply(existing.Clone()) {
			l.Client.Call(l.thread, api.PatchOf(existing.Metadata(), patch), done)
		} else {
			done(existing, err)
		}
	})
}

// restoreLabels stands for updateDefaultLabels: of the kubelet's own, only these are put back.
type restoreLabels labels.Set

var defaultLabels = [...]string{
	corev1.LabelHostname, corev1.LabelTopologyZone, corev1.LabelTopologyRegion, corev1.LabelFailureDomainBetaZone,
	corev1.LabelFailureDomainBetaRegion, corev1.LabelInstanceTypeStable, corev1.LabelInstanceType,
}

func (p restoreLabels) Apply(object api.Object) (changed bool) {
	m := object.Metadata()
	for _, key := range defaultLabels {
		if value := p[key]; value != "" && m.Labels[key] != value {
			m.Labels, changed = labels.Merge(m.Labels, labels.Set{key: value}), true
		}
	}
	return changed
}

// report stands for tryUpdateNodeStatus. node is nil if it could not be read.
func (l *life) report(try int, node *api.Node) {
	switch {
	case node == nil:
		l.retryReport(try)
	case node.ReportedReady() && l.now() < l.reportDue:
		l.after(jittered, l.syncStatus)
	default:
		l.call(api.PatchOf(&node.Meta, postStatus{l.now(), !node.ReportedReady()}), func(_ api.Object, err error) {
			if err != nil {
				l.retryReport(try)
				return
			}
			l.reported()
			l.after(jittered, l.syncStatus)
		})
	}
}

func (l *life) reported() {
	l.reportDue = l.now() + l.thread.Draw(sim.Latency{Site: timing.Jitter, Min: reportPeriod / 2, Max: reportPeriod * 3 / 2})
}

// retryReport reads the Node live, as every try but the first does.
func (l *life) retryReport(failed int) {
	if failed == tries {
		l.after(jittered, l.syncStatus)
		return
	}
	l.call(api.Get(l.node), func(live api.Object, _ error) { l.report(failed+1, api.As[*api.Node](live)) })
}

// postStatus has only what differs from the version that the kubelet read.
type postStatus struct {
	at    time.Duration
	ready bool
}

func (p postStatus) Apply(object api.Object) bool {
	status := &api.As[*api.Node](object).Status
	status.Heartbeat = p.at
	if p.ready {
		status.Ready, status.Unreported, status.Since = api.NodeReady, false, p.at
	}
	return true
}

type postNotReady struct{ at time.Duration }

func (p postNotReady) Apply(object api.Object) bool {
	api.As[*api.Node](object).Status = api.NodeStatus{Ready: api.NodeNotReady, Since: p.at, Heartbeat: p.at}
	return true
}
