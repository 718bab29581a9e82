package source

import (
	"time"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// etcdRetry is how long the etcd source waits before it reads afresh.
const etcdRetry = time.Second

// staticReader stands for the sourceFile, sourceURL and sourceEtcd of 2014 to 2016. A poll
// that could only repeat the last one is not run, since the merge would make nothing of it.
type staticReader struct {
	manifestReader
	lastPoll time.Duration // negative while the phase is unknown
	polling  bool
	edits    []Edit // inotify or watch events on their way
}

func (r *staticReader) start(settled bool) Pods {
	r.origin.Listener, r.lastPoll = r.changed, -1
	r.begin(settled)
	if !settled {
		r.polling = true
		r.poll()
	}
	return r.store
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
	if r.connects() {
		r.known = r.origin.Served(r.known < 0)
		r.sendRevision(r.known)
	}
	r.pollIfBehind()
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
