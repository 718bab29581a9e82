// Package drill asks of a cluster's workloads whether they keep serving through what
// happens to every cluster, and what to change if they do not.
package drill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/scenarios/spec"
)

// Options says how to drill.
type Options struct {
	// Drills defaults to all of [Names].
	Drills []Name
	// Variant gives the release and the settings.
	Variant spec.Variant
	// Each drill is run with the seeds Seed to Seed+Runs-1, and the worst counts. Runs
	// defaults to three on the models, and one on the real engine.
	Seed uint64
	Runs int
	// Jobs is how many runs go on at once. Zero means one for each processor.
	Jobs   int
	Engine model.Engine
	// Record keeps a timeline for each row.
	Record bool
	// Progress, unless nil, is called after each run, one call at once. The total grows with
	// each drill, and as remedies are tried.
	Progress func(now Name, done, total int)
}

// Result is the outcome of the drills. Its JSON is that of `simrun drill -o json`.
type Result struct {
	// OK is set if no row fails, and none is incomplete.
	OK         bool   `json:"ok"`
	Engine     string `json:"engine"`
	Kubernetes string `json:"kubernetes"`
	Nodes      int    `json:"nodes"`
	// Rows is in the order of the drills, then of the workloads.
	Rows []Row `json:"rows"`
	// Notes say what was assumed, and what was not drilled.
	Notes []string `json:"notes,omitempty"`
}

// Row is how one workload fares in one drill, in the worst of its runs.
type Row struct {
	Drill    Name   `json:"drill"`
	Object   string `json:"object"`
	OK       bool   `json:"ok"`
	Replicas int    `json:"replicas"`
	// A pod serves while it runs, is ready in the API, and is not terminating. MinReady is the
	// fewest that served, and Down the time with none.
	MinReady int           `json:"minReady"`
	Down     model.Seconds `json:"downSeconds"`
	// Lost is the time in which traffic reached a pod that had stopped, and NoEndpoint that
	// in which one of its Services had no ready endpoint.
	Lost       model.Seconds `json:"lostSeconds"`
	NoEndpoint model.Seconds `json:"noEndpointSeconds"`
	// Stuck is set if a rollout of a good image, or a drain, never ends.
	Stuck bool `json:"stuck"`
	// Incomplete, unless empty, says why the row has no verdict.
	Incomplete string `json:"incomplete,omitempty"`
	// Cause is a sentence, which is equal for workloads that fail alike.
	Cause string `json:"cause"`
	// Remedy is YAML for a change with which the drill passes, and Advice the same in a few
	// words. Both are empty if none was found.
	Remedy string `json:"remedy"`
	Advice string `json:"advice,omitempty"`
	// Scenario is the text of a file that needs no other, and fails while the row does.
	Scenario string `json:"scenario"`
	// File is for the caller to set, if it saves Scenario.
	File string `json:"file,omitempty"`
	// End is when the run that was measured ended.
	End model.Seconds `json:"-"`
	// Run is the result of running Scenario, if Options.Record was set.
	Run *model.VariantResult `json:"-"`
}

// ErrNothingToDrill is wrapped by the error for a cluster that no drill applies to.
var ErrNothingToDrill = errors.New("nothing to drill")

// driller is one call of Run.
type driller struct {
	Options
	engine   cluster.Engine
	reader   []spec.Option
	settings spec.Settings
	notes    []string
	now      Name

	// mu guards the counts of runs.
	mu          sync.Mutex
	done, total int
}

// Run drills the cluster with which a scenario starts. If ctx ends, it returns the rows of
// the drills that it finished, along with ctx's error.
func Run(ctx context.Context, s *spec.Scenario, o Options) (*Result, error) {
	d, kubernetes, err := newDriller(o)
	if err != nil {
		return nil, err
	}
	site, err := d.survey(ctx, s)
	if err != nil {
		return nil, err
	}
	r := &Result{OK: true, Engine: o.Engine.String(), Kubernetes: kubernetes, Nodes: len(site.Nodes), Rows: []Row{}}
	for i := 0; i < len(drills) && err == nil; i++ {
		if len(o.Drills) == 0 || slices.Contains(o.Drills, drills[i].name) {
			var rows []Row
			rows, err = d.rows(ctx, site, &drills[i])
			r.Rows = append(r.Rows, rows...)
		}
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	if err == nil && len(r.Rows) == 0 {
		return nil, fmt.Errorf("%w: %s", ErrNothingToDrill, strings.Join(d.notes, "; "))
	}
	r.Notes, r.OK = d.notes, err == nil && !slices.ContainsFunc(r.Rows, func(row Row) bool { return !row.OK })
	return r, err
}

func newDriller(o Options) (d *driller, kubernetes string, err error) {
	if o.Variant.Era.Release() == "" {
		return nil, "", cluster.Refusal("the drills need a release of Kubernetes: " + string(o.Variant.Era) + " has no node lifecycle")
	}
	// Traffic is as slow to follow as it may be, so that a lucky draw hides no missing hook.
	slowest, err := spec.ParseOverride("proxyLag", spec.FormatDuration(o.Variant.Settings().ProxyLag.Max))
	if err != nil {
		return nil, "", err
	}
	o.Variant = spec.Variant{Name: "default", Era: o.Variant.Era, Overrides: append(slices.Clip(o.Variant.Overrides), slowest)}
	bound, err := cluster.Bind(cluster.Sealed(o.Engine).Open(), o.Variant, nil)
	if err != nil {
		return nil, "", err
	}
	d = &driller{Options: o, engine: bound.Engine, reader: bound.Reader, settings: o.Variant.Settings()}
	if cluster.NameOf(d.engine) == cluster.Real {
		d.Runs = cmp.Or(d.Runs, 1)
	}
	d.Runs = cmp.Or(d.Runs, 3)
	d.note(bound.Caveat)
	return d, bound.Kubernetes, nil
}

func (d *driller) note(text string) {
	if text != "" && !slices.Contains(d.notes, text) {
		d.notes = append(d.notes, text)
	}
}

// each makes n runs, and counts them towards the progress.
func (d *driller) each(ctx context.Context, n int, fn func(int)) error {
	d.total += n
	_, err := parallel.Each(ctx, d.Jobs, n, func(i int) bool {
		fn(i)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.done++
		if d.Progress != nil {
			d.Progress(d.now, d.done, d.total)
		}
		return true
	})
	return err
}

// rows carries out one drill.
func (d *driller) rows(ctx context.Context, site *site, drill *drill) ([]Row, error) {
	d.now = drill.name
	cases := d.cases(site, drill)
	err := d.measure(ctx, site.Scenario, drill, cases)
	if err == nil {
		err = d.findRemedies(ctx, site, drill, cases)
	}
	rows := make([]Row, len(cases))
	errs := make([]error, len(cases))
	if err == nil {
		err = d.each(ctx, len(cases), func(i int) { rows[i], errs[i] = d.row(ctx, site, drill, cases[i]) })
	}
	err = cmp.Or(err, errors.Join(errs...))
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// A drillCase is one workload in one drill.
type drillCase struct {
	*subject
	worst  outcome
	remedy remedy
}

func (d *driller) cases(site *site, drill *drill) (cases []*drillCase) {
	for _, s := range site.subjects {
		if why := s.noRollout(); drill.rolls != nil && why != "" {
			d.note(s.name + " is not rolled out: " + why)
			continue
		}
		cases = append(cases, &drillCase{subject: s})
	}
	if len(cases) > 0 && len(drill.trials(site.Scenario, cases[0].subject)) == 0 {
		d.note(string(drill.name) + " is left out: no node has the label of a zone")
		return nil
	}
	return cases
}

func (d *driller) row(ctx context.Context, site *site, drill *drill, c *drillCase) (Row, error) {
	o := c.worst
	row := Row{
		Drill: drill.name, Object: c.name, OK: o.err == nil && !o.fails(drill), Replicas: c.replicas, MinReady: o.least,
		Down: model.Seconds(o.down), Lost: model.Seconds(o.lost), NoEndpoint: model.Seconds(o.noEndpoint), Stuck: o.stuck,
		Remedy: c.remedy.yaml(c.subject), Advice: c.remedy.advice(), End: model.Seconds(o.end),
	}
	if o.err != nil {
		row.Incomplete = o.err.Error()
	} else if !row.OK {
		row.Cause = cause(drill, c.subject, o)
	}
	err := d.describe(ctx, site, drill, c, &row)
	return row, err
}
