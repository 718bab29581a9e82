package drill

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
)

// describe gives a row its scenario and, if one is wanted, its timeline. The scenario has
// only the row's own workload, unless it takes the others to fail.
func (d *driller) describe(ctx context.Context, site *site, drill *drill, c *drillCase, row *Row) error {
	o := c.worst
	if alone := c.alone(o.scenario); len(site.subjects) > 1 && o.err == nil {
		by := o
		if !row.OK {
			by = d.outcomes(ctx, d.engine, alone, o.seed, drill, []*subject{c.subject})[0]
		}
		if row.OK || (by.err == nil && by.fails(drill) && cause(drill, c.subject, by) == row.Cause) {
			o, o.scenario = by, alone
		}
	}
	s := d.question(drill, c.subject, o)
	s.Description = row.Cause
	header := fmt.Sprintf("The drill %s, on %s. It fails while the workload does not keep serving.", drill.name, c.name)
	if cluster.NameOf(d.engine) == cluster.Real {
		header += "\nIt was run on Kubernetes' own code: run it with `simrun FILE --engine real`."
	}
	row.Scenario = string(spec.MarshalCommented(s, header, nil))
	if !d.Record {
		return nil
	}
	saved, err := spec.Parse("drill.yaml", []byte(row.Scenario), d.reader...)
	if err != nil {
		return fmt.Errorf("internal error: a drill's scenario cannot be read: %w", err)
	}
	result, err := model.Run(ctx, saved, model.Options{Jobs: 1, Record: true, Engine: d.Engine})
	if err == nil {
		row.Run = &result.Variants[0]
	}
	return err
}

// question is the scenario of an outcome, with the steps and checks that fail as the row does.
func (d *driller) question(drill *drill, w *subject, o outcome) *spec.Scenario {
	s, ref := new(*o.scenario), w.object.Ref()
	s.Name, s.Seed, s.Runs = string(drill.name)+"-"+w.Name, o.seed, 1
	// Traffic that is lost to another workload's Service is no part of this row.
	s.Objects = slices.DeleteFunc(slices.Clone(s.Objects), func(o spec.Object) bool { return o.Ref().Kind == spec.KindService && !w.has(o.Ref()) })
	s.Base.Checks = []spec.Invariant{spec.Expectation}
	if drill.planned && len(w.services) > 0 {
		s.Base.Checks = []spec.Invariant{spec.NoLostTraffic}
	}
	s.Variants = []spec.Variant{s.Base}
	serves := spec.Always{Object: ref, Wants: []spec.Want{atLeast(spec.FieldReady, 1), atLeast(spec.FieldRunning, 1)}}
	s.Steps = append(slices.Clip(s.Steps), spec.Step{Action: serves})
	if !o.stuck {
		return s
	}
	// It must leave time for the work to end once it has been mended.
	s.Duration = (2*o.end + away).Truncate(time.Minute)
	ended := spec.Want(spec.WantImage{Image: goodImage.Name, Count: w.toUpdate()})
	if drill.name == Drain {
		ended = atLeast(spec.FieldEvicted, max(w.replicas, o.evicted+1))
	}
	s.Steps = append(s.Steps, spec.Step{At: s.Duration, Action: spec.Expect{Object: ref, Wants: []spec.Want{ended}}})
	return s
}

func atLeast(field spec.Field, n int) spec.Want {
	return spec.WantCountRange{Field: field, Range: spec.Range{Min: n, Max: math.MaxInt}}
}
