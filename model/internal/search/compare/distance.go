package compare

import (
	"math"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// landmarks are events that both engines report, and whose times are mostly left to chance.
// They guide the search, and are not compared.
var landmarks = []spec.Event{
	spec.InformerListed, spec.InformerRelisted, spec.NodeUnready, spec.NodeReady, spec.NodeTainted, spec.NodeUntainted, spec.DrainFinished,
	spec.APIScaledUp, spec.APIScaledDown,
}

// landmarkWeight puts a landmark ahead of the many pods whose times follow from it.
const landmarkWeight = 5

func isLandmark(e sim.Event) bool {
	return slices.Contains(landmarks, spec.Event(e.Kind)) || strings.HasPrefix(string(e.Kind), "fault.")
}

// apart is the cost of a gap in time. It grows slowly, so that no one gap hides the rest.
func apart(gap time.Duration) float64 {
	return math.Log1p(min(gap.Abs(), time.Minute).Seconds() * 2)
}

// gap is how far apart two entries for one thing are. Another grace is more than any window allows.
func gap(a, b podhistory.Entry) time.Duration {
	if a.Grace != b.Grace {
		return (a.At - b.At).Abs() + 2*Window
	}
	return (a.At - b.At).Abs()
}

// distance says how unlike a run of the models is to the real one.
func (actual *view) distance(model *view) (d float64) {
	missing := apart(time.Minute)
	between := func(a, b []podhistory.Entry) {
		for i, j := range pair(a, b) {
			if j >= 0 {
				d += apart(gap(a[i], b[j]))
			}
		}
		d += missing * float64(len(lacking(a, b, model.end))+len(lacking(b, a, actual.end)))
	}
	between(actual.landmarks, model.landmarks)
	d *= landmarkWeight
	for _, s := range subjects(actual.lives, model.lives) {
		between(actual.lives[s], model.lives[s])
	}
	differing := 0
	for s, value := range actual.values { //maporder:ok it counts
		if model.values[s] != value {
			differing++
		}
	}
	return d + missing*float64(differing)
}
