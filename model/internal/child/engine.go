package child

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	program = "simrun-real"
	// Variable is the environment variable that may give the program's path.
	Variable = "SIMRUN_REAL"
	// MaxNodes is the most nodes that a scenario may have.
	MaxNodes = 50
)

// Engine is the [cluster.Outside] that starts a child for each run.
type Engine struct {
	program string
	missing error // says why program is empty
	limits  limits
	release string
	log     io.Writer // nil if no log is wanted
}

// Find looks for the program in $SIMRUN_REAL, beside this one, and on the PATH. It starts
// nothing: each child says whether it is of this build.
func Find() (Engine, error) {
	places, where := []string{os.Getenv(Variable)}, "at $"+Variable+", "+os.Getenv(Variable)
	if places[0] == "" {
		self, _ := os.Executable()
		places, where = []string{filepath.Join(filepath.Dir(self), program), program}, "beside simrun or on the PATH, and $"+Variable+" is not set"
	}
	for _, place := range places {
		path, err := exec.LookPath(place)
		if err == nil {
			return Engine{program: path, limits: stockLimits}, nil
		}
	}
	missing := unusable("the real engine is the program " + program + ", which is not " + where)
	return Engine{missing: missing}, missing
}

func unusable(why string) error {
	return cluster.Refusal(why + "\n`make real` in simrun's source builds it, on Linux, and `make build` the simrun that goes with it")
}

// Check implements [cluster.Outside].
func (e Engine) Check(ctx context.Context, scenarios ...*spec.Scenario) error {
	_, err := e.offer(ctx, nil, scenarios...)
	return err
}

func (e Engine) offer(ctx context.Context, p *play, scenarios ...*spec.Scenario) (*reply, error) {
	if e.missing != nil {
		return nil, e.missing
	}
	asked := request{Play: p}
	for _, s := range scenarios {
		if nodes := countNodes(s); nodes > MaxNodes {
			return nil, refusal(s, fmt.Sprintf("it has %d nodes, and the limit is %d", nodes, MaxNodes))
		}
		if len(s.Choices) > 0 {
			return nil, refusal(s, seedsAlone)
		}
		asked.Scenarios = append(asked.Scenarios, pack(s))
	}
	answer, err := e.ask(ctx, asked)
	if err != nil {
		return nil, err
	}
	var refusals []error
	for i, why := range answer.Refusals {
		if why != "" {
			refusals = append(refusals, refusal(scenarios[i], why))
		}
	}
	return answer, errors.Join(refusals...)
}

// countNodes counts those that steps make too.
func countNodes(s *spec.Scenario) int {
	names := map[string]bool{}
	for _, node := range s.Nodes {
		names[node.Name] = true
	}
	for _, step := range s.Steps {
		create, _ := step.Action.(spec.Create)
		apply, _ := step.Action.(spec.Apply)
		for _, object := range append([]spec.Object{create.Object}, apply.Objects...) {
			if node, ok := object.(spec.Node); ok {
				names[node.Name] = true
			}
		}
	}
	return len(names)
}

const seedsAlone = "`choices` fix an ordering of the models' steps, and mean nothing to it; remove them to run on seeds"

func refusal(s *spec.Scenario, why string) error {
	return cluster.Refusal(fmt.Sprintf("the real engine cannot play %s: %s", cmp.Or(s.File, s.Name, "the scenario"), why))
}

// Play implements [cluster.Engine]. Options.Observe hears of the events once the run is over.
func (e Engine) Play(ctx context.Context, s *spec.Scenario, o cluster.Options) *cluster.Outcome {
	seed, seeded := o.Chooser.(sim.Seed)
	if !seeded || o.Extension != nil {
		return &cluster.Outcome{Err: refusal(s, seedsAlone)}
	}
	dir, err := filepath.Abs(filepath.Join(os.TempDir(), program+"-"+rand.Text()))
	if err != nil {
		return &cluster.Outcome{Err: err}
	}
	defer remove(dir)
	answer, err := e.offer(ctx, &play{
		Release: e.release, Dir: dir, Settings: o.Settings, Checks: o.Checks, Seed: seed, Budget: o.Budget,
		Observe: o.Observe != nil, Record: o.Trace != nil, Log: e.log != nil, Observed: o.Observed, Pods: o.Pods != nil,
	}, s)
	if err != nil {
		return &cluster.Outcome{Err: err}
	}
	for _, event := range answer.Observed {
		o.Observe(event)
	}
	if o.Trace != nil {
		*o.Trace = answer.Trace
	}
	if o.Pods != nil {
		*o.Pods = answer.Pods
	}
	outcome := &cluster.Outcome{Findings: answer.Findings, Digest: answer.Digest, Steps: answer.Steps, End: answer.End, Elsewhere: answer.Details}
	outcome.Elsewhere.Cost = Cost(s, outcome)
	if answer.Err != "" {
		outcome.Err = errors.New(answer.Err)
	}
	return outcome
}

// Cost weighs a run so that the budgets of shrinking and diagnosis, which are a second or
// so of the models, come to a minute or two. It must not depend on the real time taken.
func Cost(s *spec.Scenario, o *cluster.Outcome) int64 {
	const perRun, perProcessSecond, planeProcesses, perStep = 3000, 10, 2, 1
	return perRun + perProcessSecond*int64(len(s.Nodes)+planeProcesses)*int64(o.End/time.Second) + perStep*o.Steps
}
