package source

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// heldReadings is how many readings can wait for a slow feed before the scans stop.
const heldReadings = 2

// folderReader stands for today's sourceFile. Unlike a [staticReader], it reads the directory
// at once, and its feed then holds up or loses what was read. A scan that could only repeat
// the last one is not run.
type folderReader struct {
	manifestReader
	// scanned is the latest revision that has been read whole, or -1.
	scanned int
	// outdated is set while store has pods that the last scan did not find.
	outdated bool
	// missed is set while a tick waits for the feed to take a reading.
	missed bool
	// phase is the time of some scan, or api.LongAgo while that is unknown.
	phase time.Duration
	tick  sim.Timer
	// edits are the inotify events on their way, and readings what is on its way to the merge.
	edits    []Edit
	readings []folderReading
}

type folderReading struct {
	pods              Pods
	skipped, revision int
}

func (r *folderReader) start(settled bool) Pods {
	r.origin.Listener, r.phase = r.changed, api.LongAgo
	r.begin(settled)
	r.scanned = r.known
	if !settled {
		r.readAtOnce(&r.tick, r.scan)
	}
	return r.store
}

func (r *folderReader) current() bool {
	return len(r.edits) == 0 && len(r.readings) == 0 && r.known == r.origin.Latest()
}

func (r *folderReader) scan() {
	if r.phase == api.LongAgo {
		r.phase = r.thread.Kernel().Elapsed()
	}
	// A feed that is holding up events may be full of scans that were skipped.
	blocked := len(r.readings) >= heldReadings || (len(r.edits) > 0 && r.scanned >= 0 && r.thread.Pick(timing.Jitter, 2) == 1)
	r.missed = blocked
	if !blocked {
		r.listConfig()
	}
	r.scanIfBehind()
}

// listConfig leaves the store alone if it finds no pod. So the next event brings back those
// whose removal had no event, until the next scan.
func (r *folderReader) listConfig() {
	was := r.scanned
	r.scanned = r.origin.Served(was < 0)
	// A stale directory may change at the very instant of a scan, and so before it or after.
	tied := func() bool {
		return was >= 0 && r.scanned > was && r.origin.Feed.Behind(false) > 0 && r.origin.ServedFrom(r.scanned) == r.thread.Kernel().Elapsed()
	}
	for before := tied() && r.thread.Pick(timing.Jitter, 2) == 1; before && tied(); {
		r.scanned--
	}
	rev := &r.origin.revisions[r.scanned]
	pods := r.valid(rev.parsable())
	r.outdated = len(pods) == 0 && len(r.store) > 0
	if !r.outdated {
		r.store = pods
	}
	r.carry(pods, len(rev.pods)-len(pods))
}

func (r *folderReader) scanIfBehind() {
	period := r.config.FilePoll
	switch {
	case r.known == r.origin.Latest():
		r.tick.Stop()
	case r.tick.Pending() || period.Max == sim.Never:
	case r.phase == api.LongAgo:
		wait := r.thread.Draw(timing.Phase(period))
		due := r.thread.Kernel().Elapsed() + wait
		r.tick = r.thread.After(timing.Fixed(wait), func() {
			r.phase = due // a pause puts off the scan, and not the ticker
			r.scan()
		})
	default:
		every := max(r.thread.Draw(period), 1)
		r.tick = r.thread.After(timing.Fixed(every-(r.thread.Kernel().Elapsed()-r.phase)%every), r.scan)
	}
}

func (r *folderReader) carry(pods Pods, skipped int) {
	r.readings = append(r.readings, folderReading{pods, skipped, r.scanned})
	r.wire.After(r.config.Disk, r.arrived)
}

func (r *folderReader) arrived() {
	reading := r.readings[0]
	r.readings = r.readings[1:]
	if r.connects() {
		r.known = reading.revision
		r.offer(reading.pods, reading.skipped)
	}
	if r.missed && len(r.edits) == 0 {
		r.missed = false
		r.listConfig()
	}
	r.scanIfBehind()
}

func (r *folderReader) changed(e Edit) {
	if !r.wire.Alive() {
		return
	}
	if feed := r.origin.Feed; !feed.Disconnected() && feed.Behind(false) == 0 {
		r.edits = append(r.edits, e)
		r.wire.After(r.config.Disk, r.notified)
	}
	r.scanIfBehind()
}

// notified stands for consumeWatchEvent, which reads a file as it is by now. One that cannot be
// parsed leaves its old pod in place until the next scan, and the removal of one that was never read is no news.
func (r *folderReader) notified() {
	e := r.edits[0]
	r.edits = r.edits[1:]
	r.wire.Kernel().Because(e.Cause)
	if r.origin.Feed.Loses(e.Event) {
		e.EmitDropped(r.wire)
		return
	}
	var pod *api.Pod
	if e.Event != spec.Deleted {
		pod = r.valid(r.origin.revisions[r.origin.Served(false)].parsable()).Get(e.Key)
	}
	if pod == nil && (e.Event != spec.Deleted || r.store.Get(e.Key) == nil) {
		return
	}
	switch {
	case r.outdated:
		r.scanned = min(r.scanned, e.Revision-1)
	case r.scanned >= e.Revision-1:
		r.scanned = e.Revision
	}
	r.store = r.store.With(e.Key, pod)
	r.carry(r.store, 0)
}
