// Package vary reads the KEY=FROM..TO of a sweep, and changes that value in a scenario.
package vary

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/simrun/scenarios/spec"
)

// Range is a key, as typed, and the durations that it goes between.
type Range struct {
	Key      string
	From, To time.Duration
}

// ParseRange reads KEY=FROM..TO. FROM may be a bare 0.
func ParseRange(text string) (Range, error) {
	key, span, _ := strings.Cut(text, "=")
	from, to, ok := strings.Cut(span, "..")
	if !ok {
		return Range{}, errors.New("expected KEY=FROM..TO, such as delay.for=0s..30s or network=1ms..1s")
	}
	if strings.TrimSpace(from) == "0" {
		from = "0s"
	}
	r := Range{Key: strings.TrimSpace(key)}
	var err error
	if r.From, err = spec.ParseDuration(from); err != nil {
		return r, err
	}
	if r.To, err = spec.ParseDuration(to); err == nil && r.To <= r.From {
		err = errors.New("FROM must be less than TO")
	}
	return r, err
}

// Knob is one duration in a scenario.
type Knob struct {
	// Key is the usual spelling of what was typed, and Meaning says what it refers to.
	Key, Meaning string
	// With gives a copy of the scenario and its variant with a value in the range.
	With func(time.Duration) (*spec.Scenario, spec.Variant)
}

// Find resolves the range's key, a timing setting or a field of a step.
func (r Range) Find(s *spec.Scenario, v spec.Variant) (Knob, error) {
	words := strings.FieldsFunc(strings.ToLower(r.Key), func(c rune) bool { return strings.ContainsRune("./[]#: ", c) })
	if len(words) == 2 && words[0] == "settings" {
		words = words[1:]
	}
	for _, setting := range spec.AllSettings() {
		if len(words) == 1 && strings.EqualFold(setting.Key, words[0]) {
			return r.setting(setting, s, v)
		}
	}
	return r.step(words, s, v)
}

func (r Range) setting(setting spec.Setting, s *spec.Scenario, v spec.Variant) (Knob, error) {
	if len(setting.Values) > 0 {
		return Knob{}, fmt.Errorf("%s is not a timing, so it has no range; compare its values with --set", setting.Key)
	}
	if _, err := spec.ParseOverride(setting.Key, spec.FormatDuration(r.From)); err != nil {
		return Knob{}, err
	}
	return Knob{
		Key:     setting.Key,
		Meaning: fmt.Sprintf("the setting for %q, which is otherwise %s", setting.Meaning, setting.In(v.Settings())),
		With: func(value time.Duration) (*spec.Scenario, spec.Variant) {
			o, _ := spec.ParseOverride(setting.Key, spec.FormatDuration(value)) // only too small a value is refused
			changed := v
			changed.Overrides = append(slices.Clip(v.Overrides), o)
			return s, changed
		},
	}, nil
}
