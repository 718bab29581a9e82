package podhistory

import (
	"time"

	"example.com/simrun/sim"
)

// Wide is the least range of a draw that counts as a wait.
const Wide = 100 * time.Millisecond

// Waits is what chance made of a real run's longer waits, so that the models can be steered by them.
type Waits struct {
	// Draws are those of simrun's own parts, such as the container runtime.
	Draws []Draw
	// Requests has, by the name of each feed, when it asked for a list or a watch. Those end its back-offs.
	Requests map[string][]time.Duration
}

// Draw is one call of [sim.Chooser.Between].
type Draw struct {
	Key               uint64
	Low, High, Chosen time.Duration
	At                time.Duration
}

// Now is the time of the run that is being followed, or zero before that.
func (h *History) Now() time.Duration {
	if h.kernel == nil {
		return 0
	}
	return h.kernel.Elapsed()
}

// Requested notes a feed's request.
func (h *History) Requested(feed string) {
	if h.Requests == nil {
		h.Requests = map[string][]time.Duration{}
	}
	h.Requests[feed] = append(h.Requests[feed], h.Now())
}

// Recording is a chooser that chooses as c does, and notes its wide draws.
func (h *History) Recording(c sim.Chooser) sim.Chooser { return recording{c, h} }

type recording struct {
	sim.Chooser
	history *History
}

func (r recording) Between(key uint64, lo, hi time.Duration) time.Duration {
	h, chosen := r.history, r.Chooser.Between(key, lo, hi)
	if hi-lo >= Wide && h.kernel != nil {
		h.Draws = append(h.Draws, Draw{key, lo, hi, chosen, h.Now()})
	}
	return chosen
}
