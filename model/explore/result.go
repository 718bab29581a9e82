package explore

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/internal/cluster"

	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/scenarios/spec"
)

// Result is what a search found. Its JSON is that of `simrun explore -o json`.
type Result struct {
	Runs int `json:"runs"`
	// Incomplete counts the runs that reached no verdict.
	Incomplete int `json:"incomplete,omitempty"`
	// Findings has one entry for each distinct cause, in order of FirstRun.
	Findings []Finding `json:"findings"`
	// Reached counts the runs in which each kind of event happened.
	Reached map[spec.Event]int `json:"reached"`
	Played
	// Part is set for one shard of a search.
	Part *Part `json:"shard,omitempty"`
}

// Part is what [Merge] needs of a shard, beyond its findings.
type Part struct {
	Shard
	// Search is equal for the shards of one search.
	Search string `json:"search"`
	// Interrupted is set if the shard stopped before its time.
	Interrupted bool `json:"interrupted,omitempty"`
	// Groups is opaque. Every later release can merge it.
	Groups json.RawMessage `json:"groups"`
}

func (x *exploration) result(ctx context.Context, met *search.Tally) (*Result, error) {
	groups := sortGroups(x.groups)
	r, err := conclude(ctx, x.Jobs, met, groups, func(g group) (Finding, error) { return g.finding(ctx, x.bound) })
	if err != nil {
		return r, err
	}
	r.Played = playedBy(x.bound)
	for _, lack := range x.kinds.LeftOut() {
		r.Notes = append(r.Notes, "left out "+lack)
	}
	r.NoVerdict = noVerdict(met.Err, met.Undecided.Scenario, x.Variant, met.Undecided.Seed)
	if x.Base != nil && len(r.Findings) == 0 && r.Incomplete == 0 {
		r.NoVerdict = noVerdict(met.Untested.Err(x.Base), x.Base, x.Variant, x.Seed)
		if r.NoVerdict != nil {
			r.Incomplete = r.Runs
		}
	}
	if x.Shard == (Shard{}) {
		return r, nil
	}
	r.Part = &Part{Shard: x.Shard, Search: x.identity(), Interrupted: ctx.Err() != nil}
	r.Part.Groups, err = json.Marshal(groups)
	return r, err
}

func (x *exploration) identity() string {
	var base []byte
	if s := x.Base; s != nil {
		base = spec.Marshal(&spec.Scenario{Duration: s.Duration, Nodes: s.Nodes, Objects: s.Objects, Images: s.Images, Steps: s.Steps})
	}
	if release := x.Variant.Era.Release(); x.kinds.Real || (release != "" && release != spec.Modern.Release()) {
		base = fmt.Append(base, x.Engine, release)
	}
	sum := sha256.Sum256(fmt.Append(base, x.Variant.Settings(), x.Variant.Checks, x.kinds.Faults, x.Seed, x.Runs, x.For))
	return fmt.Sprintf("%x", sum[:8])
}

func conclude(ctx context.Context, jobs int, t *search.Tally, groups []*group, finding func(group) (Finding, error)) (*Result, error) {
	if i := slices.IndexFunc(groups, func(g *group) bool { return g.Scenario == "" }); i >= 0 {
		return nil, groups[i].notReplayed()
	}
	causes := byCause(groups)
	r := &Result{Runs: t.Runs, Incomplete: t.Incomplete, Reached: t.Reached, Findings: make([]Finding, len(causes))}
	errs := make([]error, len(causes)+1)
	_, errs[len(causes)] = parallel.Each(context.WithoutCancel(ctx), jobs, len(causes), func(i int) bool {
		r.Findings[i], errs[i] = finding(causes[i])
		return true
	})
	return r, errors.Join(errs...)
}

// Merge joins the results of a search's shards into what one machine would have
// found; on the real engine, each shard chooses its own runs. A shard that appears twice counts once; one that is missing is an error.
// The shards may be an earlier release's: a finding whose scenario no longer breaks
// its invariant is kept, and its Message says so.
func Merge(shards []*Result) (*Result, error) {
	parts, err := oneOfEach(shards)
	if err != nil {
		return nil, err
	}
	total := &search.Tally{Reached: map[spec.Event]int{}}
	played := parts[0].Played
	var groups []*group
	index := map[shrink.Reason]*group{}
	for _, r := range parts {
		total.Runs, total.Incomplete = total.Runs+r.Runs, total.Incomplete+r.Incomplete
		played.NoVerdict = cmp.Or(played.NoVerdict, r.NoVerdict)
		for event, runs := range r.Reached { //maporder:ok it adds to a map
			total.Reached[event] += runs
		}
		var own []group
		err := json.Unmarshal(r.Part.Groups, &own)
		if err != nil {
			return nil, fmt.Errorf("shard %d is damaged: %w", r.Part.Index, err)
		}
		for _, g := range own {
			switch known := index[g.Reason]; {
			case known == nil:
				index[g.Reason], groups = &g, append(groups, &g)
			case g.FirstRun < known.FirstRun:
				g.Count += known.Count
				*known = g
			default:
				known.Count += g.Count
			}
		}
	}
	merged, err := conclude(context.Background(), 0, total, sortGroups(groups), func(g group) (Finding, error) { return g.savedFinding(played) })
	if merged != nil {
		merged.Played = played
	}
	return merged, err
}

// oneOfEach picks a finished result for every shard, in order.
func oneOfEach(shards []*Result) ([]*Result, error) {
	if len(shards) == 0 {
		return nil, errors.New("there are no results to merge")
	}
	byIndex := map[int]*Result{}
	for _, r := range shards {
		switch first := shards[0].Part; {
		case r.Part == nil:
			return nil, errors.New("a result is not that of a shard; make each with --shard I/N")
		case (r.Engine == string(cluster.Real)) != (shards[0].Engine == string(cluster.Real)):
			return nil, fmt.Errorf("shards %d/%d and %d/%d are of different engines", first.Index, first.Count, r.Part.Index, r.Part.Count)
		case r.Part.Search != first.Search || r.Part.Count != first.Count:
			return nil, fmt.Errorf("shards %d/%d and %d/%d are of different searches", first.Index, first.Count, r.Part.Index, r.Part.Count)
		case !r.Part.Interrupted && byIndex[r.Part.Index] == nil:
			byIndex[r.Part.Index] = r
		}
	}
	const shown = 20
	var parts []*Result
	var missing []string
	count := shards[0].Part.Count
	for i := 0; i < count && len(missing) <= shown; i++ {
		if r := byIndex[i]; r != nil {
			parts = append(parts, r)
		} else {
			missing = append(missing, fmt.Sprintf("%d/%d", i, count))
		}
	}
	if len(missing) > shown {
		missing[shown] = "and more"
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("missing or unfinished: shard %s", strings.Join(missing, ", "))
	}
	return parts, nil
}
