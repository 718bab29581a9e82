package lanes

import (
	"strings"

	"example.com/simrun/sim"
)

// Mark is the symbol of a kind of event. A later mark is drawn over an earlier.
type Mark uint8

// The marks.
const (
	Tick  Mark = iota // any other event
	Heard             // a source or a list arrived
	Step              // the scenario acted
	Up                // something was created or scaled up
	Down              // something was deleted or scaled down
	Odd               // a component lost track of something
	Kill              // a pod was killed or rejected, or crashed
	Violation
)

// Marks lists every mark.
func Marks() []Mark { return []Mark{Tick, Heard, Step, Up, Down, Odd, Kill, Violation} }

// String is the mark's entry in a legend.
func (m Mark) String() string {
	return [...]string{
		"other event", "source or list seen", "scenario step", "created or scaled up", "deleted or scaled down",
		"missed, failed or expired", "pod killed, rejected or crashed", "violation",
	}[m]
}

// MarkOf picks the symbol for a kind of event.
func MarkOf(kind sim.Kind) Mark {
	switch kind {
	case sim.Violation:
		return Violation
	case "pod.killed", "pod.rejected", "pod.exited":
		return Kill
	case "informer.tombstone", "controller.ignored", "watch.dropped", "api.failed",
		"expectations.expired", "expectations.erased", "node.unready", "probe.failed":
		return Odd
	case "api.deleted", "api.scaled-down", "balancer.deleted", "pod.evicted":
		return Down
	case "api.created", "api.scaled-up", "balancer.created":
		return Up
	case "source.seen", "informer.listed", "informer.relisted":
		return Heard
	case "fault.ended", "action.expect", "action.always":
		return Tick
	}
	if strings.HasPrefix(string(kind), "action.") || strings.HasPrefix(string(kind), "fault.") {
		return Step
	}
	return Tick
}

// Notable reports whether a kind of event is more than routine. Lists and
// failed requests are routine, because they may repeat every few seconds.
func Notable(kind sim.Kind) bool { return MarkOf(kind) > Heard && kind != "api.failed" }
