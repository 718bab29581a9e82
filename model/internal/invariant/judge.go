// Package invariant holds the checkers, one a file. They read the truth, change
// nothing, and share no logic with the components that they judge.
package invariant

import (
	"iter"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Checker judges one invariant in one run, and keeps whatever state that takes.
type Checker interface {
	// Attach is called while the cluster is empty, to ask for the news that it needs.
	Attach(*Run)
}

// builtIn has a checker for each of [spec.KnownInvariants]. Those of the default ones judge
// every run, since they bear on how long it lasts. The others are there only if asked for or
// if the run is observed, so they schedule no step and emit no event.
var builtIn = []struct {
	invariant spec.Invariant
	checker   func() Checker
	always    bool
}{
	{spec.NoPrematureKill, func() Checker { return &prematureKill{} }, true},
	{spec.NoExcessDelete, func() Checker { return &excessDelete{} }, true},
	{spec.NoSurplusPods, func() Checker { return &surplusPods{} }, true},
	{spec.RolloutBounds, func() Checker { return &rolloutBounds{} }, true},
	{spec.NoStall, func() Checker { return &stall{} }, true},
	{spec.CachesConverge, func() Checker { return cachesConverge{} }, true},
	{spec.NoLeak, func() Checker { return leak{} }, true},
	{spec.Converges, func() Checker { return &converges{} }, true},
	{spec.Expectation, func() Checker { return expect{} }, true},
	{spec.NoCrash, func() Checker { return crash{} }, true},
	{spec.NoWrongRejection, func() Checker { return wrongRejection{} }, false},
	{spec.NoWrongCollection, func() Checker { return &wrongCollection{} }, false},
	{spec.AtMostOne, func() Checker { return &atMostOne{} }, false},
	{spec.NoChurn, func() Checker { return &churn{} }, false},
	{spec.NoNeedlessEviction, func() Checker { return &needlessEviction{} }, false},
	{spec.StatusConverges, func() Checker { return &statusConverges{} }, false},
	{spec.BudgetHolds, func() Checker { return budgetHolds{} }, false},
	{spec.JobRunsOnce, func() Checker { return &jobRunsOnce{} }, false},
	{spec.NoLostTraffic, func() Checker { return &lostTraffic{} }, false},
}

// Finding is one breach of an invariant.
type Finding struct {
	// Invariant and At are set when it is reported.
	Invariant spec.Invariant
	At        time.Duration

	Actor, Object string
	// Class says in what way the invariant broke, in words that do not vary with
	// the seed.
	Class           string
	Message         string
	Believed, Truth string
	// Related names other objects whose events bear on the finding.
	Related []string
	// Clues are events that belong in its story, whatever its chain of causes.
	Clues []sim.EventID
}

// Components is the few facts about components that the invariants' definitions name.
type Components interface {
	// Caches lists the informers' caches.
	Caches() []api.Cache
	// Calm reports whether no fault holds a process or the API server, and the informers
	// that it reads are current.
	Calm(keeper string) bool
	// LastHindered is the latest time at which a fault held a process or the API server.
	LastHindered(process string) time.Duration
	// KubeletIdle reports whether a node's kubelet has read, consumed and acted on everything.
	KubeletIdle(node string) bool
	// Retrying reports whether a key is in its keeper's retry back-off.
	Retrying(*api.Key) bool
}

// Case is what checkers are given to judge.
type Case struct {
	*truth.State
	Components
	StallLimit time.Duration
	Config     *timing.Config
	// Document is an object as JSON gives it, or nil if there is none.
	Document func(*api.Key) map[string]any
	// Asked has the invariants that decide the verdict. If Observed is set, the rest are judged too.
	Asked    []spec.Invariant
	Observed bool
}

// Judge holds the checkers of one run.
type Judge struct {
	subject Case
	report  func(Finding)
	// runs has each checker's, which never changes.
	runs []Run

	onStep    []func()
	onRest    []func()
	onClosing []func()
	onExpect  []func(Expectation)
	// shortfalls is nil unless the run is observed.
	shortfalls *shortfalls
	endings    []ending
	// atGoal, unless zero, is the step before which nothing was last found to be awaited.
	atGoal int64
	// closed is the time of Closing, and concluding is set from Conclude on.
	closed     time.Duration
	concluding bool
}

// ending is a part of the judgment at the end of a run.
type ending struct {
	run      *Run
	findings iter.Seq[Finding]
	awaited  bool
}

// NewJudge returns a judge with the built-in checkers.
func NewJudge(subject Case, report func(Finding)) *Judge {
	j := &Judge{subject: subject, report: report, runs: make([]Run, 0, len(builtIn)), endings: make([]ending, 0, len(builtIn)/2)}
	for _, row := range builtIn {
		if row.always || subject.Observed || slices.Contains(subject.Asked, row.invariant) {
			j.Add(row.invariant, row.checker())
		}
	}
	if subject.Observed {
		j.shortfalls = &shortfalls{Case: &j.subject}
		subject.OnWrite(j.shortfalls.written)
	}
	return j
}

// Add adds a checker. Checkers hear of each thing in the order of their addition.
func (j *Judge) Add(invariant spec.Invariant, c Checker) {
	j.runs = append(j.runs, Run{Case: &j.subject, judge: j, invariant: invariant})
	c.Attach(&j.runs[len(j.runs)-1])
}

// Step says that one is about to fire.
func (j *Judge) Step() {
	for _, listen := range j.onStep {
		listen()
	}
}

// Rest says that a step is about to fire while the controllers are idle.
func (j *Judge) Rest() {
	for _, listen := range j.onRest {
		listen()
	}
}

// Expect judges the expect step on a line of the scenario, which is zero if unknown.
func (j *Judge) Expect(line int, e spec.Expect) { j.expect(Expectation{Expect: e, Line: line}) }

// Always is Expect at every moment from now until a time, which may be sim.Never.
func (j *Judge) Always(line int, e spec.Expect, until time.Duration) {
	j.expect(Expectation{Expect: e, Line: line, Always: true, Until: until})
}

func (j *Judge) expect(e Expectation) {
	for _, listen := range j.onExpect {
		listen(e)
	}
}

// Closing says that the scenario's duration is up, and that its faults are about to end.
func (j *Judge) Closing() {
	j.closed = j.subject.Kernel.Elapsed()
	for _, listen := range j.onClosing {
		listen()
	}
}

// Converged reports whether the end of a run would find nothing to wait for.
func (j *Judge) Converged() bool {
	found := false
	stop := func(Finding) bool {
		found = true
		return false
	}
	for _, e := range j.endings {
		if e.awaited {
			e.findings(stop)
		}
		if found {
			return false
		}
	}
	j.atGoal = j.subject.Kernel.Steps() + 1
	return true
}

// Conclude judges what must hold at the end.
func (j *Judge) Conclude() {
	j.concluding = true
	converged := j.atGoal == j.subject.Kernel.Steps()+1
	for _, e := range j.endings {
		if e.awaited && converged {
			continue
		}
		j.subject.Kernel.Because(0)
		for f := range e.findings {
			e.run.Report(f)
			j.subject.Kernel.Because(0)
		}
	}
}

// Run is one checker's view of a run. The truth has the rest of what it can listen to.
type Run struct {
	*Case
	judge     *Judge
	invariant spec.Invariant
}

// Report says that the checker's invariant is broken, as a result of the kernel's
// current cause.
func (r *Run) Report(f Finding) {
	f.Invariant, f.At = r.invariant, r.Kernel.Elapsed()
	r.judge.report(f)
}

// IsAsked reports whether the checker's invariant decides the verdict.
func (r *Run) IsAsked() bool { return slices.Contains(r.Asked, r.invariant) }

// ClosedAt is the scenario's duration, once that is up.
func (r *Run) ClosedAt() time.Duration { return r.judge.closed }

// Concluding reports whether the run is over, so that nothing more can be waited for.
func (r *Run) Concluding() bool { return r.judge.concluding }

// OnStep has fn called whenever a step is about to fire.
func (r *Run) OnStep(fn func()) { r.judge.onStep = append(r.judge.onStep, fn) }

// OnRest has fn called whenever a step fires while the controllers are idle.
func (r *Run) OnRest(fn func()) { r.judge.onRest = append(r.judge.onRest, fn) }

// OnClosing has fn called at the scenario's duration, while its faults still hold.
func (r *Run) OnClosing(fn func()) { r.judge.onClosing = append(r.judge.onClosing, fn) }

// OnExpect has fn told of each expect and always step.
func (r *Run) OnExpect(fn func(Expectation)) {
	r.judge.onExpect = append(r.judge.onExpect, fn)
}

// AtEnd has findings reported at the end of a run that reaches a verdict.
func (r *Run) AtEnd(findings iter.Seq[Finding]) {
	r.judge.endings = append(r.judge.endings, ending{run: r, findings: findings})
}

// Await is AtEnd for what time may yet mend: the run goes on while there are any
// findings, until its settling time is up. So findings may be read many times.
func (r *Run) Await(findings iter.Seq[Finding]) {
	r.judge.endings = append(r.judge.endings, ending{run: r, findings: findings, awaited: true})
}

// controllerOf names what controls an object, if anything does.
func controllerOf(object api.Object) []string {
	if owner := object.Metadata().Controller().Key; owner != nil {
		return []string{owner.Path}
	}
	return nil
}
