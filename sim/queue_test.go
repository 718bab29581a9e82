package sim

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The queue gives entries back in order, whether their waits are short or long,
// and whether or not a crowd has shut the list of short ones.
func TestQueueOrdersEntriesWhereverItKeepsThem(t *testing.T) {
	const room = 4 * soonRoom
	waits := rapid.SampledFrom([]time.Duration{0, 1, horizon / 2, horizon, horizon + 1, 3 * horizon})
	overflowed := false
	rapid.Check(t, func(t *rapid.T) {
		var q queue
		var now time.Duration
		var want []entry
		q.rest.resize(room)
		for range 6 {
			pushes := rapid.IntRange(0, room-len(want)).Draw(t, "pushes")
			for step := int32(0); pushes > 0; step++ {
				if !slices.ContainsFunc(want, func(e entry) bool { return e.step() == step }) {
					e := newEntry(now+waits.Draw(t, "wait"), rapid.Uint32Max(3).Draw(t, "tie"), step)
					q.push(now, e)
					want, pushes = append(want, e), pushes-1
				}
			}
			overflowed = overflowed || q.shutUntil > 0
			slices.SortFunc(want, func(a, b entry) int {
				if a.before(b) {
					return -1
				}
				return 1
			})
			for range rapid.IntRange(0, len(want)).Draw(t, "pops") {
				e, soon := q.firstIfSoon()
				if !soon {
					e, soon = q.first()
				}
				if e != want[0] {
					t.Fatalf("got %v, want %v", e, want[0])
				}
				q.pop(e, soon)
				now, want = e.at, want[1:]
			}
		}
	})
	if !overflowed {
		t.Error("the list of short waits never filled")
	}
}
