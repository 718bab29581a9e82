package explore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// sweepGaps is the most gaps between the round values that a sweep starts with.
	sweepGaps = 12
	// An edge of the harm is found to within the range divided by sweepFineness.
	sweepFineness = 100
)

// SweepOptions says what [Sweep] varies.
type SweepOptions struct {
	From, To time.Duration
	// With gives what to run at one value: each of the scenario's seeds, under the variant.
	With func(value time.Duration) (*spec.Scenario, spec.Variant)
	// Points is how many evenly spaced values to start with. Below two, it means
	// about ten round ones.
	Points int
	// Jobs and Budget are those of [model.Options].
	Jobs   int
	Budget int64
	// Progress, unless nil, is told how many values are done.
	Progress func(values int)
	// Engine makes every run.
	Engine model.Engine
}

// SweepResult is the share of runs that violate, as one value varies.
type SweepResult struct {
	// HarmStarts and HarmEnds are the least and the greatest values that were seen to
	// violate, or nil.
	HarmStarts *model.Seconds `json:"harmStarts"`
	HarmEnds   *model.Seconds `json:"harmEnds"`
	// Points are in rising order.
	Points []SweepPoint `json:"points"`
	Played
}

// SweepPoint counts the runs made with one value.
type SweepPoint struct {
	Value model.Seconds `json:"value"`
	// Runs reached a verdict, and Violating of them broke some invariant.
	Runs      int `json:"runs"`
	Violating int `json:"violating"`
	// Violated counts the runs that broke each invariant.
	Violated map[spec.Invariant]int `json:"violated"`
	// Undecided counts the further runs that reached none.
	Undecided int `json:"undecided,omitempty"`
}

// Sweep runs the same seeds at values from o.From to o.To, then at more of them
// where the harm starts and ends. With an error, it returns the values that it had
// finished.
func Sweep(ctx context.Context, o SweepOptions) (*SweepResult, error) {
	r := &SweepResult{Points: []SweepPoint{}}
	if o.From < 0 || o.To < o.From {
		return r, errors.New("a sweep goes from a duration up to another")
	}
	_, last := o.With(o.To)
	err := o.Engine.CheckVariant(last) // the first value may be one that needs no setting changed
	if err != nil {
		return r, err
	}
	for values := o.grid(); len(values) > 0; values = r.edges(o.resolution()) {
		for _, value := range values {
			point, err := o.measure(ctx, value, &r.Played)
			if err != nil {
				return r, err
			}
			r.add(point)
			if o.Progress != nil {
				o.Progress(len(r.Points))
			}
		}
	}
	return r, nil
}

func (o SweepOptions) grid() []time.Duration {
	values, span := []time.Duration{o.From}, o.To-o.From
	if o.Points >= 2 {
		gaps := time.Duration(o.Points - 1)
		for i := time.Duration(1); i < gaps; i++ {
			values = append(values, o.From+span/gaps*i+span%gaps*i/gaps)
		}
	} else {
		gap := roundGap(span / sweepGaps)
		for value := o.From.Truncate(gap) + gap; value < o.To; value += gap {
			values = append(values, value)
		}
	}
	return slices.Compact(append(values, o.To))
}

// roundGap is the least duration of at least d that a person would count in.
func roundGap(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for _, larger := range []time.Duration{time.Second, time.Minute, time.Hour} {
		switch {
		case d > larger/2:
			unit = larger
		case unit >= time.Second && d > 20*unit:
			return larger / 2
		}
	}
	for ; ; unit *= 10 {
		for _, times := range []time.Duration{1, 2, 5} {
			if times*unit >= d {
				return times * unit
			}
		}
	}
}

func (o SweepOptions) resolution() time.Duration {
	fine := time.Nanosecond
	for fine*10 <= (o.To-o.From)/sweepFineness {
		fine *= 10
	}
	return fine
}

// measure makes the runs of one value, and notes in played what made them.
func (o SweepOptions) measure(ctx context.Context, value time.Duration, played *Played) (SweepPoint, error) {
	s, v := o.With(value)
	bound, err := bind(o.Engine, v)
	if err != nil {
		return SweepPoint{}, err
	}
	if played.Engine == "" {
		*played = playedBy(bound)
	}
	engine, settings, runs := bound.Engine, v.Settings(), max(s.Runs, 1)
	// undecided is the earliest run that reached no verdict, and why says why.
	undecided, why := runs, error(nil)
	point := SweepPoint{Value: model.Seconds(value), Violated: map[spec.Invariant]int{}}
	var untested cluster.Untested
	var cut []string
	var mu sync.Mutex
	_, err = parallel.Each(ctx, o.Jobs, runs, func(run int) bool {
		outcome := engine.Play(ctx, s, cluster.Options{Settings: settings, Checks: v.Checks, Chooser: sim.Seed(s.Seed + uint64(run)), Budget: o.Budget})
		mu.Lock()
		defer mu.Unlock()
		point.count(outcome)
		cut = append(cut, outcome.CutShort()...)
		untested.Add(outcome)
		if outcome.Err != nil && run < undecided {
			undecided, why = run, outcome.Err
		}
		return !errors.Is(outcome.Err, model.ErrRefused)
	})
	if errors.Is(why, model.ErrRefused) {
		return point, why
	}
	slices.Sort(cut)
	for _, warning := range cut {
		note := warning + " at some values, so the harm may be understated; give a longer one"
		if !slices.Contains(played.Notes, note) {
			played.Notes = append(played.Notes, note)
		}
	}
	if why == nil && point.Violating == 0 && untested.Err(s) != nil {
		undecided, why = 0, untested.Err(s)
		point.Runs, point.Undecided = 0, point.Runs
	}
	if played.NoVerdict == nil && err == nil {
		played.NoVerdict = noVerdict(why, s, v, s.Seed+uint64(undecided))
	}
	return point, err
}

func (p *SweepPoint) count(outcome *cluster.Outcome) {
	if outcome.Err != nil {
		p.Undecided++
		return
	}
	broken := map[spec.Invariant]bool{}
	for _, f := range outcome.Findings {
		if !broken[f.Invariant] {
			broken[f.Invariant] = true
			p.Violated[f.Invariant]++
		}
	}
	p.Runs++
	p.Violating += min(len(broken), 1)
}

func (r *SweepResult) add(point SweepPoint) {
	i, _ := r.find(point.Value)
	r.Points = slices.Insert(r.Points, i, point)
	if point.Violating > 0 && (r.HarmStarts == nil || point.Value < *r.HarmStarts) {
		r.HarmStarts = &point.Value
	}
	if point.Violating > 0 && (r.HarmEnds == nil || point.Value > *r.HarmEnds) {
		r.HarmEnds = &point.Value
	}
}

func (r *SweepResult) find(value model.Seconds) (int, bool) {
	return slices.BinarySearchFunc(r.Points, value, func(p SweepPoint, v model.Seconds) int { return cmp.Compare(p.Value, v) })
}

// edges gives the multiples of resolution that halve the gaps on either side of the harm.
func (r *SweepResult) edges(resolution time.Duration) (values []time.Duration) {
	if r.HarmStarts == nil {
		return nil
	}
	first, _ := r.find(*r.HarmStarts)
	last, _ := r.find(*r.HarmEnds)
	for _, i := range []int{first - 1, last} {
		if i < 0 || i+1 == len(r.Points) {
			continue
		}
		low, high := time.Duration(r.Points[i].Value), time.Duration(r.Points[i+1].Value)
		if middle := (low + (high-low)/2).Round(resolution); low < middle && middle < high {
			values = append(values, middle)
		}
	}
	return values
}
