package node

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/kubelet"
	kubeletconfig "k8s.io/kubernetes/pkg/kubelet/apis/config"
	"k8s.io/kubernetes/pkg/kubelet/config"
	kubetypes "k8s.io/kubernetes/pkg/kubelet/types"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/real/internal/node/private"
	"example.com/simrun/model/real/internal/node/static"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// inlet follows one source's news on its way to the sync loop.
type inlet struct {
	*source.Origin
	// pods is the last reading of a static source, if read is set.
	pods source.Pods
	read bool
	// invalid is the pods whose manifests it refuses.
	invalid source.Pods
	// edited is the cause of the last edit to its manifests that it may have yet to read.
	edited sim.EventID
	// cause is the event of the reading that is being merged.
	cause sim.EventID
	// seen is set once the merge has begun a reading, and consumed once the loop has handled one.
	seen, consumed bool
	// taken is the last update that the loop has taken. It has no Op if there is none.
	taken   source.Update
	takenAt time.Duration
}

// behind reports whether the loop has yet to hear from it, or it has yet to read a manifest's edit.
func (in *inlet) behind() bool {
	has := func(pods source.Pods, pod *api.Pod) bool {
		namesake := pods.Get(pod.Key)
		return namesake != nil && namesake.UID == pod.UID
	}
	unread := func(pod *api.Pod) bool { return !has(in.pods, pod) && !has(in.invalid, pod) }
	withdrawn := func(pod *api.Pod) bool { return !has(in.Pods(), pod) }
	return !in.consumed || slices.ContainsFunc(in.Pods(), unread) || slices.ContainsFunc(in.pods, withdrawn)
}

func (l *life) inlet(kind spec.Source) *inlet {
	return l.inlets[slices.IndexFunc(l.inlets, func(in *inlet) bool { return in.Kind == kind })]
}

// sources is the set of those for which something holds.
func (l *life) sources(holds func(*inlet) bool) (set source.Set) {
	for _, in := range l.inlets {
		if holds(in) {
			set |= source.SetOf(in.Kind)
		}
	}
	return set
}

func (l *life) unheard() source.Set { return l.sources(func(in *inlet) bool { return !in.consumed }) }

// openSources readies the origins for a new life.
func (l *life) openSources() {
	for _, origin := range l.Origins {
		l.inlets = append(l.inlets, &inlet{Origin: origin, edited: l.Kernel.Cause()})
		annotate.State(l.Kernel, origin.Feed.Name, "unread", sim.Waiting)
		if origin.Kind == spec.SourceFile {
			l.folder.Open(l.Life.Life)
		}
		if origin.Kind == spec.SourceHTTP {
			l.site = static.NewSite(l.Life.Life, origin, l.Config, l.versions)
		}
	}
}

// startSources is makePodSourceConfig, with a relay after each source and another after the merge.
func (l *life) startSources(ctx context.Context, deps *kubelet.Dependencies, settings *kubeletconfig.KubeletConfiguration, nodeHasSynced func() bool) *config.PodConfig {
	logger, name := klog.FromContext(ctx), types.NodeName(l.Name())
	pods, merged := config.NewPodConfig(deps.Recorder, deps.PodStartupLatencyTracker), make(chan kubetypes.PodUpdate)
	*private.Field[chan<- kubetypes.PodUpdate](pods, "pods", "updates") = merged
	l.updates = make(chan kubetypes.PodUpdate, cap(pods.Updates()))
	go l.relayUpdates(ctx, merged)
	for _, in := range l.inlets {
		readings := relay(pods.Channel(ctx, string(in.Kind)), func(read []*v1.Pod) bool { return l.carry(ctx, in, read) })
		switch in.Kind {
		case spec.SourceFile:
			config.NewSourceFile(logger, l.folder.Path, name, settings.FileCheckFrequency.Duration, readings)
		case spec.SourceHTTP:
			config.NewSourceURL(logger, l.manifestURL(), http.Header{}, name, settings.HTTPCheckFrequency.Duration, readings)
		case spec.SourceAPI:
			config.NewSourceApiserver(logger, deps.KubeClient, name, nodeHasSynced, readings)
		case spec.SourceEtcd:
			panic("an etcd source was not refused")
		}
	}
	return pods
}

// relay returns a channel whose readings go on to another if they pass. It is generic
// because upstream does not export their type.
func relay[Reading ~struct{ Pods []*v1.Pod }](to chan<- Reading, passes func([]*v1.Pod) bool) chan<- Reading {
	from := make(chan Reading)
	go func() {
		for reading := range from {
			if passes(struct{ Pods []*v1.Pod }(reading).Pods) {
				to <- reading
			}
		}
	}()
	return from
}

// carry holds a reading for as long as its feed does, and reports whether it arrives.
// Those of the http and API sources have crossed the wire already.
func (l *life) carry(ctx context.Context, in *inlet, read []*v1.Pod) (arrived bool) {
	err := l.Park(ctx, guest.Gate{}, func(release func()) {
		pods := make(source.Pods, len(read))
		for i, pod := range read {
			pods[i] = l.versions.Of(pod).Pod
		}
		slices.SortFunc(pods, func(a, b *api.Pod) int { return cmp.Compare(a.Key.Index, b.Key.Index) })
		arrive := func(skipped int) {
			cause := l.report(in, pods, skipped)
			in.Feed.Consumer.Thread().After(l.Config.Step, func() {
				arrived, in.cause = true, cause
				release()
			})
		}
		if in.Kind == spec.SourceFile {
			l.folder.Carry(pods, arrive, release)
		} else {
			arrive(0)
		}
	})
	return err == nil && arrived
}

// report emits a reading's event. A scan that only repeats the last one has none.
func (l *life) report(in *inlet, pods source.Pods, skipped int) sim.EventID {
	if in.Kind != spec.SourceAPI {
		if in.read && in.Repeats(pods, in.pods) {
			return 0
		}
		in.pods, in.read = pods, true
		l.Kernel.Because(in.edited)
	}
	return in.EmitRead(l.thread, pods, skipped)
}

// merging hears that the merge has begun one of a source's readings.
func (l *life) merging(in *inlet) {
	if !in.seen {
		in.seen = true
		l.Kernel.Because(in.cause)
		in.cause = in.EmitSeen(l.thread, l.sources(func(other *inlet) bool { return !other.seen }))
	}
}

// queued is an update in the sync loop's channel.
type queued struct {
	source.Update
	// uids are the kubelet's own for its pods.
	uids []types.UID
	sent sim.EventID
}

// relayUpdates makes each send of the merge a step, which a handoff parts from its receipt.
func (l *life) relayUpdates(ctx context.Context, merged <-chan kubetypes.PodUpdate) {
	for update := range merged {
		// It fails only for the dead, who never run again.
		_ = l.Park(ctx, guest.Gate{}, func(release func()) {
			l.Kernel.Next(func() { // after any step that the start of the merge has set off
				if l.thread.Alive() {
					l.sent(update)
					l.thread.After(l.Config.Step, release)
				}
			})
		})
		l.updates <- update
	}
}

// operations names each of upstream's.
var operations = map[kubetypes.PodOperation]source.Op{
	kubetypes.ADD: source.OpAdd, kubetypes.UPDATE: source.OpUpdate, kubetypes.REMOVE: source.OpRemove,
	kubetypes.DELETE: source.OpDelete, kubetypes.RECONCILE: source.OpReconcile,
}

func (l *life) sent(update kubetypes.PodUpdate) {
	in := l.inlet(spec.Source(update.Source))
	q := queued{Update: source.Update{Op: operations[update.Op], Source: in.Kind}}
	for _, pod := range update.Pods {
		q.Pods, q.uids = append(q.Pods, l.versions.Of(pod)), append(q.uids, pod.UID)
		l.uids[klog.KObj(pod)] = pod.UID
	}
	l.Kernel.Because(in.cause)
	q.sent = in.EmitSent(l.thread, q.Update)
	l.queued = append(l.queued, q)
}

// taken hears that the sync loop has received the next update.
func (l *life) taken() {
	q := l.queued[0]
	l.queued = l.queued[1:]
	in := l.inlet(q.Source)
	l.Delivered(l.Name(), q.Update, in.taken.Op == "")
	in.taken, in.takenAt = q.Update, l.Kernel.Elapsed()
	l.lastUpdate = time.Now()
	l.keepBusy(0)
	l.Kernel.Because(q.sent)
	l.lastTaken = sim.Emit(l.thread, sim.Kind(spec.ConfigTaken), l.thread.Name(), sim.Text("takes up "+q.String()))
	for i, pod := range q.Pods {
		l.believe(q.uids[i], pod.Pod, q.Op)
	}
}
