package compare

import (
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// course is the real run's waits, by their streams. A steered attempt makes its own end when
// those did, as far as their ranges allow, so that it does not drift away from the real run.
type course struct {
	draws map[uint64][]podhistory.Draw
	// retries has the times of a feed's requests, under the stream of its back-off.
	retries map[uint64][]time.Duration
}

func courseOf(waits podhistory.Waits) *course {
	c := &course{draws: map[uint64][]podhistory.Draw{}, retries: map[uint64][]time.Duration{}}
	for _, d := range waits.Draws {
		c.draws[d.Key>>streamShift] = append(c.draws[d.Key>>streamShift], d)
	}
	for feed, times := range waits.Requests { //maporder:ok each sets its own key
		c.retries[backoffStream(feed)] = times
	}
	return c
}

// lastKey is a [sim.Chooser] that remembers what it was asked.
type lastKey struct {
	sim.Seed
	key uint64
}

func (l *lastKey) Pick(key uint64, _ int) int {
	l.key = key
	return 0
}

// backoffStream has a process of the feed's name make a choice, since those of one name share their keys.
func backoffStream(feed string) uint64 {
	asked, i := &lastKey{}, strings.LastIndex(feed, "/")
	sim.New(asked, nil).Process(feed[:i]).Part(feed[i+1:]).Thread().Pick(timing.Jitter, 2)
	return asked.key >> streamShift
}

// helm steers one attempt. With no course, it leaves that alone.
type helm struct {
	*course
	now func() time.Duration
	// used has the keys of the real draws that it has followed.
	used map[uint64]bool
	// strayed counts the back-offs that could end at no request of the real run.
	strayed int
}

// steer is the length of a wait, if the real run had its like.
func (h *helm) steer(key uint64, lo, hi time.Duration) (wait time.Duration, ok bool) {
	if h.course == nil {
		return 0, false
	}
	now := h.now()
	if times, ofFeed := h.retries[key>>streamShift]; ofFeed {
		i, _ := slices.BinarySearch(times, now+lo-podhistory.Wide)
		if i < len(times) && times[i] <= now+hi+podhistory.Wide {
			return min(max(times[i]-now, lo), hi), true
		}
		h.strayed++
	}
	const reach = 2 * Window
	draws := h.draws[key>>streamShift]
	first, _ := slices.BinarySearchFunc(draws, now-reach, func(d podhistory.Draw, t time.Duration) int { return int(d.At - t) })
	var nearest *podhistory.Draw
	for i := first; i < len(draws) && draws[i].At <= now+reach; i++ {
		d := &draws[i]
		if d.Low == lo && d.High == hi && !h.used[d.Key] && (nearest == nil || (d.At-now).Abs() < (nearest.At-now).Abs()) {
			nearest = d
		}
	}
	if nearest == nil {
		return 0, false
	}
	h.used[nearest.Key] = true
	return min(max(nearest.At+nearest.Chosen-now, lo), hi), true
}
