package compare

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/podhistory"
)

// A loop of 30 turns, each of 10s to 20s, keeps in step with another by chance once in 10^26 runs.
func TestTheFollowerKeepsInStepThroughALoop(t *testing.T) {
	loop := func(a *attempt) *view {
		var starts []podhistory.Entry
		for turn := range uint64(30) {
			a.now += a.Between(turn, 10*time.Second, 20*time.Second)
			starts = append(starts, podhistory.Entry{What: "starts", At: a.now})
		}
		return &view{lives: map[subject][]podhistory.Entry{{}: starts}, end: time.Hour}
	}
	f := &follower{dice: dice{seed: 1}, actual: loop(&attempt{branches: []branch{{seed: 1 << 40}}})}
	for range mostRuns {
		a := f.next(nil)
		model := loop(a)
		if lives(f.actual, f.actual)[0].admit(model) {
			return
		}
		f.learn(a, model, nil)
	}
	t.Errorf("it got as far as %s", f.parts.at)
}
