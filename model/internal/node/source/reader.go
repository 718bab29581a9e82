package source

import (
	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// reader is one life's goroutine for a static source.
type reader interface {
	// start begins to read or, if settled is set, returns the pods that were read long ago.
	start(settled bool) Pods
	// current reports whether all that the source holds has been handed to the merge.
	current() bool
}

func newReader(in *inlet) reader {
	c, origin := in.config, in.origin
	common := manifestReader{origin: origin, thread: c.thread, wire: origin.Feed.Wire.Thread(), config: c.config, inlet: in}
	switch {
	case c.config.PodLifecycle == spec.LifecycleBasic || origin.Kind == spec.SourceEtcd:
		return &staticReader{manifestReader: common}
	case origin.Kind == spec.SourceFile:
		return &folderReader{manifestReader: common}
	}
	return &urlReader{manifestReader: common}
}

// manifestReader is what every [reader] has.
type manifestReader struct {
	origin *Origin
	// thread is the kubelet's, and wire that of the source's feed.
	thread, wire sim.Thread
	config       *timing.Config
	inlet        *inlet

	store Pods // what was last read
	// known is the latest revision that has reached the merge whole, or -1.
	known int
	// offered is the last reading that went to the merge, if begun is set.
	offered Pods
	begun   bool
}

func (r *manifestReader) begin(settled bool) {
	if settled {
		r.store, r.known = r.valid(r.origin.Pods()), r.origin.Latest()
		r.offered, r.begun = r.store, true
		r.show("read", sim.Healthy)
		return
	}
	r.known = -1
	r.show("unread", sim.Waiting)
}

// readAtOnce makes the first reading. A kubelet that is born paused sets the timer for it instead.
func (r *manifestReader) readAtOnce(timer *sim.Timer, read func()) {
	if r.thread.Paused() {
		*timer = r.thread.After(timing.Fixed(0), read)
		return
	}
	read()
}

// connects reports whether a reading gets through.
func (r *manifestReader) connects() bool {
	if r.origin.Feed.Disconnected() {
		r.show("retrying", sim.Down)
		return false
	}
	r.show("read", sim.Healthy)
	return true
}

// sendRevision sends a whole reading. A directory scan skips a bad file, whereas
// one bad pod spoils the single document of the other sources.
func (r *manifestReader) sendRevision(n int) {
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
func (r *manifestReader) valid(pods Pods) Pods {
	for _, pod := range pods {
		if Refuses(&r.config.Settings, pod) {
			pods = pods.With(pod.Key, nil)
			r.inlet.config.Refused(pod)
		}
	}
	return pods
}

func (r *manifestReader) send(pods Pods, skipped int) {
	r.store = pods
	r.offer(pods, skipped)
}

// offer hands a reading to the merge. For today's kubelet, one that repeats the last is no event.
func (r *manifestReader) offer(pods Pods, skipped int) {
	if r.config.PodLifecycle == spec.LifecycleFull && r.begun && r.origin.Repeats(pods, r.offered) {
		return
	}
	if len(pods) > 0 || r.config.EmptySource != spec.EmptySilent {
		r.offered, r.begun = pods, true
		r.inlet.offer(pods, skipped)
	}
}

func (r *manifestReader) show(label string, tone sim.Tone) {
	annotate.State(r.wire.Kernel(), r.origin.Feed.Name, label, tone)
}
