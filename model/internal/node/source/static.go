package source

import (
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// etcdRetry is how long the etcd source waits before it reads afresh.
const etcdRetry = time.Second

// staticReader stands for sourceFile, sourceURL and sourceEtcd. A poll that could
// only repeat the last one is not run, since the merge would make nothing of it.
type staticReader struct {
	origin *Origin
	wire   sim.Thread
	config *timing.Config
	inlet  *inlet

	store Pods // what was last sent
	// known is the latest revision that has been read whole, or -1.
	known    int
	lastPoll time.Duration // negative while the phase is unknown
	polling  bool
	edits    []Edit // inotify or watch events on their way
}

func (r *staticReader) start(settled bool) {
	r.origin.Listener = r.changed
	if settled {
		r.store, r.known, r.lastPoll = r.valid(r.origin.Pods()), r.origin.Latest(), -1
		r.show("read", sim.Healthy)
		return
	}
	r.known, r.polling = -1, true
	r.show("unread", sim.Waiting)
	r.poll()
}

func (r *staticReader) current() bool {
	return !r.polling && len(r.edits) == 0 && r.known == r.origin.Latest()
}

// transit is how long a read or an event takes, and period the time between reads.
func (r *staticReader) pace() (transit, period sim.Latency) {
	switch r.origin.Kind {
	case spec.SourceFile:
		return r.config.Disk, r.config.FilePoll
	case spec.SourceHTTP:
		return r.config.Message, r.config.HTTPPoll
	default:
		return r.config.Message, timing.Fixed(etcdRetry)
	}
}

func (r *staticReader) poll() {
	transit, _ := r.pace()
	if r.origin.Kind == spec.SourceFile {
		r.wire.After(transit, r.read)
		return
	}
	r.wire.After(transit, func() { r.wire.After(transit, r.read) })
}

func (r *staticReader) read() {
	r.polling, r.lastPoll = false, r.wire.Kernel().Elapsed()
	if r.origin.Feed.Disconnected() {
		r.show("retrying", sim.Down)
	} else {
		r.show("read", sim.Healthy)
		r.known = r.origin.Served(r.known < 0)
		r.sendRevision(r.known)
	}
	r.pollIfBehind()
}

// sendRevision sends a whole reading. A directory scan skips a bad file, whereas
// one bad pod spoils the single document of the other sources.
func (r *staticReader) sendRevision(n int) {
	rev := &r.origin.revisions[n]
	if pods := r.valid(rev.parsable()); r.origin.Kind == spec.SourceFile || len(pods) == len(rev.pods) {
		r.send(pods, len(rev.pods)-len(pods))
	}
}

// Refuses reports whether a kubelet finds a static pod's manifest invalid, as tryDecodeSinglePod does.
func Refuses(settings *spec.Settings, pod *api.Pod) bool {
	return settings.RefuseStaticReferences && pod.Template.Details != nil && pod.Template.Details.RefersToAPI
}

// valid is pods, less those that the kubelet refuses.
func (r *staticReader) valid(pods Pods) Pods {
	for _, pod := range pods {
		if Refuses(&r.config.Settings, pod) {
			pods = pods.With(pod.Key, nil)
			r.inlet.config.Refused(pod)
		}
	}
	return pods
}

func (r *staticReader) send(pods Pods, skipped int) {
	r.store = pods
	if len(pods) > 0 || r.config.EmptySource != spec.EmptySilent {
		r.inlet.offer(pods, skipped)
	}
}

func (r *staticReader) pollIfBehind() {
	_, period := r.pace()
	if r.polling || len(r.edits) > 0 || r.known == r.origin.Latest() || period.Max == sim.Never {
		return
	}
	wait := timing.Phase(period)
	if r.lastPoll >= 0 {
		every := max(r.wire.Draw(period), 1)
		wait = timing.Fixed(every - (r.wire.Kernel().Elapsed()-r.lastPoll)%every)
	}
	r.polling = true
	r.wire.After(wait, r.poll)
}

func (r *staticReader) changed(e Edit) {
	feed := r.origin.Feed
	if !r.wire.Alive() {
		return
	}
	if r.origin.Kind == spec.SourceHTTP || r.known < 0 || feed.Disconnected() || feed.Behind(false) > 0 {
		r.pollIfBehind()
		return
	}
	r.edits = append(r.edits, e)
	if len(r.edits) == 1 {
		transit, _ := r.pace()
		r.wire.After(transit, r.notified)
	}
}

// notified takes one inotify or watch event.
func (r *staticReader) notified() {
	e := r.edits[0]
	r.edits = r.edits[1:]
	r.wire.Kernel().Because(e.Cause)
	switch {
	case e.Revision <= r.known:
	case r.origin.Feed.Loses(e.Event):
		e.EmitDropped(r.wire)
		if r.origin.Kind == spec.SourceEtcd {
			r.known = e.Revision // nothing polls etcd while its watch looks healthy
		}
	case r.origin.Kind == spec.SourceEtcd:
		r.known = e.Revision
		r.sendRevision(e.Revision)
	default:
		r.fileChanged(e)
	}
	if len(r.edits) > 0 {
		transit, _ := r.pace()
		r.wire.After(transit, r.notified)
	}
	r.pollIfBehind()
}

// fileChanged stands for sourceFile.consumeWatchEvent. A file that cannot be
// parsed leaves its old pod in place until the next scan.
func (r *staticReader) fileChanged(e Edit) {
	rev := &r.origin.revisions[e.Revision]
	pod := r.valid(rev.parsable()).Get(e.Key)
	if pod == nil && rev.pods.Get(e.Key) != nil {
		return
	}
	if r.known == e.Revision-1 {
		r.known = e.Revision
	}
	r.send(r.store.With(e.Key, pod), 0)
}

func (r *staticReader) show(label string, tone sim.Tone) {
	annotate.State(r.wire.Kernel(), r.origin.Feed.Name, label, tone)
}
