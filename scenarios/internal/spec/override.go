package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
)

// Setting describes one key of [Settings].
type Setting struct {
	Key     string
	Meaning string
	// Values lists a behaviour setting's values, oldest first. A timing setting
	// has none.
	Values []string

	periodic bool // at 0s, time would stand still
	get      func(*Settings) string
	set      func(*Settings, Override)
}

// In is the setting's value in s, as a file would give it.
func (d Setting) In(s Settings) string { return d.get(&s) }

// AllSettings describes every setting.
func AllSettings() []Setting {
	all := make([]Setting, len(settingTable))
	for i, s := range settingTable {
		all[i] = *s
	}
	return all
}

func behaviour[T ~string](key, meaning string, field func(*Settings) *T, values ...T) *Setting {
	s := &Setting{
		Key: key, Meaning: meaning,
		get: func(s *Settings) string { return string(*field(s)) },
		set: func(s *Settings, o Override) { *field(s) = T(o.value) },
	}
	for _, v := range values {
		s.Values = append(s.Values, string(v))
	}
	return s
}

func toggle(key, meaning string, field func(*Settings) *bool) *Setting {
	return &Setting{
		Key: key, Meaning: meaning, Values: []string{"false", "true"},
		get: func(s *Settings) string { return strconv.FormatBool(*field(s)) },
		set: func(s *Settings, o Override) { *field(s) = o.value == "true" },
	}
}

func timing(key, meaning string, field func(*Settings) *Timing) *Setting {
	return &Setting{
		Key: key, Meaning: meaning,
		get: func(s *Settings) string { return field(s).String() },
		set: func(s *Settings, o Override) { *field(s) = o.timing },
	}
}

func period(key, meaning string, field func(*Settings) *Timing) *Setting {
	s := timing(key, meaning, field)
	s.periodic = true
	return s
}

// Override is a valid value for one setting.
type Override struct {
	setting *Setting
	value   string
	timing  Timing
}

// Key is the setting's name.
func (o Override) Key() string { return o.setting.Key }

// Value is the value in its canonical spelling.
func (o Override) Value() string { return o.value }

// String is KEY=VALUE.
func (o Override) String() string { return o.Key() + "=" + o.value }

func (o Override) apply(s *Settings) { o.setting.set(s, o) }

func overridden(s Settings, list []Override) Settings {
	for _, o := range list {
		o.apply(&s)
	}
	return s
}

// ParseOverride reads a value for a setting, in any letter case.
func ParseOverride(key, value string) (Override, error) {
	s, err := FindSetting(key)
	if err != nil {
		return Override{}, err
	}
	return s.parse(value)
}

// FindSetting finds a setting by its key, in any letter case.
func FindSetting(key string) (*Setting, error) {
	for _, s := range settingTable {
		if strings.EqualFold(s.Key, strings.TrimSpace(key)) {
			return s, nil
		}
	}
	return nil, phrase.Unknown("setting", key, lists.Map(settingTable, func(s *Setting) string { return s.Key }))
}

func (d *Setting) parse(text string) (Override, error) {
	if len(d.Values) > 0 {
		if on, err := codec.ParseBool(text); err == nil && slices.Contains(d.Values, "true") {
			text = strconv.FormatBool(on)
		}
		value, err := phrase.ParseKeyword(d.Key+" value", text, d.Values)
		return Override{setting: d, value: value}, err
	}
	t, err := ParseTiming(text)
	if err != nil {
		return Override{}, fmt.Errorf("%s: %w", d.Key, err)
	}
	if d.periodic && t.Max == 0 {
		return Override{}, fmt.Errorf("%s is a period, so it must be above 0s; to switch it off, use never", d.Key)
	}
	return Override{setting: d, value: t.String(), timing: t}, nil
}
