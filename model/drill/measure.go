package drill

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// run is one run, with what the drills ask of it.
type run struct {
	*cluster.Outcome
	pods      *podhistory.History
	summaries map[string]truth.Summary
	// drained is set once every node has been emptied. refused has the pods whose last eviction was refused.
	drained bool
	refused map[string]bool
}

func (d *driller) play(ctx context.Context, engine cluster.Engine, s *spec.Scenario, seed uint64) run {
	r := run{pods: &podhistory.History{}, refused: map[string]bool{}}
	emptied := 0
	r.Outcome = engine.Play(ctx, s, cluster.Options{Settings: d.settings, Chooser: sim.Seed(seed), Pods: r.pods, Observe: func(e sim.Event) {
		switch spec.Event(e.Kind) {
		case spec.NodeDrained:
			emptied++
			r.drained = emptied == len(s.Nodes)
		case spec.EvictionRefused:
			r.refused[e.Object] = true
		case spec.PodEvicted:
			delete(r.refused, e.Object)
		}
	}})
	r.summaries = r.Summaries()
	return r
}

func (r run) servingAtStart(workload string) int {
	if levels := r.pods.Serving[workload]; len(levels) > 0 {
		return levels[0].Count
	}
	return 0
}

// blocks reports whether a drain was left waiting for one of a workload's pods.
func (r run) blocks(workload string) bool {
	for pod := range r.refused { //maporder:ok any one will do
		if !r.drained && r.pods.Workloads[pod] == workload {
			return true
		}
	}
	return false
}

// outcome is how one workload fared in one run.
type outcome struct {
	// scenario, with seed, repeats the run.
	scenario *spec.Scenario
	seed     uint64
	end      time.Duration
	// err is nil if there is a verdict.
	err                    error
	least                  int
	down, lost, noEndpoint time.Duration
	stuck                  bool
	// updated counts its pods that run the new image at the end, and evicted those that were.
	updated, evicted int
}

func (o outcome) fails(d *drill) bool { return o.down > 0 || o.stuck || (d.planned && o.lost > 0) }

// compare orders outcomes from the best to the worst.
func (o outcome) compare(other outcome) int {
	return cmp.Or(
		number(o.err != nil)-number(other.err != nil), number(o.stuck)-number(other.stuck),
		cmp.Compare(o.down, other.down), cmp.Compare(o.lost, other.lost), cmp.Compare(other.least, o.least),
	)
}

func number(b bool) int {
	if b {
		return 1
	}
	return 0
}

var errDrainBlocked = errors.New("not every node was drained: an eviction failed, as it does for a pod with two budgets, or a pod never stopped")

func (d *driller) judge(r run, drill *drill, s *subject) outcome {
	sum, serving := r.summaries[s.name], r.pods.Serving[s.name]
	o := outcome{end: r.End, err: r.Err, down: timeAtZero(serving, r.End), lost: d.lost(r, s.name), updated: sum.Images[goodImage.Name], evicted: sum.Evicted}
	if len(serving) > 0 {
		o.least = slices.MinFunc(serving, func(a, b podhistory.Level) int { return cmp.Compare(a.Count, b.Count) }).Count
	}
	for _, service := range s.services {
		if !service.PublishNotReadyAddresses {
			o.noEndpoint = max(o.noEndpoint, timeAtZero(r.pods.Endpoints[service.Ref().String()], r.End))
		}
	}
	switch {
	case drill.rolls == &goodImage:
		o.stuck = o.updated < s.toUpdate()
	case drill.name == Drain && r.blocks(s.name):
		o.stuck = true
	case drill.name == Drain && !r.drained:
		o.err = cmp.Or(o.err, errDrainBlocked)
	}
	return o
}

// toUpdate is how many pods run the new image once a rollout has ended.
func (s *subject) toUpdate() int {
	if set, ok := s.object.(spec.StatefulSet); ok {
		return set.Replicas - set.Partition
	}
	return s.replicas
}

func timeAtZero(levels []podhistory.Level, end time.Duration) (total time.Duration) {
	if len(levels) == 0 {
		return end
	}
	for _, l := range slices.Backward(levels) {
		if l.Count == 0 {
			total += end - l.At
		}
		end = l.At
	}
	return total
}

// lost is the time in which traffic reached any of a workload's pods that had stopped.
func (d *driller) lost(r run, workload string) (total time.Duration) {
	var counted time.Duration // up to which
	for _, g := range r.pods.Gaps {
		from, to := max(g.Stopped, counted), min(g.Restarted, min(g.Withdrawn, r.End)+d.settings.ProxyLag.Max, r.End)
		if g.Workload == workload && from < to {
			total, counted = total+to-from, to
		}
	}
	return total
}

// outcomes makes one run of a trial, and gives each subject's outcome. A drain that some of
// them block is made again without their budgets, so that the others go through it too.
func (d *driller) outcomes(ctx context.Context, engine cluster.Engine, s *spec.Scenario, seed uint64, drill *drill, subjects []*subject) []outcome {
	outcomes := make([]outcome, len(subjects))
	for again := true; again; {
		r, next := d.play(ctx, engine, s, seed), new(*s)
		next.Objects = slices.DeleteFunc(slices.Clone(s.Objects), func(o spec.Object) bool {
			return o.Ref().Kind == spec.KindPodDisruptionBudget && slices.ContainsFunc(subjects, func(w *subject) bool { return w.has(o.Ref()) && r.blocks(w.name) })
		})
		for i, w := range subjects {
			if !outcomes[i].stuck {
				outcomes[i] = d.judge(r, drill, w)
				outcomes[i].scenario, outcomes[i].seed = s, seed
			}
		}
		again = len(next.Objects) < len(s.Objects) && slices.ContainsFunc(outcomes, func(o outcome) bool { return !o.stuck })
		s = next
	}
	return outcomes
}

// job is one run, for some of the cases.
type job struct {
	scenario *spec.Scenario
	seed     uint64
	cases    []*drillCase
	outcomes []outcome
}

func (d *driller) jobs(whole *spec.Scenario, drill *drill, cases []*drillCase) (jobs []*job) {
	size := len(cases)
	if drill.rolls != nil {
		size = 1
	}
	for group := range slices.Chunk(cases, max(size, 1)) {
		for _, t := range drill.trials(whole, group[0].subject) {
			for i := range d.Runs {
				jobs = append(jobs, &job{scenario: drill.scenario(whole, t, group[0].subject), seed: d.Seed + uint64(i), cases: group})
			}
		}
	}
	return jobs
}

func (d *driller) do(ctx context.Context, engine cluster.Engine, drill *drill, j *job) {
	subjects := make([]*subject, len(j.cases))
	for i, c := range j.cases {
		subjects[i] = c.subject
	}
	j.outcomes = d.outcomes(ctx, engine, j.scenario, j.seed, drill, subjects)
}

// measure sets each case's worst outcome in a cluster.
func (d *driller) measure(ctx context.Context, whole *spec.Scenario, drill *drill, cases []*drillCase) error {
	jobs := d.jobs(whole, drill, cases)
	err := d.each(ctx, len(jobs), func(i int) { d.do(ctx, d.engine, drill, jobs[i]) })
	for _, j := range jobs {
		for i, o := range j.outcomes {
			if c := j.cases[i]; c.worst.scenario == nil || o.compare(c.worst) > 0 {
				c.worst = o
			}
		}
	}
	return err
}
