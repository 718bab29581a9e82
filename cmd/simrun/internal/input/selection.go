package input

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/simrun/model"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// Selection is what a command line changes about the way a scenario runs. A zero
// field leaves the file's own value.
type Selection struct {
	Seed *uint64
	Runs int
	// Variant is a variant's name or, failing that, its position from 1.
	Variant   string
	Era       spec.Era
	Overrides []spec.Override
	Checks    []spec.Invariant
	// Real selects the real engine.
	Real bool
}

// The values of --engine.
const (
	ModelEngine = "model"
	RealEngine  = "real"
)

// Engine finds the selected engine.
func (c Selection) Engine() (model.Engine, error) {
	if c.Real {
		return model.RealEngine()
	}
	return model.Engine{}, nil
}

// Reading is the options with which the selected engine's scenarios are read.
func (c Selection) Reading() []spec.Option {
	if c.Real {
		return []spec.Option{spec.ForRealEngine()}
	}
	return nil
}

// Custom reports whether the file's variants and violates are put aside.
func (c Selection) Custom() bool { return c.Era != "" || len(c.Overrides) > 0 }

// Apply returns a copy of s with the selected seeds and variants.
func (c Selection) Apply(s *spec.Scenario) (*spec.Scenario, error) {
	out := *s
	out.Runs = cmp.Or(c.Runs, s.Runs)
	if c.Seed != nil {
		out.Seed = *c.Seed
	}
	variants := s.Variants
	if c.Variant != "" {
		v, err := findVariant(s, c.Variant)
		if err != nil {
			return nil, err
		}
		variants = []spec.Variant{v}
	} else if c.Custom() {
		variants = []spec.Variant{s.Base}
	}
	out.Variants = nil
	for _, v := range variants {
		out.Variants = append(out.Variants, c.Adjust(v))
	}
	return &out, nil
}

// Adjust returns v with the selected era, settings and checks.
func (c Selection) Adjust(v spec.Variant) spec.Variant {
	if c.Custom() {
		v.Era, v.Overrides, v.Violates = cmp.Or(c.Era, v.Era), slices.Concat(v.Overrides, c.Overrides), nil
		switch {
		case c.Variant == "" && len(c.Overrides) == 0:
			v.Name = string(v.Era)
		case c.Variant == "":
			v.Name = join(c.Overrides, ", ")
		case len(c.Overrides) > 0:
			v.Name += ", " + join(c.Overrides, ", ")
		}
	}
	if c.Checks != nil {
		v.Checks = c.Checks
		v.Violates = slices.DeleteFunc(slices.Clone(v.Violates), func(i spec.Invariant) bool {
			return i != spec.Expectation && !slices.Contains(c.Checks, i)
		})
	}
	return v
}

func findVariant(s *spec.Scenario, name string) (spec.Variant, error) {
	var names []string
	for _, v := range s.Variants {
		if v.Name == name {
			return v, nil
		}
		names = append(names, v.Name)
	}
	if n, err := strconv.Atoi(name); err == nil && 1 <= n && n <= len(names) {
		return s.Variants[n-1], nil
	}
	return spec.Variant{}, fmt.Errorf("%s: %w", s.Name, suggest.Unknown("variant", name, names))
}

// Pinned lists, as KEY=VALUE, the settings that history changes but that the file
// itself fixes in v, an adjusted variant.
func (c Selection) Pinned(v spec.Variant) (pinned []string) {
	for _, setting := range spec.AllSettings() {
		isIt := func(o spec.Override) bool { return o.Key() == setting.Key }
		historic := slices.ContainsFunc(slices.Concat(spec.History(), spec.ReleaseHistory()), func(u spec.UpstreamChange) bool { return slices.ContainsFunc(u.Sets, isIt) })
		if historic && slices.ContainsFunc(v.Overrides, isIt) && !slices.ContainsFunc(c.Overrides, isIt) {
			pinned = append(pinned, setting.Key+"="+setting.In(v.Settings()))
		}
	}
	return pinned
}

// Masked is those of [Selection.Pinned] that differ from v's era.
func (c Selection) Masked(v spec.Variant) []string {
	return slices.DeleteFunc(c.Pinned(v), func(pair string) bool {
		return slices.ContainsFunc(spec.AllSettings(), func(s spec.Setting) bool { return pair == s.Key+"="+s.In(v.Era.Settings()) })
	})
}

// Replay narrows the selection to one run of one of the variants that
// [Selection.Apply] gives for s.
func (c Selection) Replay(s *spec.Scenario, variant int, seed uint64) Selection {
	c.Seed, c.Runs = &seed, 1
	if c.Variant != "" || c.Custom() || len(s.Variants) == 1 {
		return c
	}
	c.Variant = s.Variants[variant].Name
	if c.Variant == "" || report.Printable(c.Variant) != c.Variant {
		// Not every such name can be typed. Leading zeros keep the position from being another's name.
		c.Variant = strconv.Itoa(variant + 1)
		for slices.ContainsFunc(s.Variants, func(v spec.Variant) bool { return v.Name == c.Variant }) {
			c.Variant = "0" + c.Variant
		}
	}
	return c
}

// Flags spells the selection as a command line does.
func (c Selection) Flags() (flags []string) {
	if c.Real {
		flags = append(flags, "--engine", RealEngine)
	}
	if c.Variant != "" {
		flags = append(flags, "--variant", c.Variant)
	}
	if c.Era != "" {
		flags = append(flags, "--era", string(c.Era))
	}
	for _, o := range c.Overrides {
		flags = append(flags, "--set", o.String())
	}
	if c.Checks != nil {
		flags = append(flags, "--checks", join(c.Checks, ","))
	}
	if c.Seed != nil {
		flags = append(flags, "--seed", strconv.FormatUint(*c.Seed, 10))
	}
	if c.Runs > 0 {
		flags = append(flags, "--runs", strconv.Itoa(c.Runs))
	}
	return flags
}

func join[T spec.Override | spec.Invariant](items []T, separator string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	return strings.Join(words, separator)
}
