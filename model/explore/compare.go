package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/compare"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
)

// CompareOptions says what [Compare] plays on both engines.
type CompareOptions struct {
	// Scenarios are each compared under their first variant, with each of their seeds. Read
	// them with [spec.ForRealEngine].
	Scenarios []*spec.Scenario
	// If there are none, Runs scenarios are generated from Seed, to be played as Variant. They
	// take the Shapes in turn, or all shapes if that is empty.
	Runs    int
	Seed    uint64
	Variant spec.Variant
	Shapes  []Shape
	// Shrink reduces one generated scenario for each kind of difference.
	Shrink bool
	// Jobs is how many comparisons go on at once. Zero means one for each processor.
	Jobs int
	// Progress, unless nil, is called after each real run, one call at once.
	Progress func(done, differing int)
}

// Shape is a sort of generated scenario.
type Shape string

// The shapes.
const (
	// ShapeNode has pods from every source, and no controller.
	ShapeNode Shape = "node"
	// ShapeControllers has a Deployment, a ReplicaSet or a ReplicationController.
	ShapeControllers Shape = "controllers"
	// ShapeCluster has workloads of every kind, on nodes that fail and are drained.
	ShapeCluster Shape = "cluster"
)

// Shapes lists them.
func Shapes() []Shape { return []Shape{ShapeNode, ShapeControllers, ShapeCluster} }

var shapes = map[Shape]generate.Shape{ShapeNode: generate.FullPods, ShapeControllers: generate.Workloads, ShapeCluster: generate.Cluster}

// Comparison is the result of [Compare]. Its JSON is that of `simrun compare -o json`.
type Comparison struct {
	// OK is set if every scenario was compared, and none differs.
	OK         bool       `json:"ok"`
	Kubernetes string     `json:"kubernetes"`
	Scenarios  []Compared `json:"scenarios"`
	// Notes say what was not played alike, and what the generator left out.
	Notes []string `json:"notes,omitempty"`
}

// Compared is how the engines stand on one scenario.
type Compared struct {
	Name string `json:"name"`
	// Runs counts the real runs that were compared.
	Runs int `json:"runs"`
	// Differences are those of the real run with Seed, the first that had any.
	Differences []Difference `json:"differences"`
	Seed        uint64       `json:"seed"`
	// Known lists the known differences between the engines that are behind those.
	Known []string `json:"known,omitempty"`
	// Incomplete, unless empty, says why a real run could not be compared.
	Incomplete string `json:"incomplete,omitempty"`
	// Scenario is the text of a generated scenario that differs or is incomplete. Shrunk is set
	// if that has been reduced; Differences are then those of the reduced one.
	Scenario string `json:"scenario,omitempty"`
	Shrunk   bool   `json:"shrunk,omitempty"`
	// File is for the caller to set, if it saves Scenario.
	File string `json:"file,omitempty"`
}

// Difference is something in a real run that no run of the models shows.
type Difference struct {
	// Object is empty for a verdict. For pods with made-up names, it is their workload.
	Object string `json:"object"`
	// What is an invariant, a field of a summary, "starts and stops" or "phases".
	What  string `json:"what"`
	Model string `json:"model"`
	Real  string `json:"real"`
	// Kind is equal for differences that are alike but for names and times.
	Kind string `json:"kind"`
}

// pairing is one scenario, ready for both engines.
type pairing struct {
	scenario *spec.Scenario
	engines  compare.Engines
	// runs has an entry for each seed, which is nil until that has been compared.
	runs []*compare.Comparison
}

// Compare plays scenarios on the real engine, and seeks each run among those of the models.
// A setting that Kubernetes has no option for holds for the models alone. If ctx ends, it
// returns what it has along with ctx's error.
func Compare(ctx context.Context, o CompareOptions) (*Comparison, error) {
	engine, err := model.RealEngine()
	if err == nil {
		err = engine.Check(ctx, o.Scenarios...)
	}
	if err != nil {
		return nil, err
	}
	c, scenarios := &Comparison{OK: true, Scenarios: []Compared{}}, o.Scenarios
	generated := len(scenarios) == 0
	if generated {
		scenarios = o.generate(c)
	}
	pairings := make([]pairing, len(scenarios))
	for i, s := range scenarios {
		pairings[i] = pairing{scenario: s, runs: make([]*compare.Comparison, s.Runs)}
		pairings[i].engines, err = c.bind(engine, s.Variants[0])
		if err != nil {
			return nil, err
		}
	}
	err = o.play(ctx, pairings)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	for _, p := range pairings {
		compared := p.result(generated)
		c.Scenarios = append(c.Scenarios, compared)
		c.OK = c.OK && compared.Incomplete == "" && len(compared.Differences) == 0
	}
	if generated && o.Shrink {
		err = c.shrink(ctx, o.Jobs, pairings)
	}
	return c, cmp.Or(ctx.Err(), err)
}

func (o CompareOptions) generate(c *Comparison) (scenarios []*spec.Scenario) {
	if len(o.Shapes) == 0 {
		o.Shapes = Shapes()
	}
	options := generate.Options{Faults: generate.All(), Real: true}
	for _, lack := range options.LeftOut() {
		c.Notes = append(c.Notes, "left out "+lack)
	}
	for n := range o.Runs {
		shape := o.Shapes[n%len(o.Shapes)]
		options.Shape = shapes[shape]
		s := search.Generated(o.Seed, options)(n).Scenario
		s.Name, s.Base, s.Variants = string(shape)+"-"+strconv.Itoa(n+1), o.Variant, []spec.Variant{o.Variant}
		scenarios = append(scenarios, s)
	}
	return scenarios
}

// bind readies both engines for a variant.
func (c *Comparison) bind(engine model.Engine, v spec.Variant) (compare.Engines, error) {
	shared := v
	shared.Overrides = nil
	bound, err := bind(engine, shared)
	if err != nil {
		return compare.Engines{}, err
	}
	c.Kubernetes = bound.Kubernetes
	c.note(bound.Caveat)
	for _, override := range v.Overrides {
		if engine.CheckVariant(spec.Variant{Era: v.Era, Overrides: []spec.Override{override}}) != nil {
			c.note(fmt.Sprintf("only the models play %s: Kubernetes has no such option", override))
			continue
		}
		shared.Overrides = append(shared.Overrides, override)
	}
	return compare.Engines{Real: bound.Engine, RealSettings: shared.Settings(), ModelSettings: v.Settings()}, nil
}

func (c *Comparison) note(text string) {
	if text != "" && !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

func (o CompareOptions) play(ctx context.Context, pairings []pairing) error {
	type job struct {
		*pairing
		run int
	}
	var jobs []job
	for i := range pairings {
		for run := range pairings[i].runs {
			jobs = append(jobs, job{&pairings[i], run})
		}
	}
	var mu sync.Mutex
	done, differing := 0, 0
	_, err := parallel.Each(ctx, o.Jobs, len(jobs), func(i int) bool {
		j := jobs[i]
		c := j.compare(ctx, j.scenario, j.scenario.Seed+uint64(j.run))
		if ctx.Err() != nil {
			return false
		}
		mu.Lock()
		defer mu.Unlock()
		j.runs[j.run], done, differing = &c, done+1, differing+min(len(c.Differences), 1)
		if o.Progress != nil {
			o.Progress(done, differing)
		}
		return true
	})
	return err
}

func (p pairing) compare(ctx context.Context, s *spec.Scenario, seed uint64) compare.Comparison {
	return p.engines.Compare(ctx, s, p.scenario.Variants[0].Checks, seed)
}

var errNotPlayed = errors.New("interrupted")

func (p pairing) result(generated bool) Compared {
	c := Compared{Name: p.scenario.Name, Seed: p.scenario.Seed, Differences: []Difference{}}
	for i, run := range p.runs {
		if run == nil {
			run = &compare.Comparison{Real: &cluster.Outcome{Err: errNotPlayed}}
		}
		if run.Real.Err != nil {
			c.Incomplete = cmp.Or(c.Incomplete, run.Real.Err.Error())
			continue
		}
		c.Runs++
		if len(c.Differences) == 0 && len(run.Differences) > 0 {
			c.take(p.scenario.Seed+uint64(i), *run)
		}
	}
	if generated && p.runs[0] != nil && (c.Incomplete != "" || len(c.Differences) > 0) {
		c.Scenario = string(spec.Marshal(p.scenario))
	}
	return c
}

func (c *Compared) take(seed uint64, run compare.Comparison) {
	c.Seed, c.Differences, c.Known = seed, nil, run.Known
	for _, d := range run.Differences {
		c.Differences = append(c.Differences, Difference(d))
	}
}

// shrink reduces each scenario that is the first to show some kind of difference.
func (c *Comparison) shrink(ctx context.Context, jobs int, pairings []pairing) error {
	var firsts []int
	var kinds []string
	met := map[string]bool{}
	for i, s := range c.Scenarios {
		if j := slices.IndexFunc(s.Differences, func(d Difference) bool { return !met[d.Kind] }); j >= 0 {
			firsts, kinds = append(firsts, i), append(kinds, s.Differences[j].Kind)
		}
		for _, d := range s.Differences {
			met[d.Kind] = true
		}
	}
	_, err := parallel.Each(ctx, jobs, len(firsts), func(i int) bool {
		p, compared := pairings[firsts[i]], &c.Scenarios[firsts[i]]
		least := p.engines.Shrink(ctx, p.scenario, p.scenario.Variants[0], compared.Seed, kinds[i])
		again := p.compare(ctx, least, least.Seed)
		if len(again.Differences) > 0 {
			compared.take(least.Seed, again)
			compared.Scenario, compared.Shrunk = string(spec.Marshal(least)), true
		}
		return true
	})
	return err
}
