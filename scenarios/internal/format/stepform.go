package format

import (
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

// stepForm is a step, as flat as a file gives it.
type stepForm struct {
	reader *reader // of the file that it is in; nil for a step that is being written
	at     codec.Record
	verb   spec.Verb // empty if the step could not be read

	start, after time.Duration
	trigger      triggerForm

	// What the verb acts on is one of these.
	pattern spec.Pattern
	ref     spec.Ref
	objects []declared
	path    string

	// of is the workload among whose pods the step picks or, if it gives none, the node.
	of              spec.Ref
	node, pick      string
	count, revision int
	lasts, by       time.Duration
	// limit is zero for an always or a drain that has none.
	limit          time.Duration
	probe          spec.ProbeKind
	force, applied bool
	cascade        spec.Cascade
	request        spec.RequestVerb
	resource       spec.Resource
	event          spec.WatchEvent
	changes        []spec.Change
	wants          []spec.Want
	keeps          []keptForm
}

// triggerForm is a trigger, and where it stands.
type triggerForm struct {
	spec.Trigger
	at codec.Record
}

// blankStep holds the defaults. Only a restart may leave out how long it lasts.
var blankStep = stepForm{count: 1, pick: pickOldest, lasts: time.Second, cascade: spec.Background, event: spec.Deleted, probe: spec.ReadinessProbe}

var (
	blankTrigger = spec.Trigger{Nth: 1}
	patternValue = codec.Scalar("a name", codec.AnyText,
		func(text string) (spec.Pattern, error) { return spec.Pattern(strings.TrimSpace(text)), nil },
		func(p spec.Pattern) string { return codec.FlowText(string(p)) })
	triggerFields = codec.Table[spec.Trigger]{
		codec.Bind("event", "The kind of event", codec.Keyword("event", Events()...), func(t *spec.Trigger) *spec.Event { return &t.Event }).Needed(),
		codec.Bind("actor", "Who causes it; * matches one part of a name", patternValue, func(t *spec.Trigger) *spec.Pattern { return &t.Actor }),
		codec.Bind("object", "What it happens to; * matches one part of a name", patternValue, func(t *spec.Trigger) *spec.Pattern { return &t.Object }),
		codec.Bind("nth", "Which matching event, from 1", codec.Ordinal, func(t *spec.Trigger) *int { return &t.Nth }),
		codec.Bind("after", "How long after the event", codec.Duration, func(t *spec.Trigger) *time.Duration { return &t.After }),
	}
	timingFields = codec.Table[stepForm]{
		codec.Bind("at", "When the step fires, or when its trigger is armed", codec.Duration, func(s *stepForm) *time.Duration { return &s.start }),
		codec.Bind("when", "The event that fires the step",
			codec.Codec[triggerForm]{Schema: codec.AnyOf(triggerFields.Schema(), codec.EnumOf(Events())), Read: readTrigger},
			func(s *stepForm) *triggerForm { return &s.trigger }),
		codec.Bind("after", "How long after that event", codec.Duration, func(s *stepForm) *time.Duration { return &s.after }),
	}
)

func readTrigger(r *codec.Reader, n *yaml.Node) triggerForm {
	t := triggerForm{blankTrigger, codec.Record{Node: n}}
	if codec.IsMapping(n) {
		t.at, _ = r.Keywords(n, "")
		triggerFields.Read(r, t.at, `"when"`, &t.Trigger)
	} else {
		triggerFields.Find("event").Read(r, n, &t.Trigger)
	}
	return t
}

func (r *reader) readSteps(n *yaml.Node) []stepForm {
	items := codec.ListItems(n)
	if len(items) > maxSteps {
		r.Fail(items[maxSteps], "%d steps are above the limit of %d", len(items), maxSteps)
		return nil
	}
	return lists.Map(items, r.readStep)
}

func (r *reader) readStep(n *yaml.Node) stepForm {
	at, ok := r.Keywords(n, "a step such as {at: 30s, restart: scheduler}")
	s := blankStep
	s.reader, s.at = r, at
	if !ok {
		return s
	}
	timing, rest := codec.Record{Node: n}, codec.Record{Node: n}
	var verbs []codec.Entry
	givesFields := at.Get(string(spec.VerbSet)) != nil || at.Get(string(spec.VerbCreate)) != nil
	for _, e := range s.at.Entries {
		switch form := findVerb(spec.Verb(e.Name)); {
		case timingFields.Find(e.Name) != nil:
			timing.Entries = append(timing.Entries, e)
		case form != nil && (!form.mayBeField || !givesFields):
			verbs = append(verbs, e)
		default:
			rest.Entries = append(rest.Entries, e)
		}
	}
	r.readTiming(timing, rest, &s)
	switch len(verbs) {
	case 0:
		s.verb = r.missingVerb(rest)
	case 1:
		form := findVerb(spec.Verb(verbs[0].Name))
		s.verb = form.verb
		targeted := form.read(r, verbs[0].Value, &s)
		if targeted {
			form.readParameters(r, rest, &s)
			return s
		}
	default:
		r.Fail(verbs[1].Key, "a step has one verb, but this has both %s and %s", verbs[0].Name, verbs[1].Name)
	}
	r.partial = r.partial || s.verb == spec.VerbCreate || s.verb == spec.VerbApply
	s.verb = ""
	return s
}

func (r *reader) readTiming(timing, rest codec.Record, s *stepForm) {
	timingFields.Read(r.Reader, timing, "a step", s)
	switch when, after := timing.Get("when"), timing.Get("after"); {
	case when == nil && after != nil:
		r.Fail(after, `"after" postpones a "when"; for a fixed time, use "at"`)
	case when == nil && timing.Get("at") == nil:
		r.Fail(rest.Node, `a step needs "at" or "when"`)
	case after != nil && s.trigger.at.Get("after") != nil:
		r.Fail(after, `"after" is given twice`)
	case after != nil:
		s.trigger.After = s.after
	}
}

// missingVerb blames the key that is most likely to be a misspelt verb, and returns
// the verb that was probably meant.
func (r *reader) missingVerb(rest codec.Record) spec.Verb {
	verbs := verbsOf(verbForms)
	for _, e := range rest.Entries {
		if !slices.ContainsFunc(verbForms, func(v verbForm) bool { return v.parameters.Find(e.Name) != nil }) {
			if meant, near := suggest.Related(e.Name, verbs); near || deploymentKind.created.Find(e.Name) == nil && podKind.created.Find(e.Name) == nil {
				r.Check(e.Key, phrase.Unknown("verb", e.Name, verbs))
				return spec.Verb(meant)
			}
		}
	}
	r.Fail(rest.Node, "a step needs a verb: %s", phrase.Either(verbs))
	return ""
}

// step is the form's meaning, once its names are resolved.
func (s *stepForm) step() spec.Step {
	step := spec.Step{Line: s.at.Node.Line, At: s.start, Action: findVerb(s.verb).action(s)}
	if s.trigger.Event != "" {
		trigger := s.trigger.Trigger
		step.When = &trigger
	}
	return step
}

// stepFormOf is the form that gives an action.
func stepFormOf(action spec.Action) stepForm {
	s := blankStep
	s.verb = action.Verb()
	findVerb(s.verb).flatten(action, &s)
	return s
}
