package compare

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/sim"
)

// met reports whether the search accounts for a start at some time, where that is the sum of
// eight waits of up to 10s.
func met(t *testing.T, at time.Duration) bool {
	t.Helper()
	startsAt := func(at time.Duration) *view {
		return &view{lives: map[subject][]podhistory.Entry{{}: {{What: "starts", At: at}}}, end: time.Hour}
	}
	actual := startsAt(at)
	search, open := seeker{dice: dice{seed: 1}, actual: actual}, lives(actual, actual)
	for range mostRuns {
		a := search.next(open)
		for stream := range uint64(8) {
			wait := a.Between(stream<<32, 0, 10*time.Second)
			if wait < 0 || wait > 10*time.Second {
				t.Fatalf("a draw of %s is out of its range", wait)
			}
			a.now += wait
		}
		model := startsAt(a.now)
		if open[0].admit(model) {
			return true
		}
		search.learn(a, model, open)
	}
	return false
}

func TestTheSearchMeetsWhatIsRareAndNothingImpossible(t *testing.T) {
	// One seed in 60 million comes within the window of 78s.
	for at, want := range map[time.Duration]bool{40 * time.Second: true, 78 * time.Second: true, 83 * time.Second: false} {
		if got := met(t, at); got != want {
			t.Errorf("at %s: %v", at, got)
		}
	}
}

func TestAnAimedWaitEndsJustBeforeARealEntry(t *testing.T) {
	const mark = 47 * time.Minute
	d, first := dice{seed: 1, entries: []podhistory.Entry{{At: mark}}}, &attempt{branches: []branch{{seed: 1}}, now: time.Minute}
	first.Between(7, 0, time.Hour)
	aimed := first.until(branch{from: time.Hour})
	if d.aim(aimed, first.made, bounds{0, mark - time.Second}) || !d.aim(aimed, first.made, bounds{0, mark}) {
		t.Fatal("it must aim at the entries within the bounds, and no others")
	}
	if early := mark - first.now - aimed.Between(7, 0, time.Hour); early < 0 || early > Window+time.Hour/places {
		t.Errorf("it ends %s early", early)
	}
}

func TestAnAttemptRepeatsAnotherUpToItsBranch(t *testing.T) {
	first := &attempt{branches: []branch{{seed: sim.Seed(1)}}}
	second := first.until(branch{from: time.Minute, seed: 2})
	for _, now := range []time.Duration{time.Second, time.Minute} {
		same := now < time.Minute
		first.now, second.now = now, now
		if got := first.Between(7, 0, time.Hour) == second.Between(7, 0, time.Hour); got != same {
			t.Errorf("at %s, sameness is %v", now, got)
		}
	}
}
