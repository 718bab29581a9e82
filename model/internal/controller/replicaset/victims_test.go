package replicaset

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/sim"
)

// Real UIDs are random, so either of two like pods can go. One that is far newer always does.
func TestChanceBreaksOnlyTies(t *testing.T) {
	pod := func(uid api.UID, created time.Duration) rankedPod {
		return rankedPod{Pod: &api.Pod{Meta: api.Meta{UID: uid}}, created: created}
	}
	const seeds = 100
	a, b, newer, firsts := pod(0x1234567, 0), pod(0x89abcdef, 5*time.Second), pod(3, 59*time.Minute), 0
	for seed := range seeds {
		k, chance := sim.New(sim.Seed(seed), nil), &luck{}
		chance.draw(k.Process("controller").Thread())
		order := chance.fullOrder(time.Hour)
		if order(a, b) < 0 {
			firsts++
		}
		if order(newer, a) >= 0 || order(newer, b) >= 0 || order(a, b) != -order(b, a) {
			t.Errorf("seed %d misplaces a pod", seed)
		}
	}
	if firsts < seeds/4 || firsts > 3*seeds/4 {
		t.Errorf("one of two like pods went first with %d of %d seeds", firsts, seeds)
	}
}
