package spec

import (
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/internal/suggest"
)

// stepForm is a step, as flat as a file gives it.
type stepForm struct {
	reader *reader // of the file that it is in; nil for a step that is being written
	at     record
	verb   Verb // empty if the step could not be read

	start, after time.Duration
	trigger      triggerForm

	// What the verb acts on is one of these.
	pattern Pattern
	ref     Ref
	objects []declared
	path    string

	of              Ref
	pick            string
	count, revision int
	lasts, by       time.Duration
	force, applied  bool
	cascade         Cascade
	request         RequestVerb
	resource        Resource
	event           WatchEvent
	changes         []Change
	wants           []Want
}

// triggerForm is a trigger, and where it stands.
type triggerForm struct {
	Trigger
	at record
}

const pickOldest, pickNewest = "oldest", "newest"

// blankStep holds the defaults. Only a restart may leave out how long it lasts.
var blankStep = stepForm{count: 1, pick: pickOldest, lasts: time.Second, cascade: Background, event: Deleted}

var (
	blankTrigger = Trigger{Nth: 1}
	patternValue = scalarValue("a name", anyText,
		func(text string) (Pattern, error) { return Pattern(strings.TrimSpace(text)), nil },
		func(p Pattern) string { return flowText(string(p)) })
	triggerFields = table[Trigger]{
		bind("event", "The kind of event", keywordValue("event", Events()...), func(t *Trigger) *Event { return &t.Event }).needed(),
		bind("actor", "Who causes it; * matches one part of a name", patternValue, func(t *Trigger) *Pattern { return &t.Actor }),
		bind("object", "What it happens to; * matches one part of a name", patternValue, func(t *Trigger) *Pattern { return &t.Object }),
		bind("nth", "Which matching event, from 1", ordinalValue, func(t *Trigger) *int { return &t.Nth }),
		bind("after", "How long after the event", durationValue, func(t *Trigger) *time.Duration { return &t.After }),
	}
	timingFields = table[stepForm]{
		bind("at", "When the step fires, or when its trigger is armed", durationValue, func(s *stepForm) *time.Duration { return &s.start }),
		bind("when", "The event that fires the step",
			codec[triggerForm]{schema: anyOf(triggerFields.schema(), enumOf(Events())), read: readTrigger},
			func(s *stepForm) *triggerForm { return &s.trigger }),
		bind("after", "How long after that event", durationValue, func(s *stepForm) *time.Duration { return &s.after }),
	}
)

func readTrigger(r *yamlReader, n *yaml.Node) triggerForm {
	t := triggerForm{blankTrigger, record{node: n}}
	if isMapping(n) {
		t.at, _ = r.keywords(n, "")
		triggerFields.read(r, t.at, `"when"`, &t.Trigger)
	} else {
		triggerFields.find("event").read(r, n, &t.Trigger)
	}
	return t
}

func (r *reader) readSteps(n *yaml.Node) []stepForm {
	items := listItems(n)
	if len(items) > maxSteps {
		r.fail(items[maxSteps], "%d steps are above the limit of %d", len(items), maxSteps)
		return nil
	}
	return mapped(items, r.readStep)
}

func (r *reader) readStep(n *yaml.Node) stepForm {
	at, ok := r.keywords(n, "a step such as {at: 30s, restart: scheduler}")
	s := blankStep
	s.reader, s.at = r, at
	if !ok {
		return s
	}
	timing, rest := record{node: n}, record{node: n}
	var verbs []keyed
	for _, e := range s.at.entries {
		switch {
		case timingFields.find(e.name) != nil:
			timing.entries = append(timing.entries, e)
		case findVerb(Verb(e.name)) != nil:
			verbs = append(verbs, e)
		default:
			rest.entries = append(rest.entries, e)
		}
	}
	r.readTiming(timing, rest, &s)
	switch len(verbs) {
	case 0:
		s.verb = r.missingVerb(rest)
	case 1:
		form := findVerb(Verb(verbs[0].name))
		s.verb = form.verb
		if form.read(r, verbs[0].value, &s) {
			form.readParameters(r, rest, &s)
			return s
		}
	default:
		r.fail(verbs[1].key, "a step has one verb, but this has both %s and %s", verbs[0].name, verbs[1].name)
	}
	r.partial = r.partial || s.verb == VerbCreate || s.verb == VerbApply
	s.verb = ""
	return s
}

func (r *reader) readTiming(timing, rest record, s *stepForm) {
	timingFields.read(r.yamlReader, timing, "a step", s)
	switch when, after := timing.get("when"), timing.get("after"); {
	case when == nil && after != nil:
		r.fail(after, `"after" postpones a "when"; for a fixed time, use "at"`)
	case when == nil && timing.get("at") == nil:
		r.fail(rest.node, `a step needs "at" or "when"`)
	case after != nil && s.trigger.at.get("after") != nil:
		r.fail(after, `"after" is given twice`)
	case after != nil:
		s.trigger.After = s.after
	}
}

// missingVerb blames the key that is most likely to be a misspelt verb, and returns
// the verb that was probably meant.
func (r *reader) missingVerb(rest record) Verb {
	verbs := verbsOf(verbForms)
	for _, e := range rest.entries {
		if !slices.ContainsFunc(verbForms, func(v verbForm) bool { return v.parameters.find(e.name) != nil }) {
			if meant, near := suggest.Related(e.name, verbs); near || deploymentKind.created.find(e.name) == nil && podKind.created.find(e.name) == nil {
				r.check(e.key, unknown("verb", e.name, verbs))
				return Verb(meant)
			}
		}
	}
	r.fail(rest.node, "a step needs a verb: %s", either(verbs))
	return ""
}

// step is the form's meaning, once its names are resolved.
func (s *stepForm) step() Step {
	step := Step{Line: s.at.node.Line, At: s.start, Action: findVerb(s.verb).action(s)}
	if s.trigger.Event != "" {
		trigger := s.trigger.Trigger
		step.When = &trigger
	}
	return step
}

// stepFormOf is the form that gives an action.
func stepFormOf(action Action) stepForm {
	s := blankStep
	s.verb = action.Verb()
	findVerb(s.verb).flatten(action, &s)
	return s
}

func (s *stepForm) selection() Selection {
	if s.of == (Ref{}) {
		return Selection{Ref: s.ref}
	}
	return Selection{s.of, s.count, s.pick == pickNewest}
}

// selects is the inverse of selection.
func (s *stepForm) selects(selection Selection) {
	if selection.Count == 0 {
		s.ref = selection.Ref
		return
	}
	s.ref, s.of, s.count = Ref{Kind: KindPod}, selection.Ref, selection.Count
	if selection.Newest {
		s.pick = pickNewest
	}
}
