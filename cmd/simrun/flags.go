package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/simrun/cmd/simrun/internal/findings"
	"example.com/simrun/cmd/simrun/internal/input"
	"example.com/simrun/internal/suggest"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

const (
	maxRuns = 1_000_000_000
	maxJobs = 4096
)

// format is a value of --output.
type format string

const (
	textFormat  format = "text"
	jsonFormat  format = "json"
	junitFormat format = "junit"
)

// flags declares a command's flags. Each value is checked as it is parsed, so that
// bad usage is refused before any work is done.
type flags struct{ *cobra.Command }

func (f flags) complete(name string, choices []string, directive cobra.ShellCompDirective) {
	// This fails only for a flag that is undeclared or declared twice.
	_ = f.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, directive))
}

func (f flags) value(name, usage string, set func(string) error, choices ...string) {
	f.Flags().Func(name, usage, set)
	f.complete(name, choices, cobra.ShellCompDirectiveNoFileComp)
}

func (f flags) count(to *int, name string, least, most int, usage string) {
	if *to != 0 {
		usage += fmt.Sprintf(" (default %d)", *to)
	}
	f.value(name, usage, func(text string) (err error) {
		*to, err = parseCount(text, least, most)
		return err
	})
}

func parseCount(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("expected a whole number from %d to %d", least, most)
	}
	return n, nil
}

func (f flags) jobs(to *int) {
	f.count(to, "jobs", 0, maxJobs, "make `N` runs at once (default one for each processor)")
}

func (f flags) budget(to *int64) {
	f.value("budget", "give up on a run after this many `STEPS` (default to suit the scenario)", func(text string) error {
		n, err := parseCount(text, 1, math.MaxInt)
		*to = int64(n)
		return err
	})
}

func (f flags) output(formats ...format) *format {
	chosen, names := textFormat, words(append([]format{textFormat}, formats...))
	f.Flags().FuncP("output", "o", "print results as `FORMAT`: "+strings.Join(names, ", "), func(text string) error {
		if chosen = format(strings.ToLower(text)); !slices.Contains(names, string(chosen)) {
			return suggest.Unknown("format", text, names)
		}
		return nil
	})
	f.complete("output", names, cobra.ShellCompDirectiveNoFileComp)
	return &chosen
}

// outputFiles is the value of a flag that names files to write.
type outputFiles struct {
	paths *[]string
	check func(string) error
}

func (outputFiles) String() string { return "" }
func (outputFiles) Type() string   { return "file" }

func (o outputFiles) Set(path string) error {
	*o.paths = append(*o.paths, path)
	return o.check(path)
}

// files declares a flag that names a file to write, and may be repeated.
func (f flags) files(to *[]string, name, usage string, check func(string) error) {
	f.Flags().Var(outputFiles{to, func(path string) error {
		err := check(path)
		if err != nil {
			return err
		}
		return findings.Probe(filepath.Dir(path))
	}}, name, usage)
}

// outputsOf lists the files that such flags named.
func outputsOf(cmd *cobra.Command) (paths []string) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if o, ok := f.Value.(outputFiles); ok {
			paths = append(paths, *o.paths...)
		}
	})
	return paths
}

// saveAll writes the files that such a flag named, as many of them as it can.
func saveAll(paths []string, save func(string) error) (err error) {
	for _, path := range paths {
		err = errors.Join(err, save(path))
	}
	return err
}

func (f flags) report(to *[]string, what string) {
	f.files(to, "report", "save "+what+" as `FILE`: .html, .svg, .png or .pdf", report.CheckReportPath)
}

func (f flags) out(to *string, what string) {
	f.Flags().StringVar(to, "out", "", "save "+what+" as a scenario in the folder `DIR`")
	f.complete("out", nil, cobra.ShellCompDirectiveFilterDirs)
}

func (f flags) start(to *time.Time) {
	f.value("start", "label 0s with this wall-clock `TIME` on an HTML page", func(text string) (err error) {
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
			if *to, err = time.Parse(layout, strings.Replace(strings.ToUpper(text), " ", "T", 1)); err == nil {
				return nil
			}
		}
		return errors.New("expected a date and time such as 2025-03-14T09:30:00Z or '2025-03-14 09:30'")
	})
}

func (f flags) seeds(c *input.Selection, runsUsage string) {
	f.value("seed", "start from seed `N` (default the file's, or 1)", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		if c.Seed = &seed; err != nil {
			return fmt.Errorf("expected a whole number from 0 to %d", uint64(math.MaxUint64))
		}
		return nil
	})
	f.count(&c.Runs, "runs", 1, maxRuns, runsUsage)
}

func (f flags) era(to *spec.Era) {
	f.value("era", "play Kubernetes as it was in `ERA`, such as 1.35, latest or before-2994", func(text string) (err error) {
		*to, err = spec.ParseEra(text)
		return err
	}, words(slices.Concat(spec.Eras(), spec.Releases(), []spec.Era{"latest"}))...)
}

func (f flags) engine(c *input.Selection) {
	names := []string{input.ModelEngine, input.RealEngine}
	f.value("engine", "play on `ENGINE`: model (default), or real for Kubernetes' own code", func(text string) error {
		name := strings.ToLower(text)
		if !slices.Contains(names, name) {
			return suggest.Unknown("engine", text, names)
		}
		c.Real = name == input.RealEngine
		return nil
	}, names...)
}

// modelsOnly declares a hidden --engine, to say why the command cannot take the real one.
func (f flags) modelsOnly(why string) {
	f.value("engine", "", func(text string) error {
		if strings.EqualFold(text, input.ModelEngine) {
			return nil
		}
		return fmt.Errorf("%s is the models' alone: %s", f.Name(), why)
	})
	f.Flags().Lookup("engine").Hidden = true
}

// selection declares --era, --variant, --set and --checks.
func (f flags) selection(c *input.Selection) {
	f.era(&c.Era)
	f.settings(c)
}

// settings declares --variant, --set and --checks.
func (f flags) settings(c *input.Selection) {
	f.variantAndSet(c)
	f.value("checks", "check only the invariants `A,B`, or all", func(text string) error {
		return addChecks(c, text)
	}, append(words(spec.KnownInvariants()), allChecks)...)
}

func (f flags) variantAndSet(c *input.Selection) {
	f.value("variant", "use only the variant with this `NAME`, or at this position", func(text string) error {
		if c.Variant = text; text == "" {
			return errors.New("expected a variant's name or position")
		}
		return nil
	})
	var pairs []string
	for _, setting := range spec.AllSettings() {
		for _, value := range setting.Values {
			pairs = append(pairs, setting.Key+"="+value)
		}
	}
	f.value("set", "change a setting, as `KEY=VALUE`; may be repeated", func(text string) error {
		return addOverrides(c, text)
	}, pairs...)
}

func addOverrides(c *input.Selection, list string) error {
	for pair := range strings.SplitSeq(list, ",") {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return errors.New("expected KEY=VALUE; `simrun settings` lists them")
		}
		o, err := spec.ParseOverride(key, value)
		if err != nil {
			return err
		}
		c.Overrides = append(c.Overrides, o)
	}
	return nil
}

// allChecks names every invariant.
const allChecks = "all"

func addChecks(c *input.Selection, list string) error {
	if strings.EqualFold(list, allChecks) {
		list = strings.Join(words(spec.KnownInvariants()), ",")
	}
	for name := range strings.SplitSeq(list, ",") {
		invariant, err := spec.ParseInvariant(name)
		if err != nil {
			return err
		}
		if !slices.Contains(c.Checks, invariant) {
			c.Checks = append(c.Checks, invariant)
		}
	}
	return nil
}

func words[T ~string](items []T) []string {
	out := make([]string, len(items))
	for i, item := range items {
		out[i] = string(item)
	}
	return out
}
