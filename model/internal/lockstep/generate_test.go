//go:build conformance

package lockstep

import (
	"fmt"
	"math/rand/v2"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

type generator struct{ *rand.Rand }

// generate makes up the rollout of a seed.
func generate(seed uint64) rollout {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	r := rollout{Name: fmt.Sprint("seed-", seed), Deployment: g.deployment()}
	paused := false
	for i := range 1 + g.IntN(5) {
		a := action{Moves: untilSettled}
		if g.oneIn(2) {
			a.Moves = g.IntN(5)
		}
		switch n := g.IntN(12); {
		case paused && n < 4:
			a.Verb, paused = setPaused, false
		case i == 0 || n < 4:
			a.Verb, a.Image = setImage, g.image(i)
		case n < 8:
			a.Verb, a.Replicas = setScale, g.IntN(13)
		case n < 10 && !paused:
			a.Verb = undo
		case !paused:
			a.Verb, a.Paused, paused = setPaused, true, true
		default:
			a.Verb, a.Image = setImage, g.image(i)
		}
		r.Actions = append(r.Actions, a)
	}
	if paused && !g.oneIn(4) {
		r.Actions = append(r.Actions, action{Verb: setPaused})
	}
	r.Actions[len(r.Actions)-1].Moves = untilSettled
	return r
}

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g generator) deployment() deployment {
	d := deployment{Replicas: 1 + g.IntN(8), Strategy: spec.Recreate, HistoryLimit: defaultHistory, Image: firstImage}
	if !g.oneIn(6) {
		d.Strategy = spec.RollingUpdate
		for d.MaxSurge == intstr.FromInt32(0) && d.MaxUnavailable == intstr.FromInt32(0) { // which the API refuses
			d.MaxSurge, d.MaxUnavailable = g.amount(), g.amount()
		}
	}
	if g.oneIn(3) {
		d.HistoryLimit = g.IntN(3)
	}
	if g.oneIn(10) {
		d.MinReadySeconds = 1
	}
	return d
}

func (g generator) amount() intstr.IntOrString {
	if g.oneIn(2) {
		return intstr.FromInt(g.IntN(4))
	}
	return intstr.FromString(fmt.Sprint(1+g.IntN(100)>>g.IntN(2), "%"))
}

// image is a broken one, or a good one that is new or has been used before.
func (g generator) image(action int) string {
	switch {
	case g.oneIn(4):
		return badImage
	case action > 0 && g.oneIn(4):
		return fmt.Sprint("v", 1+g.IntN(action+1))
	}
	return fmt.Sprint("v", action+2)
}
