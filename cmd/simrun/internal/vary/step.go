package vary

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/spec"
)

// keysListed is how many of a scenario's keys an error lists.
const keysListed = 12

// field is a duration of a step, by its name in a file.
type field string

const (
	at    field = "at"
	after field = "after"
	lasts field = "for"
	by    field = "by"
)

var (
	spellings = map[string]field{
		"at": at, "time": at, "start": at, "after": after, "for": lasts, "length": lasts, "duration": lasts, "by": by,
	}
	meanings = map[field]string{at: "time", after: "wait after the trigger", lasts: "length", by: "lag"}
	numbered = regexp.MustCompile(`^(?:steps?-?)?(\d+)$`)
)

// place is one field of one step.
type place struct {
	index int
	step  spec.Step
	field field
}

func (p place) key() string { return fmt.Sprintf("steps[%d].%s", p.index+1, p.field) }

func (p place) String() string { return fmt.Sprintf("%s (%s)", p.key(), p.step.Action.Verb()) }

func placesOf(s *spec.Scenario) (places []place) {
	for i, step := range s.Steps {
		for _, f := range []field{at, after, lasts, by} {
			if _, _, ok := swap(step, f, 0); ok {
				places = append(places, place{i, step, f})
			}
		}
	}
	return places
}

// actionFields gives the durations of an action by their names in Go.
var actionFields = map[string]field{"For": lasts, "By": by}

// swap returns the step with a new value in a field, and the value that it had.
func swap(step spec.Step, f field, value time.Duration) (_ spec.Step, old time.Duration, ok bool) {
	put := func(name field, d *time.Duration) {
		if name == f {
			old, *d, ok = *d, value, true
		}
	}
	put(at, &step.At)
	if step.When != nil {
		step.When = new(*step.When)
		put(after, &step.When.After)
	}
	// Going by the fields' names lets a sweep reach any fault that has them.
	action := reflect.New(reflect.TypeOf(step.Action)).Elem()
	action.Set(reflect.ValueOf(step.Action))
	for declared, value := range action.Fields() {
		if name, swept := actionFields[declared.Name]; swept {
			put(name, value.Addr().Interface().(*time.Duration))
		}
	}
	step.Action = action.Interface().(spec.Action)
	return step, old, ok
}

// step finds the one place that every word of the key fits.
func (r Range) step(words []string, s *spec.Scenario, v spec.Variant) (Knob, error) {
	all := placesOf(s)
	places, named := slices.Clone(all), false
	for _, word := range words {
		fits := func(p place) bool { return string(p.step.Action.Verb()) == word }
		if f, ok := spellings[word]; ok && (word != "duration" || len(words) > 1) {
			fits, named = func(p place) bool { return p.field == f }, true
		} else if digits := numbered.FindStringSubmatch(word); digits != nil {
			n, _ := strconv.Atoi(digits[1]) // too large a number is out of range too
			if n < 1 || n > len(s.Steps) {
				return Knob{}, fmt.Errorf("there is no step %s: steps are numbered from 1, and %s has %d", digits[1], s.Name, len(s.Steps))
			}
			fits = func(p place) bool { return p.index == n-1 }
		} else if word == "steps" || word == "step" || word == "when" {
			continue
		}
		places = slices.DeleteFunc(places, func(p place) bool { return !fits(p) })
	}
	if i := slices.IndexFunc(places, func(p place) bool { return p.field == lasts }); !named && i >= 0 && places[0].index == places[len(places)-1].index {
		places = places[i : i+1] // a bare "delay" means how long it is
	}
	switch len(places) {
	case 0:
		return Knob{}, r.unknown(all)
	case 1:
		return places[0].knob(s, v), nil
	}
	return Knob{}, fmt.Errorf("%q could be any of %s", r.Key, list(places))
}

func (r Range) unknown(places []place) error {
	var keys []string
	for _, setting := range spec.AllSettings() {
		if len(setting.Values) == 0 {
			keys = append(keys, setting.Key)
		}
	}
	for _, p := range places[:min(len(places), keysListed)] {
		keys = append(keys, p.key(), fmt.Sprintf("%s.%s", p.step.Action.Verb(), p.field))
	}
	hint := "expected a timing setting, as `simrun settings` lists them"
	if len(places) > 0 {
		hint += ", or one of " + list(places)
	}
	if !strings.ContainsAny(r.Key, "0123456789") { // another step's key is no near miss
		hint = suggest.Hint(r.Key, keys, hint)
	}
	return fmt.Errorf("there is no %q to vary; %s", r.Key, hint)
}

func list(places []place) string {
	var names []string
	for _, p := range places[:min(len(places), keysListed)] {
		names = append(names, p.String())
	}
	if len(places) > keysListed {
		names = append(names, "and so on")
	}
	return strings.Join(names, ", ")
}

func (p place) knob(s *spec.Scenario, v spec.Variant) Knob {
	_, old, _ := swap(p.step, p.field, 0)
	return Knob{
		Key: p.key(),
		Meaning: fmt.Sprintf("the %s of step %d (%s, line %d), which the file gives as %s",
			meanings[p.field], p.index+1, p.step.Action.Verb(), p.step.Line, spec.FormatDuration(old)),
		With: func(value time.Duration) (*spec.Scenario, spec.Variant) {
			changed := *s
			changed.Steps = slices.Clone(s.Steps)
			changed.Steps[p.index], _, _ = swap(p.step, p.field, value)
			changed.Duration = stretched(s, p.step, changed.Steps[p.index])
			return &changed, v
		},
	}
}

// stretched is a duration with room for a changed step, which it would otherwise cut short.
func stretched(s *spec.Scenario, old, changed spec.Step) time.Duration {
	duration, tail := s.Duration, time.Minute // as a file that gives no duration has
	for _, step := range s.Steps {
		if step.When != nil { // the changed step may be what sets it off
			tail = min(tail+end(step)-step.At, duration)
		}
	}
	spare := max(duration-end(old), 0)
	if old.When == nil { // a trigger may fire at any time, so it keeps all that it had
		spare = min(spare, tail)
	}
	if end(changed) <= end(old) {
		return duration
	}
	return max(duration, end(changed)+spare)
}

// end is the earliest that a step can be over.
func end(step spec.Step) time.Duration {
	_, length, _ := swap(step, lasts, 0)
	return step.At + cmp.Or(step.When, &spec.Trigger{}).After + length
}
