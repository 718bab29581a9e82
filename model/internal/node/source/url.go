package source

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// fetchTimeout is that of sourceURL's client.
const fetchTimeout = 10 * time.Second

// urlReader stands for today's sourceURL, which gives up on a slow request and counts its
// period from the end of each. A fetch that could only repeat the last one is not run.
type urlReader struct {
	manifestReader
	// ended is when the last fetch did, or api.LongAgo.
	ended time.Duration
	// timer is the wait for the next fetch or, while one is under way, its timeout.
	timer sim.Timer
}

func (r *urlReader) start(settled bool) Pods {
	r.origin.Listener, r.ended = func(Edit) { r.fetchIfBehind() }, api.LongAgo
	r.begin(settled)
	if !settled {
		r.readAtOnce(&r.timer, r.fetch)
	}
	return r.store
}

func (r *urlReader) current() bool { return !r.timer.Pending() && r.known == r.origin.Latest() }

func (r *urlReader) fetch() { r.fetchWithin(fetchTimeout) }

func (r *urlReader) fetchWithin(left time.Duration) {
	timeout := r.thread.After(timing.Fixed(left), r.fetched)
	r.timer = timeout
	r.wire.After(r.config.Message, func() {
		r.wire.After(r.config.Message, func() {
			inTime := timeout.Stop()
			if inTime {
				r.read()
			}
		})
	})
}

func (r *urlReader) read() {
	if r.connects() {
		r.known = r.origin.Served(r.known < 0)
		r.sendRevision(r.known)
	}
	r.fetched()
}

func (r *urlReader) fetched() {
	r.ended = r.thread.Kernel().Elapsed()
	r.fetchIfBehind()
}

// heldFetch draws how long ago one of the skipped fetches began, if the feed is holding that up. Otherwise it is zero.
func (r *urlReader) heldFetch() time.Duration {
	if !r.wire.Paused() || r.thread.Paused() || r.config.HTTPPoll.Max == sim.Never {
		return 0
	}
	return r.thread.Draw(sim.Latency{Site: timing.Jitter, Min: -r.config.HTTPPoll.Max, Max: fetchTimeout})
}

// fetchIfBehind loses the phase once a fetch has been skipped, since that could have taken any time.
func (r *urlReader) fetchIfBehind() {
	if r.timer.Pending() || r.known == r.origin.Latest() {
		return
	}
	wait := timing.Shift(r.config.HTTPPoll, r.ended-r.thread.Kernel().Elapsed())
	if wait.Min < 0 {
		wait = timing.Phase(r.config.HTTPPoll)
		if begun := r.heldFetch(); begun > 0 {
			r.fetchWithin(fetchTimeout - begun)
			return
		}
	}
	r.timer = r.thread.After(wait, r.fetch)
}
