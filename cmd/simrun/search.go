package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/simrun/cmd/simrun/internal/findings"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/cmd/simrun/internal/shard"
	"example.com/simrun/model/explore"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// searchFlags says what to search, for explore and job.
type searchFlags struct {
	selection input.Selection
	limit     time.Duration
	faults    []explore.Fault
}

func (s *searchFlags) declare(f flags) {
	f.seeds(&s.selection, "stop after `N` runs, counted over all shards (default 5000, or 200 on the real engine, unless --for is given)")
	f.value("for", "stop after this `DURATION` of real time", func(text string) (err error) {
		if s.limit, err = spec.ParseDuration(text); err == nil && s.limit == 0 {
			return errors.New("expected more than 0s")
		}
		return err
	})
	f.selection(&s.selection)
	f.engine(&s.selection)
	all, _ := explore.ParseFaults([]string{"all"}) // that name is known
	f.value("faults", "add only the faults `A,B`; \"default\" is a healthy cluster's, and \"all\" is every kind", func(text string) error {
		more, err := explore.ParseFaults(strings.Split(text, ","))
		s.faults = append(s.faults, more...)
		return err
	}, append(words(all), "default", "all")...)
}

// words spells the flags as a command line does.
func (s *searchFlags) words() []string {
	flags := s.selection.Flags()
	if s.limit > 0 {
		flags = append(flags, "--for", spec.FormatDuration(s.limit))
	}
	if len(s.faults) > 0 {
		flags = append(flags, "--faults", strings.Join(words(s.faults), ","))
	}
	return flags
}

// options is the search of a selected scenario or, if that is nil, of generated clusters.
func (s *searchFlags) options(selected *spec.Scenario) (explore.Options, error) {
	o := explore.Options{Base: selected, Runs: s.selection.Runs, For: s.limit, Faults: s.faults}
	if selected != nil && input.Idle(selected) {
		return o, fmt.Errorf("nothing to explore: %s has no pod, workload or load balancer that this engine plays", selected.Name)
	}
	if selected == nil {
		if s.selection.Variant != "" {
			return o, errors.New("--variant needs a scenario")
		}
		blank := spec.Variant{Era: spec.Modern, Checks: spec.Invariants()}
		selected, _ = s.selection.Apply(&spec.Scenario{Seed: 1, Base: blank, Variants: []spec.Variant{blank}}) // only --variant can fail
	}
	o.Seed, o.Variant = selected.Seed, base(selected, s.selection)
	o.Variant.Name, o.Variant.Violates = "default", nil
	return o, nil
}

// searchOutput says what to do with a search's result, for explore and merge.
type searchOutput struct {
	format  *format
	folder  string
	reports []string
	start   time.Time
	verbose bool
}

func (o *searchOutput) declare(f flags) {
	o.format = f.output(jsonFormat)
	f.out(&o.folder, "each finding")
	f.report(&o.reports, "the findings and their timelines")
	f.start(&o.start)
	f.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "also print each finding's scenario, and how many runs reached each event")
}

// deliver prints and saves a result. A file that cannot be written costs no other output.
func (o *searchOutput) deliver(a app, r shard.Result, notes []string) error {
	err := findings.Save(o.folder, r.Findings)
	search := findings.Search(r.Name, r.Result, r.Partial)
	search.Options = report.Options{Colour: a.Colour(), Start: o.start}
	search.Brief = !o.verbose
	if *o.format == jsonFormat {
		err = errors.Join(err, a.JSON(r, r.Part == nil))
	} else {
		err = errors.Join(err, search.Write(a.Out, report.Text))
		if slices.ContainsFunc(r.Findings, func(f explore.Finding) bool { return f.File == "" }) {
			a.Note("--out DIR saves each finding as a file that `simrun FILE` replays, and -v prints it")
		}
	}
	a.explainNoVerdict(r.NoVerdict)
	search.Notes = slices.Concat(search.Notes, notes)
	return errors.Join(err, saveAll(o.reports, search.Save))
}

// explainNoVerdict prints what it takes to look into a run that reached none, if there is one.
func (a app) explainNoVerdict(n *explore.NoVerdict) {
	if n != nil {
		a.Error(fmt.Errorf("this run reached no verdict: %s\n\n%s\n%s", n.Reason, n.Scenario, n.Stacks))
	}
}

func searchStatus(r *explore.Result) status {
	switch {
	case len(r.Findings) > 0:
		return unexpected
	case r.Incomplete > 0:
		return noVerdict
	}
	return asExpected
}
