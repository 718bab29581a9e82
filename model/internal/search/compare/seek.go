package compare

import (
	"math"
	"time"
)

// A real run may rest on several draws at once, such as the back-offs of three reflectors,
// and seeds alone seldom meet it. So most later runs of the models repeat the nearest so far,
// up to some time or but for a few draws.

const (
	// unguided is how many runs take nothing but a seed, before any is guided.
	unguided = 100
	// patience is how many runs may come no nearer before the search starts from elsewhere.
	patience = 400
	// urgency is the weight of an open facet, beside all else that differs.
	urgency = 20
)

// seeker is a [guide] that goes by how near each run comes to the real one.
type seeker struct {
	dice
	actual *view
	// nearest is the attempt that came nearest to the real run, and gained when one last came nearer.
	nearest *attempt
	// seen is the view of that attempt, and distance how far it is from the real run as a whole.
	seen     *view
	distance float64
	gained   uint64
	// whole is set in every other stretch of the search, which then goes by the distance alone.
	// The open facets can hold it to runs that are like the real one by accident.
	whole bool
}

func (s *seeker) next(open []facet) *attempt {
	if s.runs < unguided || s.nearest == nil || s.roll(4) == 0 {
		return s.fresh(s.runs%2 == 1)
	}
	when := open[s.roll(len(open))].when()
	end := when.low
	if when.high > when.low && s.roll(3) > 0 { // The later a run is changed, the less of it moves.
		end = when.high - (when.high-when.low)>>s.roll(5)*time.Duration(s.roll(places))/places
	}
	return s.vary(s.nearest, end, leads[s.roll(len(leads))])
}

// learn takes in the view of an attempt. What it lacks of the open facets counts for most.
func (s *seeker) learn(a *attempt, model *view, open []facet) {
	distance := s.actual.distance(model) + landmarkWeight*float64(a.helm.strayed)
	gain := math.Inf(1)
	if s.nearest != nil {
		gain = s.distance - distance
	}
	if s.nearest != nil && !s.whole {
		for _, f := range open {
			gain += urgency * (f.shortfall(s.seen) - f.shortfall(model))
		}
	}
	if gain > 1 {
		s.gained = s.runs
	}
	if gain >= 0 {
		s.nearest, s.seen, s.distance = a, model, distance
	}
	if s.runs-s.gained > patience {
		s.nearest, s.whole = nil, !s.whole
	}
}
