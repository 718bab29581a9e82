package operator

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/operator/internal/plan"
	"example.com/simrun/model/operator/internal/pool"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// patience is how many runs a search that has a finding makes after its latest, once the
// systematic ones are done.
const patience = 30

// exploration is the search of one variant.
type exploration struct {
	*rig
	caseload
	scenario *spec.Scenario
	// variant is the scenario's of that index.
	variant spec.Variant
	index   int
	plan    plan.Plan

	// mu guards the caseload and the rest, while trials are being played.
	mu      sync.Mutex
	tried   int
	remarks map[remark]int
	// trouble is the first reason for which a run could not be judged.
	trouble error
	// took is the real time that the trials took.
	took time.Duration
}

func (s *rig) explore(scenario *spec.Scenario) (verdict, error) {
	call := pool.NewCall(s.t)
	if pool.IsChild() {
		s.searching = true
		pool.Serve(call, s.fill)
		return verdict{}, nil
	}
	searches, lost, err := s.searchAll(call, scenario)
	if err != nil {
		return verdict{}, err
	}
	var v verdict
	var summaries []string
	for _, x := range searches {
		summaries, v.failed = append(summaries, x.summary()), v.failed || len(x.causes) > 0 || x.trouble != nil
	}
	if lost != nil {
		summaries = append(summaries, "warning: "+lost.Error())
	}
	v.text = strings.Join(summaries, "\n")
	if !v.failed && !testing.Verbose() && strings.Contains(v.text, incomplete) {
		fmt.Fprintf(os.Stderr, "%s: %s\n", s.t.Name(), v.text) // A test that passes shows no log.
	}
	v.text += s.publishAll(searches)
	return v, nil
}

// searchAll shares the budget among the variants. lost tells of child processes that gave out.
func (s *rig) searchAll(call pool.Call, scenario *spec.Scenario) (searches []*exploration, lost, err error) {
	workers := pool.Start[order, result](call, s.jobs-1)
	defer func() { lost = workers.Close() }()
	for i := 0; i < len(scenario.Variants) && s.err == nil; i++ {
		began := time.Now()
		x, err := s.survey(scenario, i)
		if err != nil {
			return nil, nil, err
		}
		x.search(workers, func() bool { return time.Since(began) > s.budget/time.Duration(len(scenario.Variants)) })
		x.took, searches = time.Since(began), append(searches, x)
	}
	return searches, nil, nil
}

// survey records a variant of the scenario as it is, to see where faults can be aimed.
func (s *rig) survey(scenario *spec.Scenario, index int) (*exploration, error) {
	x := &exploration{rig: s, scenario: scenario, variant: explored(scenario.Variants[index]), index: index, remarks: map[remark]int{}}
	x.accepted = append(x.accepted, s.accept...)
	for _, check := range x.variant.Violates {
		x.accepted = append(x.accepted, acceptance{check: check})
	}
	o, extension := optionsOf(x.variant, scenario.Seed), s.extension(scenario, nil)
	o.Trace = &sim.Trace{}
	outcome := s.play(context.Background(), scenario, o, extension)
	if outcome.Err != nil {
		return nil, outcome.Err
	}
	s.searching = true
	x.plan = plan.NewSurvey(scenario, o.Trace, extension.history).Plan(s.families)
	return x, nil
}

// search plays the plan's trials until spent says so, or more are of little use.
func (x *exploration) search(workers *pool.Pool[order, result], spent func() bool) {
	_, err := parallel.Each(context.Background(), x.jobs, math.MaxInt, func(n int) bool {
		trial := x.plan.At(n)
		r := workers.Ask(
			func() order {
				return order{spec.Marshal(trial.Scenario), x.index, trial.Seed, trial.Family, trial.Deletes}
			},
			func() result { return x.try(trial, x.variant) })
		x.mu.Lock()
		defer x.mu.Unlock()
		x.count(n, trial, r)
		enough := len(x.causes) > 0 && x.tried >= max(len(x.plan.Systematic), x.causes[len(x.causes)-1].number+patience)
		return x.trouble == nil && !enough && !spent()
	})
	x.trouble = cmp.Or(x.trouble, err)
}

func (x *exploration) count(n int, trial plan.Trial, r result) {
	x.tried++
	for _, remark := range r.Remarks {
		x.remarks[remark]++
	}
	if r.Err != "" && x.trouble == nil {
		x.trouble = fmt.Errorf("%s\nThat was in this scenario, with seed %d:\n%s", r.Err, trial.Seed, spec.Marshal(trial.Scenario))
	}
	if len(r.Symptoms) > 0 {
		x.add(sighting{n, r.Symptoms, r.Story})
	}
}
